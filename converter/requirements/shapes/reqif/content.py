"""What a ReqIF file holds: objects, relations and specifications, with every reference resolved to a name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

from converter.model.errors import InputError
from converter.model.reqif import KEY_PREFIX
from converter.requirements.shapes.reqif.archive import xml_files
from converter.requirements.shapes.reqif.elements import Handler, read_elements
from converter.requirements.shapes.reqif.xhtml import RichText, from_plain, from_xhtml

# StrictDoc writes a string's line ends, and all that is not ASCII, as Python does.
_PYTHON_ESCAPE = re.compile(r"\\(?:[\\nrt]|x[89a-f][0-9a-f]|u(?!d[89a-f])[0-9a-f]{4}|U000[12][0-9a-f]{4})")


class AttributeDefinition(NamedTuple):
    """Of an attribute."""

    name: str
    kind: str  # STRING, XHTML, ENUMERATION, INTEGER, REAL, BOOLEAN or DATE
    description: str = ""


# An attribute's values. Each is a string, unless it is XHTML.
Values = dict[AttributeDefinition, list[str | RichText]]


class ObjectType(NamedTuple):
    name: str
    definitions: tuple[AttributeDefinition, ...]


class SpecObject(NamedTuple):
    identifier: str
    type: ObjectType
    long_name: str
    description: str
    values: Values
    line: int
    end_line: int

    def plain(self, definition: AttributeDefinition | None) -> str:
        return plain_text(self.values.get(definition, [])) if definition else ""

    def rich(self, definition: AttributeDefinition | None) -> RichText:
        first = self.values[definition][0] if definition in self.values else ""
        return first if isinstance(first, RichText) else from_plain(self.plain(definition))

    def named(self, name: str) -> str:
        return next((self.plain(each) for each in self.values if bare(each.name) == bare(name)), "")


class Relation(NamedTuple):
    type: str
    source: str  # an object's identifier
    target: str
    line: int


class Node(NamedTuple):
    """An object's place in a specification."""

    object: str
    depth: int  # from 0


class Specification(NamedTuple):
    name: str
    prefix: str  # DOORS numbers the objects of each module, and shows this before the number
    nodes: list[Node]


@dataclass
class Content:
    title: str = ""
    objects: dict[str, SpecObject] = field(default_factory=dict)
    relations: list[Relation] = field(default_factory=list)
    specifications: list[Specification] = field(default_factory=list)


def read_content(data: bytes) -> Content:
    """The files of an archive are one whole: a relation in one may name an object in another."""
    content = Content()
    for member, xml in xml_files(data):
        try:
            read_elements(xml, _Reader(content).handlers())
        except InputError as error:
            if member:
                place = f"{member}:{error.line}" if error.line else member
                raise InputError(f"{place}: {error.message}") from None
            raise
    return content


def plain_text(values: list[str | RichText]) -> str:
    return "\n".join(value if isinstance(value, str) else value.plain for value in values)


@lru_cache(maxsize=1024)
def bare(name: str) -> str:
    """Tools change the case and the signs of an attribute's name."""
    return re.sub(r"[\W_]", "", name.lower())


class _Reader:
    """For one XML file. The schema puts each type before its use."""

    def __init__(self, content: Content) -> None:
        self._content = content
        self._own: set[str] = set()  # the identifiers of its objects
        self._is_from_strictdoc = False
        self._names: dict[str, str] = {}  # of enumerations' values, and of the types of relations
        self._definitions: dict[str, AttributeDefinition] = {}
        self._types: dict[str, tuple[ObjectType, Values]] = {}  # with their default values

    def handlers(self) -> dict[str, Handler]:
        return {
            "REQ-IF-HEADER": self._header,
            "ENUM-VALUE": self._named,
            "SPEC-RELATION-TYPE": self._named,
            "SPEC-OBJECT-TYPE": self._type,
            "SPECIFICATION-TYPE": self._type,
            "SPEC-OBJECT": self._object,
            "SPEC-RELATION": self._relation,
            "SPECIFICATION": self._specification,
        }

    def _header(self, element: Element, *_: int) -> None:
        self._content.title = self._content.title or element.findtext("TITLE", "").strip()
        self._is_from_strictdoc = "strictdoc" in element.findtext("REQ-IF-TOOL-ID", "").lower()

    def _named(self, element: Element, *_: int) -> None:
        self._names[element.get("IDENTIFIER", "")] = _name(element)

    def _type(self, element: Element, *_: int) -> None:
        own = {
            each.get("IDENTIFIER", ""): AttributeDefinition(_name(each), _kind(each), each.get("DESC", ""))
            for each in _children(element, "SPEC-ATTRIBUTES")
        }
        self._definitions |= own
        defaults = {
            own[each.get("IDENTIFIER", "")]: self._value(default, is_list=False)
            for each in _children(element, "SPEC-ATTRIBUTES")
            for default in _children(each, "DEFAULT-VALUE")
        }
        kind = ObjectType(element.get("LONG-NAME", "").strip(), tuple(own.values()))
        self._types[element.get("IDENTIFIER", "")] = kind, defaults

    def _object(self, element: Element, line: int, end_line: int) -> None:
        if not (identifier := element.get("IDENTIFIER", "").strip()):
            raise InputError("this SPEC-OBJECT has no IDENTIFIER", line=line)
        kind, defaults = self._types.get(_reference(element, "TYPE"), (ObjectType("", ()), {}))
        values = {name: own for name, own in (defaults | self._values(element)).items() if own}
        long_name, description = element.get("LONG-NAME", "").strip(), element.get("DESC", "").strip()
        found = SpecObject(identifier, kind, long_name, description, values, line, end_line)
        known = self._content.objects.setdefault(identifier, found)
        if known is not found and known.values != found.values:
            place = (
                f"line {known.line}" if identifier in self._own else f"line {known.line} of an earlier file"
            )
            raise InputError(
                f"an object with other values has the IDENTIFIER {identifier}, at {place}", line=line
            )
        self._own.add(identifier)

    def _relation(self, element: Element, line: int, _: int) -> None:
        kind = self._names.get(_reference(element, "TYPE"), "")
        ends = _reference(element, "SOURCE"), _reference(element, "TARGET")
        self._content.relations.append(Relation(kind, *ends, line))

    def _specification(self, element: Element, *_: int) -> None:
        texts = {definition.name: plain_text(own) for definition, own in self._values(element).items()}
        name = texts.get("ReqIF.Name") or _name(element)
        nodes = list(_nodes(element, 0))
        self._content.specifications.append(Specification(name, texts.get("ReqIF.Prefix", ""), nodes))

    def _values(self, owner: Element) -> Values:
        values: Values = {}
        for element in _children(owner, "VALUES"):
            reference = _reference(element, "DEFINITION")
            definition = self._definitions.get(reference) or AttributeDefinition(reference, _kind(element))
            is_list = definition.description.startswith(KEY_PREFIX)
            values.setdefault(definition, []).extend(self._value(element, is_list))
        return values

    def _value(self, element: Element, is_list: bool) -> list[str | RichText]:
        """In our own export, a list has a div for each value."""
        if (written := element.get("THE-VALUE")) is not None:
            if self._is_from_strictdoc:
                written = _PYTHON_ESCAPE.sub(
                    lambda found: found[0].encode().decode("unicode_escape"), written
                )
            return [written.strip()] if written.strip() else []
        if (xhtml := element.find("THE-VALUE")) is not None:
            parts = (xhtml.findall("div/div") if is_list else None) or [xhtml]
            return [text for text in map(from_xhtml, parts) if text.markdown]
        references = ((each.text or "").strip() for each in _children(element, "VALUES"))
        return [self._names.get(reference, reference) for reference in references]


def _children(element: Element, wrapper: str) -> list[Element]:
    return [child for found in element.findall(wrapper) for child in found]


def _reference(element: Element, role: str) -> str:
    found = element.find(role)
    return (found[0].text or "").strip() if found is not None and len(found) else ""


def _name(element: Element) -> str:
    return element.get("LONG-NAME", "").strip() or element.get("IDENTIFIER", "")


def _kind(element: Element) -> str:
    return element.tag.rpartition("-")[2]


def _nodes(parent: Element, depth: int) -> Iterator[Node]:
    for child in _children(parent, "CHILDREN"):
        yield Node(_reference(child, "OBJECT"), depth)
        yield from _nodes(child, depth + 1)
