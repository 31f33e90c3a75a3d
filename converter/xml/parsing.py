"""XML as a tree, with nothing external loaded."""

import re
from typing import Any

from lxml import etree

from converter.model.errors import InputError

Element = Any  # lxml's stubs lack much of what is used here

SUFFIXES = (".xml", ".plist", ".resx", ".xlf", ".xliff", ".rss", ".atom")
WHITE_SPACE = " \t\r\n"

# Entities stay references, so that the tree has exactly the elements that the text spells out.
# Not `collect_ids=False`: with it, libxml2 loads the external DTD after all.
_SAFE: dict[str, Any] = {"resolve_entities": False, "load_dtd": False, "no_network": True}
_FOR_BYTES = etree.XMLParser(**_SAFE)
# A cell's text is decoded already, whatever its declaration says.
_FOR_TEXT = etree.XMLParser(encoding="utf-8", **_SAFE)
_PARSER_ADVICE = re.compile(
    r",? (?:see xmlCtxt|use XML_PARSE_HUGE|try XML_PARSE_HUGE).*|, line \d+, column \d+$"
)
_REFERENCE = re.compile(r"&(?!(?:lt|gt|amp|quot|apos);)([^#;&\s][^;&\s]*);")

_string_value = etree.XPath("string()", smart_strings=False)


def parse(content: bytes | str) -> Element:
    try:
        if isinstance(content, str):
            return etree.fromstring(content.encode(), _FOR_TEXT)
        return etree.fromstring(content, _FOR_BYTES)
    except etree.XMLSyntaxError as error:
        failure: Any = error
        line, column = failure.position
        cause = _PARSER_ADVICE.sub("", " ".join(failure.msg.split()))
        raise InputError(f"malformed XML at column {column}: {cause}", line=line) from None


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
