"""Maps the values that an XPath selects, and changes no other byte.

lxml selects, the original text is spliced, and lxml reads the result again to confirm it.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from typing import Any

from lxml import etree

from converter.model.documents import Content, Document, Rewritten
from converter.model.errors import InputError, UsageError
from converter.model.wrappers import edit_cell
from converter.xml.parsing import WHITE_SPACE, Element, parse, text_of
from converter.xml.spans import CDATA, Span, attribute_span, start_tags, text_spans
from converter.xml.xpath import Selector

_SPACE = r"[ \t\r\n]|&#(?:0*(?:9|10|13|32)|x0*(?:[9aAdD]|20));"
_WORDS = re.compile(rf"(?:{_SPACE})*+((?:(?:{_SPACE})*+[^ \t\r\n])*+)")
_WORDS_IN_CDATA = re.compile(r"[ \t\r\n]*+((?:[ \t\r\n]*+[^ \t\r\n])*+)")
_IN_TEXT = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}
_IN_ATTRIBUTE = _IN_TEXT | {"\n": "&#10;", "\t": "&#9;"}
_ESCAPES = {
    "<": str.maketrans(_IN_TEXT),
    '"': str.maketrans(_IN_ATTRIBUTE | {'"': "&quot;"}),
    "'": str.maketrans(_IN_ATTRIBUTE | {"'": "&apos;"}),
}
_BYTE_ORDERS = {
    b"\xff\xfe": "utf-16-le",
    b"<\0": "utf-16-le",
    b"\xfe\xff": "utf-16-be",
    b"\0<": "utf-16-be",
    b"\xef\xbb": "utf-8",
}


@dataclass(frozen=True)
class Migration:
    selector: Selector
    new_values: Mapping[str, str]


# An element with an attribute's name, or with one text node's run as in Span, or with neither for all its own
# text. A plain tuple, which is made several times as fast as a named one.
_Place = tuple[Element, str | None, int | None]
# The element's number in document order, its place, and the new value.
_Change = tuple[int, _Place, str]


def map_values(migration: Migration, document: Document) -> Rewritten:
    """The details are the values that the XPath found, mapped or not."""
    content = document.content or ""
    found: list[str] = []
    has_xml = False

    def edit(piece: bytes | str) -> Content:
        nonlocal has_xml
        if piece is not content and piece.lstrip()[:1] not in ("<", b"<", "\ufeff", b"\xef"):
            return None  # another string of a wrapper
        has_xml = True
        return _mapped(migration, piece, found)

    changed = edit_cell(content, edit)
    if not has_xml:
        changed = edit(content)  # XML in UTF-32 passes for binary data; the rest is malformed
    return Rewritten(changed, found)


def _mapped(migration: Migration, content: bytes | str, found: list[str]) -> Content:
    root = parse(content)
    changes = {}
    for node in selected_nodes(migration.selector, root):
        place = _place(node, migration.selector)
        found.append(old := _value(*place))
        if (new := migration.new_values.get(old, old)) != old:
            changes[place] = new
    if not changes:
        return None
    elements = list(root.iter(etree.Element))
    numbered = _numbered(changes, elements)
    if isinstance(content, str):
        changed: bytes | str = _spliced(content, "utf-8", numbered)
    else:
        text, encoding = _decoded(content, root)
        changed = _spliced(text, encoding, numbered).encode(encoding)
    _confirm(changed, numbered, len(elements))
    return changed


def mapped_values(migration: Migration, document: Document) -> list[str | None]:
    """The values that the XPath finds, with None for each that the map leaves alone."""
    found = map_values(migration, document).details
    return [old if migration.new_values.get(old, old) != old else None for old in found]


def selected_nodes(selector: Selector, root: Element) -> list[Any]:
    nodes = selector.select(root)
    if not isinstance(nodes, list):
        raise _unchangeable(selector)
    return nodes


def _unchangeable(selector: Selector) -> UsageError:
    return UsageError(f"{selector.written} must select elements, attributes or text")


def _place(node: Any, selector: Selector) -> _Place:
    if isinstance(getattr(node, "tag", None), str):
        return node, None, None
    if not isinstance(node, str):
        raise _unchangeable(selector)
    result: Any = node
    owner = result.getparent()
    if result.is_attribute:
        return owner, result.attrname, None
    element, run = (owner.getparent(), owner.getparent().index(owner) + 1) if result.is_tail else (owner, 0)
    # Beside an entity, a text node is only a part of the value.
    return element, None, None if _has_entity(element) else run


def _has_entity(element: Element) -> bool:
    return any(child.tag is etree.Entity for child in element)


def _value(element: Element, attribute: str | None, run: int | None) -> str:
    if attribute:
        text = element.get(attribute)
    elif not len(element):
        text = element.text
    elif _has_entity(element):
        text = text_of(element)
    else:
        runs = [element.text or "", *(child.tail or "" for child in element)]
        text = "".join(runs) if run is None else runs[run]
    return (text or "").strip(WHITE_SPACE)


def _decoded(content: bytes, root: Element) -> tuple[str, str]:
    encoding = _BYTE_ORDERS.get(content[:2]) or root.getroottree().docinfo.encoding or "utf-8"
    try:
        text = content.decode(encoding)
        if text.encode(encoding) == content and text.lstrip("\ufeff" + WHITE_SPACE).startswith("<"):
            return text, encoding
    except (LookupError, UnicodeError):
        pass
    raise InputError("the document's encoding cannot be written back byte for byte; save it as UTF-8")


def _numbered(changes: Mapping[_Place, str], elements: list[Element]) -> list[_Change]:
    numbers = dict(zip(elements, count(), strict=False))
    try:
        return [(numbers[place[0]], place, new) for place, new in changes.items()]
    except KeyError:
        raise InputError("the value stands in an entity's declaration, where it cannot be changed") from None


def _spliced(text: str, encoding: str, changes: list[_Change]) -> str:
    tags = start_tags(text, {change[0] for change in changes})
    edits: set[tuple[int, int, str]] = set()  # an XPath may select an element and its text node too
    for number, (element, attribute, run), new in changes:
        tag = tags[number]
        if attribute:
            spans = [attribute_span(tag, element.keys().index(attribute))]
        else:
            spans = [span for span in text_spans(tag) if run is None or run == span.run]
        edits.update(_edits(text, spans, new, encoding))
    parts: list[str] = []
    position = 0
    for start, end, replacement in sorted(edits):
        parts += text[position:start], replacement
        position = end
    return "".join(parts) + text[position:]


def _edits(text: str, spans: list[Span], new: str, encoding: str) -> Iterator[tuple[int, int, str]]:
    """Comments or CDATA may split a value: its first part takes the new one, and the others are emptied."""
    words = []
    for span in spans:
        found = (_WORDS_IN_CDATA if span.closer == CDATA else _WORDS).match(text, span.start, span.end)
        if found and found[1]:
            words.append(found.span(1))
    if not words:
        return
    first, last = words[0][0], words[-1][1]
    for span in spans:
        start, end = max(span.start, first), min(span.end, last)
        if start < end:
            yield start, end, _escaped(new, span.closer, encoding) if start == first else ""


@lru_cache(maxsize=4096)
def _escaped(value: str, closer: str, encoding: str) -> str:
    if closer != CDATA:
        return _encodable(value.translate(_ESCAPES[closer]), encoding)
    # CDATA has no escapes: leave it for each character that needs one.
    references = ((plain, "&#13;" if plain == "\r" else _encodable(plain, encoding)) for plain in value)
    parts = (plain if plain == written else f"]]\0{written}<![CDATA[" for plain, written in references)
    return "".join(parts).replace(CDATA, "]]]]><![CDATA[>").replace("\0", ">")


def _encodable(text: str, encoding: str) -> str:
    return text.encode(encoding, "xmlcharrefreplace").decode(encoding)


def _confirm(changed: bytes | str, changes: list[_Change], size: int) -> None:
    elements = list(parse(changed).iter(etree.Element))
    for number, (_, attribute, run), new in changes:
        if len(elements) != size or _value(elements[number], attribute, run) != new:
            raise InputError("the value cannot be changed without touching what surrounds it")
