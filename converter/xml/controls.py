"""The control characters of XML 1.1, which libxml2 refuses.

In the tree, each has a stand-in among the code points that Unicode reserves for a program's own use.
"""

import re
from typing import Any

from converter.model.errors import InputError

_FIRST_STAND_IN = 0xFDD0
_CONTROLS = {_FIRST_STAND_IN + code: code for code in range(1, 32)}
_STAND_IN = re.compile("[\ufdd1-\ufdef]")
_REFERENCE = re.compile(
    rb"""<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|<\?.*?(?:\?>|\Z)
    |&\#(?:x0*(?P<hex>[0-9A-Fa-f]{1,4})|0*(?P<decimal>[0-9]{1,5}));""",
    re.DOTALL | re.VERBOSE,
)
_RAW_CONTROL = re.compile(rb"[\x01-\x08\x0b\x0c\x0e-\x1f]")
_STAND_IN_AS_UTF_8 = re.compile(rb"\xef\xb7[\x91-\xaf]")
_RESERVED = "XML 1.1 with one of the noncharacters U+FDD1 to U+FDEF cannot be read"


def with_stand_ins(data: bytes, is_utf_8: bool) -> bytes:
    """Only in UTF-8 can a control character that is not escaped get one."""
    if _STAND_IN_AS_UTF_8.search(data):
        raise InputError(_RESERVED)
    if is_utf_8:
        data = _RAW_CONTROL.sub(lambda found: chr(_FIRST_STAND_IN + found[0][0]).encode(), data)
    return _REFERENCE.sub(_stand_in, data)


def _stand_in(found: re.Match[bytes]) -> bytes:
    code = int(found["hex"], 16) if found["hex"] else int(found["decimal"] or 0)
    if code in _CONTROLS:
        raise InputError(_RESERVED)
    is_refused = 0 < code < 32 and chr(code) not in "\t\n\r"
    return b"&#%d;" % (_FIRST_STAND_IN + code) if is_refused else found[0]


def with_controls(text: str, element: Any) -> str:
    """Text from the element's document, as that document means it."""
    if text.isascii() or not _STAND_IN.search(text):
        return text
    return text.translate(_CONTROLS) if element.getroottree().docinfo.xml_version == "1.1" else text
