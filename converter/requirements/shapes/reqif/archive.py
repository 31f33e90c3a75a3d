"""The XML in a .reqif or .reqifz file. An archive is read in memory, and its attachments are left alone."""

import io
import zipfile
import zlib
from collections.abc import Iterator

from converter.model.errors import InputError
from converter.model.reqif import MAX_BYTES

MAX_MEMBERS = 1000


def xml_files(data: bytes) -> Iterator[tuple[str, bytes]]:
    """Each with its name in the archive, or with "". The content decides, since files get renamed."""
    if not data.startswith(b"PK"):
        yield "", data
        return
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for member in _members(archive):
                with archive.open(member) as file:
                    yield member.filename, file.read(member.file_size)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError) as error:
        raise InputError(f"the archive is damaged: {error}") from None


def _members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    members = [
        member
        for member in archive.infolist()
        if member.filename.lower().endswith(".reqif") and "/._" not in f"/{member.filename}"  # macOS litter
    ]
    if not members:
        raise InputError("the archive holds no .reqif file")
    if len(members) > MAX_MEMBERS:
        raise InputError(f"the archive holds more than the limit of {MAX_MEMBERS:,} .reqif files")
    if sum(member.file_size for member in members) > MAX_BYTES:
        raise InputError(f"the archive's XML is larger than the limit of {MAX_BYTES // 1_000_000} MB")
    for member in members:
        if member.flag_bits & 1:
            raise InputError(f"{member.filename} is encrypted: pack it without a password")
        # With any other method, zipfile unpacks without a bound, whatever size the archive states.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(f"{member.filename} is not compressed with Deflate: pack it as a plain ZIP")
    return sorted(members, key=lambda member: member.filename)
