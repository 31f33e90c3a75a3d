"""A document's source text, and edits to it that leave every other byte alone."""

import re
from bisect import bisect_left
from collections.abc import Iterable

from converter.html.tree import parse
from converter.model.documents import Document
from converter.model.errors import InputError

HTML_SUFFIXES = (".html", ".htm", ".xhtml", ".shtml")

_TAG = r"""</?[a-z][^\s/>]*+(?:=\s*"[^"]*"|=\s*'[^']*'|[^>])*+(?:>|\Z)"""
MARKUP_OR_TEXT = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1\s*>|\Z)"
    rf"|(?P<tag>{_TAG})|(?P<text>(?:[^<]++|<(?![a-z/!]))++)",
    re.IGNORECASE | re.DOTALL,
)
_CRLF = re.compile("\r\n")
# Where the web's name for an encoding is not Python's, or means a superset of it.
_PYTHON_CODECS = {
    "Big5": "big5hkscs",
    "EUC-KR": "cp949",
    "GBK": "gb18030",
    "ISO-8859-8-I": "iso8859_8",
    "Shift_JIS": "cp932",
    "windows-874": "cp874",
    "x-mac-cyrillic": "mac_cyrillic",
}


Edit = tuple[int, int, str]  # the start and end of a stretch of the text, and what takes its place


class Markup:
    def __init__(self, text: str, content: bytes | str, codec: str = "utf-8") -> None:
        self.text, self.content, self.codec = text, content, codec
        line_ends = _CRLF.finditer(text) if "\r" in text else ()
        self._joined = [found.start() - before for before, found in enumerate(line_ends)]

    def index(self, offset: int) -> int:
        """A parser's offset as an index of the text. The parser counts CRLF as one character."""
        return offset + bisect_left(self._joined, offset) if self._joined else offset

    def edited(self, edits: Iterable[Edit]) -> bytes | str:
        ordered = sorted(edits)
        if isinstance(self.content, str):
            return splice(self.text, ordered)
        # The old bytes are copied, not encoded again: some encodings have two codes for one character.
        pieces, position, byte = [], 0, 0
        for start, end, text in ordered:
            first = byte + self._size(position, start)
            pieces += [self.content[byte:first], text.encode(self.codec, "xmlcharrefreplace")]
            position, byte = end, first + self._size(start, end)
        if byte + self._size(position, len(self.text)) != len(self.content):
            raise InputError(f"this {self.codec} text cannot be changed without changing other bytes")
        return b"".join([*pieces, self.content[byte:]])

    def _size(self, start: int, end: int) -> int:
        return len(self.text[start:end].encode(self.codec, "surrogateescape"))


def markup_of(document: Document) -> Markup:
    content = document.content or ""
    if isinstance(content, str):
        return Markup(content, content)
    tree = parse(document)
    encoding = tree.encoding or "ascii"
    # Where nothing tells how the file will be read, only character references are safe.
    is_open = tree.encoding_confidence != "certain" and content.isascii()
    codec = "ascii" if is_open else _PYTHON_CODECS.get(encoding, encoding)
    try:
        return Markup(content.decode(codec, "surrogateescape"), content, codec)
    except (LookupError, UnicodeError):
        raise InputError(f"this is not valid {encoding} text") from None


def splice(text: str, edits: list[Edit]) -> str:
    pieces, position = [], 0
    for start, end, new in edits:
        pieces += [text[position:start], new]
        position = end
    return "".join([*pieces, text[position:]])
