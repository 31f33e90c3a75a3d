"""A ReqIF file's XML, one part at a time and with its lines.

Expat, since lxml knows no element's last line, and no first one past 65,535. It loads nothing by itself.
"""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from converter.model.errors import InputError
from converter.model.text import decode

MAX_DEPTH = 256

# The text is decoded by now. And some tools put a blank line or a comment first, which XML forbids.
_DECLARATION = re.compile(r"<\?xml\s[^>]*\?>")

Handler = Callable[[Element, int, int], None]


def read_elements(data: bytes, handlers: Mapping[str, Handler]) -> None:
    """Hands each element of such a name over with its first and last line, and then forgets its content.

    Names come without their prefix, as tools bind the namespaces in every way.
    """
    parser, builder = expat.ParserCreate(), TreeBuilder()
    open_lines: list[int] = []

    def start(name: str, attributes: dict[str, str]) -> None:
        if not open_lines and _local(name) != "REQ-IF":
            raise InputError(f"this is not ReqIF: it opens with <{name}>", line=parser.CurrentLineNumber)
        if len(open_lines) == MAX_DEPTH:
            message = f"elements nest deeper than the limit of {MAX_DEPTH}"
            raise InputError(message, line=parser.CurrentLineNumber)
        open_lines.append(parser.CurrentLineNumber)
        builder.start(_local(name), attributes)

    def end(name: str) -> None:
        element, line = builder.end(_local(name)), open_lines.pop()
        if handler := handlers.get(element.tag):
            handler(element, line, parser.CurrentLineNumber)
            element.clear()

    def refuse_entity(name: str, *_: object) -> None:
        message = f"the entity {name} is not read: ReqIF has none, so write its text in place"
        raise InputError(message, line=parser.CurrentLineNumber)

    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    text = _DECLARATION.sub(lambda found: "\n" * found[0].count("\n"), decode(data).text, count=1)
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        message = f"malformed XML at column {error.offset + 1}: {expat.ErrorString(error.code)}"
        raise InputError(message, line=error.lineno) from None


@lru_cache(maxsize=1024)
def _local(name: str) -> str:
    return name.rpartition(":")[2]
