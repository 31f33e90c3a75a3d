"""What a document's first bytes say about its encoding and version, as programs really write them."""

import re

_BYTE_ORDERS = {
    b"\xff\xfe": "utf-16-le",
    b"<\0": "utf-16-le",
    b"\xfe\xff": "utf-16-be",
    b"\0<": "utf-16-be",
    b"\xef\xbb": "utf-8",
}
_UTF_32_STARTS = (b"\xff\xfe\0\0", b"<\0\0\0")
DECLARATION = re.compile(
    rb"""(?:\xef\xbb\xbf)?(?P<gap>\s*+)<\?xml\s+version\s*=\s*["'](?P<version>[\d.]+)["']
    (?:\s+encoding\s*=\s*["'](?P<encoding>[\w.-]+))?""",
    re.VERBOSE,
)
# A declaration that can be read as ASCII is in none of these. .NET's StringWriter says so all the same.
_WIDE_ENCODING = re.compile(r"(?i)utf-?(?:16|32)|ucs|unicode")


def encoding_of(content: bytes) -> str:
    if content.startswith(_UTF_32_STARTS):
        return "utf-32-le"
    if by_start := _BYTE_ORDERS.get(content[:2]):
        return by_start
    declaration = DECLARATION.match(content)
    declared = declaration["encoding"].decode() if declaration and declaration["encoding"] else "utf-8"
    return "utf-8" if _WIDE_ENCODING.match(declared) else declared.lower()
