"""A .docx archive made ready for the Word reader, which would read 10⁹ as 109, and half a file as all."""

import re
import zlib
from html import escape, unescape
from io import BytesIO
from xml.parsers.expat import ExpatError, ParserCreate
from zipfile import BadZipFile, ZipFile, ZipInfo

from converter.model.documents import MAX_DOCUMENT_BYTES
from converter.model.errors import InputError
from converter.model.superscripts import subscript, superscript

_PICTURES = ("word/media/", "word/embeddings/")
# zipfile has no one error for a damaged archive.
_DAMAGE = (BadZipFile, ExpatError, zlib.error, EOFError, OSError, ValueError, LookupError, RuntimeError)
_SHIFTED_RUN = re.compile(
    rb"""(<w:vertAlign w:val="(super|sub)script" ?/>(?:<w:\w+[^<>]*/>){0,20}</w:rPr><w:t\b[^<>]*>)([^<]+)"""
)


def prepared_docx(content: bytes) -> bytes:
    """Without its pictures, and with raised and lowered text written out."""
    result = BytesIO()
    try:
        with ZipFile(BytesIO(content)) as archive, ZipFile(result, "w") as copy:
            parts = {part.filename: part for part in archive.infolist()}
            needed = [part for name, part in parts.items() if not name.startswith(_PICTURES)]
            if sum(part.file_size for part in needed) > MAX_DOCUMENT_BYTES:
                raise InputError(f"this Word file unpacks to more than {MAX_DOCUMENT_BYTES // 10**6} MB")
            for part in needed:
                copy.writestr(part.filename, _SHIFTED_RUN.sub(_written_out, _checked(archive, part)))
    except _DAMAGE as error:
        raise InputError(f"this is a damaged Word file: {error}") from None
    return result.getvalue()


def _checked(archive: ZipFile, part: ZipInfo) -> bytes:
    with archive.open(part) as file:
        data = file.read(part.file_size + 1)  # no more, whatever it really holds
    if part.filename.startswith("word/document") and part.filename.endswith(".xml"):
        ParserCreate().Parse(data, True)
    return data


def _written_out(run: re.Match[bytes]) -> bytes:
    write, text = superscript if run[2] == b"super" else subscript, unescape(run[3].decode())
    return run[1] + escape(text.replace(text.strip(), write(text.strip()))).encode()
