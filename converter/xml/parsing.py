"""XML as a tree, with nothing external loaded."""

import re
from typing import Any

from lxml import etree

from converter.model.errors import InputError
from converter.xml.controls import with_stand_ins
from converter.xml.prolog import DECLARATION, encoding_of

Element = Any  # lxml's stubs lack much of what is used here

SUFFIXES = (".xml", ".plist", ".resx", ".xlf", ".xliff", ".rss", ".atom", ".config")
WHITE_SPACE = " \t\r\n"

# Entities stay references, so that the tree has exactly the elements that the text spells out.
# Not `collect_ids=False`: with it, libxml2 loads the external DTD after all.
_SAFE: dict[str, Any] = {"resolve_entities": False, "load_dtd": False, "no_network": True}
_FOR_BYTES = etree.XMLParser(**_SAFE)
# Whatever the declaration says: a cell's text is decoded already, and a file's may be wrong.
_FOR_UTF_8 = etree.XMLParser(encoding="utf-8", **_SAFE)
_PARSER_ADVICE = re.compile(
    r",? (?:see xmlCtxt|use XML_PARSE_HUGE|try XML_PARSE_HUGE).*|, line \d+, column \d+$"
)
_REFERENCE = re.compile(r"&(?!(?:lt|gt|amp|quot|apos);)([^#;&\s][^;&\s]*);")

_string_value = etree.XPath("string()", smart_strings=False)


def parse(content: bytes | str) -> Element:
    data, parser = _for_parser(content)
    lines_before = 0
    if declaration := DECLARATION.match(data):
        if gap := declaration["gap"]:  # as templates and here-documents leave it
            data, lines_before = data[declaration.end("gap") :], gap.count(b"\n")
        if declaration["version"] == b"1.1":
            data = with_stand_ins(data, is_utf_8=parser is _FOR_UTF_8)
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        failure: Any = error
        line, column = failure.position
        cause = _PARSER_ADVICE.sub("", " ".join(failure.msg.split()))
        raise InputError(f"malformed XML at column {column}: {cause}", line=line + lines_before) from None


def _for_parser(content: bytes | str) -> tuple[bytes, Any]:
    """The document in an encoding that includes ASCII, and the parser for that."""
    if isinstance(content, str):
        return content.encode(), _FOR_UTF_8
    encoding = encoding_of(content)
    if encoding.startswith("utf-16"):
        try:
            return content.decode(encoding).encode(), _FOR_UTF_8
        except UnicodeDecodeError as error:
            raise InputError(f"malformed XML: byte {error.start:,} is not UTF-16") from None
    return content, _FOR_UTF_8 if encoding == "utf-8" else _FOR_BYTES


def text_of(node: Element) -> str:
    """All the text in an element."""
    if not len(node):
        return node.text or ""
    for reference in node.iter(etree.Entity):
        _check_declared(reference)
    return str(_string_value(node))


def _check_declared(reference: Element) -> None:
    """An external entity would silently read as nothing."""
    dtd = reference.getroottree().docinfo.internalDTD
    known = {entity.name: entity.content for entity in dtd.iterentities() if not entity.system_url}
    waiting, seen = [reference.name], set()
    while waiting:
        name = waiting.pop()
        if name not in known:
            message = f"the value needs the external entity &{name};, which is never loaded"
            raise InputError(message, line=reference.getparent().sourceline)
        if name not in seen:
            seen.add(name)
            waiting += _REFERENCE.findall(known[name] or "")
