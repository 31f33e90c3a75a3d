"""The values of an XML record: its attributes, its children, and what an XPath finds in it."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any
from xml.sax.saxutils import quoteattr

from lxml import etree

from converter.model.errors import InputError, UsageError
from converter.sources.cells import plain
from converter.sources.records.xml_escapes import escaped_text, respelled_attribute, respelled_text
from converter.xml.controls import with_controls
from converter.xml.parsing import Element, parse, text_of
from converter.xml.spans import attribute_span, start_tags, text_spans
from converter.xml.xpath import selector

WHOLE_RECORD = "."

_NAME = re.compile(r"(@?)(?:([^\W\d][\w.-]*):)?([^\W\d][\w.-]*)")
_TAG_START = re.compile(r"<[^\s/>]+")
_OUTSIDE = re.compile(r"\.\.|(?:parent|ancestor|ancestor-or-self)\s*::")


@dataclass(frozen=True)
class Surroundings:
    """What a record needs from the file around it, in order to be read by itself."""

    prolog: str  # what bears on the reading: an XML version other than 1.0, and declared entities
    declarations: Mapping[str, str]  # ` xmlns:wp="…"` by `xmlns:wp`
    encoding: str
    named: tuple[str, ...]  # the columns in the options, which may be XPaths

    def alone(self, markup: str, name_end: int, tag_end: int) -> str:
        """An element's text as a document."""
        if not self.declarations:
            return self.prolog + markup
        own = markup[:tag_end]
        lacking = (
            [text for name, text in self.declarations.items() if not re.search(rf"\s{name}\s*=", own)]
            if "xmlns" in own
            else self.declarations.values()
        )
        return f"{self.prolog}{markup[:name_end]}{''.join(lacking)}{markup[name_end:]}"


class XmlFields(Mapping[str, Any]):
    """A value is text, a list if there are several, or XML if it is an element with others inside."""

    __slots__ = ("_document", "_surroundings", "root")

    def __init__(self, document: str, surroundings: Surroundings) -> None:
        self._document, self._surroundings = document, surroundings
        self.root = parse(document)

    def get(self, column: str, default: Any = None) -> Any:
        found = _finder(column)(self.root)
        if len(found) == 1:
            return self._value(found[0], column)
        return [self._value(node, column) for node in found] or default

    def _value(self, node: Any, column: str) -> Any:
        if isinstance(node, str):
            text = str(node)
        elif column == WHOLE_RECORD:
            return self._document
        elif _has_elements(node):
            return self._as_document(node)[0] if column in self._surroundings.named else _nested(node)
        else:
            text = text_of(node)
        return with_controls(text, self.root) if self._surroundings.prolog else text

    def __getitem__(self, column: str) -> Any:
        return self.get(column)

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys([*(name for name, _ in parts_of(self.root)), *self._surroundings.named]))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def items(self) -> Any:
        """In one pass, since a search for each column would take the square of their number."""
        return (_nested(self.root) | {name: self.get(name) for name in self._surroundings.named}).items()

    def _tag(self, element: Element) -> re.Match[str]:
        number = next(n for n, other in enumerate(self.root.iter(etree.Element)) if other is element)
        return next(islice(start_tags(self._document), number, None))

    def _as_document(self, element: Element) -> tuple[str, int, int]:
        """An element as a document, and where it stands in the record, from the end of its name on."""
        tag = self._tag(element)
        inner = [*text_spans(tag)]
        end = self._document.index(">", inner[-1].end) + 1 if inner else tag.end()
        name = _TAG_START.match(tag[0])
        assert name
        names = {f"xmlns:{p}" if p else "xmlns": uri for p, uri in element.nsmap.items()}
        around = Surroundings(
            self._surroundings.prolog, {n: f" {n}={quoteattr(uri)}" for n, uri in names.items()}, "", ()
        )
        document = around.alone(self._document[tag.start() : end], name.end(), len(tag[0]))
        return document, tag.start() + name.end(), end

    def _node(self, column: str) -> tuple[Element, str | None] | None:
        """The one element that holds the column, and its attribute if it is one."""
        found = (
            selector(_xpath(column), {}).select(self.root) if column[0] == "@" else _finder(column)(self.root)
        )
        if not found:
            return None
        node = found[0]
        if not isinstance(node, str):
            return node, None
        if not hasattr(node, "getparent") or node.is_tail or node.getparent() is None:  # type: ignore[attr-defined]
            raise InputError(f"{column} is no element or attribute, so it cannot be changed")
        return node.getparent(), node.attrname  # type: ignore[attr-defined]

    def span(self, column: str, length: int) -> tuple[int, int] | None:
        """Where a column's raw text stands in a text of this length, which ends with the record."""
        if not (found := self._node(column)):
            return None
        element, attribute = found
        shift, tag = length - len(self._document), self._tag(element)
        if attribute:
            start, end, *_ = attribute_span(tag, list(element.attrib).index(attribute))
        elif column == WHOLE_RECORD or _has_elements(element):
            _, start, end = self._as_document(element)
            if element is self.root:
                start += self._added_declarations(start)
        elif inner := [*text_spans(tag)]:
            start, end = inner[0].start, inner[-1].end
        else:
            start, end = tag.end() - 2, tag.end()
        return start + shift, end + shift

    def _added_declarations(self, name_end: int) -> int:
        position = name_end
        for text in self._surroundings.declarations.values():
            position += len(text) if self._document.startswith(text, position) else 0
        return position - name_end

    def changed(self, text: str, column: str, content: object) -> str:
        """`text` ends with the record. A column that the record lacks is added."""
        new, encoding = plain(content), self._surroundings.encoding
        found, span = self._node(column), self.span(column, len(text))
        if found is None or span is None:
            start, end, raw = _added(text, column, new, encoding)
        else:
            (element, attribute), (start, end) = found, span
            old = text[start:end]
            if attribute:
                raw = respelled_attribute(old, new, text[end], encoding)
            elif column == WHOLE_RECORD or _has_elements(element):
                raw = new[len(self.get(column)) - len(old) :]  # less the start, which was made up
            elif self._tag(element)[0].endswith("/>"):
                raw = f">{escaped_text(new, encoding)}</{spelling(element)}>"
            else:
                raw = respelled_text(old, new, encoding)
        shift = len(self._document) - len(text)
        check = XmlFields(self._document[: start + shift] + raw + text[end:], self._surroundings)
        if new not in (check.get(column), found is None and check.get(f"@{column}")):
            raise InputError("the value cannot be changed without changing other bytes")
        return text[:start] + raw + text[end:]


def _added(text: str, column: str, value: str, encoding: str) -> tuple[int, int, str]:
    """An attribute for a record that has only those, and else a last child."""
    if text.endswith("/>") or column[0] == "@":
        end = len(text[:-2].rstrip())
        return end, end, f' {column.lstrip("@")}="{respelled_attribute("", value, chr(34), encoding)}"'
    end = len(text[: text.rindex("</")].rstrip())
    return end, end, f"<{column}>{escaped_text(value, encoding)}</{column}>"


def check_column(column: str) -> None:
    if _OUTSIDE.search(re.sub(r"'[^']*'|\"[^\"]*\"", "", column)):
        raise UsageError(f"{column} leads out of the record, but each record is read by itself")
    _finder(column)


def _xpath(column: str) -> str:
    return f".{column}" if column.startswith("//") else column


@lru_cache(maxsize=1024)
def _finder(column: str) -> Callable[[Element], list[Any]]:
    """A name is looked up as the file spells it. Anything else is an XPath."""
    name = _NAME.fullmatch(column)
    at, prefix, local = name.groups() if name else ("", "", "")
    if name and not at:
        return lambda root: [child for child in root.iterchildren("{*}" + local) if child.prefix == prefix]
    if name and not prefix:
        return lambda root: [] if (value := root.get(local)) is None else [value]
    path = selector(_xpath(column), {})
    return lambda root: found if isinstance(found := path.select(root), list) else path.values(root)


def _has_elements(element: Element) -> bool:
    return len(element) > 0 and next(element.iterchildren(etree.Element), None) is not None


def spelling(element: Element) -> str:
    local = element.tag.rpartition("}")[2]
    return str(f"{element.prefix}:{local}" if element.prefix else local)


def parts_of(element: Element) -> Iterator[tuple[str, Any]]:
    """Its attributes' values and its children, by the names that a column gives them."""
    for name, value in element.items():
        uri, _, local = name[1:].rpartition("}")
        prefix = uri and next((p for p, known in element.nsmap.items() if p and known == uri), "xml")
        yield f"@{prefix}:{local}" if uri else f"@{name}", value
    for child in element.iterchildren(etree.Element):
        yield spelling(child), child


def _nested(element: Element) -> dict[str, Any]:
    values: dict[str, list[Any]] = {}
    for name, part in parts_of(element):
        value = part if isinstance(part, str) else _nested(part) if _has_elements(part) else text_of(part)
        values.setdefault(name, []).append(with_controls(value, element) if isinstance(value, str) else value)
    return {name: found[0] if len(found) == 1 else found for name, found in values.items()}
