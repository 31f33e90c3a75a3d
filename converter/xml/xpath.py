"""XPath 1.0 in which a name matches as the document spells it, so namespaces need no declaration."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from lxml import etree

from converter.model.errors import UsageError
from converter.model.findings import Finding
from converter.xml.controls import with_controls
from converter.xml.parsing import WHITE_SPACE, Element, text_of

_NAME = r"[^\W\d][\w.\-\u00b7\u0300-\u036f]*"
_TOKEN = re.compile(rf"""'[^']*'|"[^"]*"|\d+\.?\d*|\${_NAME}|(?P<name>{_NAME}(?::(?:{_NAME}|\*))?)|::|\S""")
_BEFORE_A_NAME = frozenset(["", "::", *"@([,/|+-=<>"])
_FUNCTION_OR_AXIS = re.compile(r"\s*(?:\(|::)")


@dataclass(frozen=True)
class Selector:
    written: str
    expression: str
    namespaces: tuple[tuple[str, str], ...]

    @cached_property
    def _compiled(self) -> Any:
        return etree.XPath(self.expression, namespaces=dict(self.namespaces), regexp=False)

    def __reduce__(self) -> tuple[Any, ...]:
        """The compiled form cannot travel to a worker."""
        return Selector, (self.written, self.expression, self.namespaces)

    def select(self, root: Element) -> Any:
        """A list of nodes, or a string, number or boolean."""
        try:
            return self._compiled(root)
        except (etree.XPathError, ValueError) as error:
            raise UsageError(f"{self.written} is not valid XPath 1.0: {error}") from None

    def values(self, root: Element) -> list[str]:
        """The text of each match, without surrounding white space."""
        found = self.select(root)
        if isinstance(found, list):
            return [with_controls(_text(node).strip(WHITE_SPACE), root) for node in found]
        if isinstance(found, bool):
            return [str(found).lower()]
        if isinstance(found, float):
            return [] if found != found else [repr(found).removesuffix(".0")]
        return [with_controls(text, root)] if (text := found.strip(WHITE_SPACE)) else []


def selector(xpath: str, namespaces: Mapping[str, str]) -> Selector:
    if not all(namespaces) or not all(namespaces.values()):
        raise UsageError("a namespace needs a prefix and a URI; a default namespace needs no declaration")
    made = Selector(xpath, _by_spelling(xpath, namespaces), tuple(sorted(namespaces.items())))
    made.select(etree.Element("probe"))  # some faults show only when it runs
    return made


def no_match(xpath: str) -> Finding:
    message = "this XPath matches nothing in any document; `xml extract` without --field lists the paths"
    return Finding("no-match", "warning", xpath, None, message)


def _text(node: Any) -> str:
    if isinstance(node, str):
        return node
    return str(node[1]) if isinstance(node, tuple) else text_of(node)  # a tuple is a namespace


def _by_spelling(xpath: str, namespaces: Mapping[str, str]) -> str:
    """Turns each name test without a declared prefix into a test of name(). See XPath 1.0, section 3.7."""
    previous, expects_name = "", True

    def turn(token: re.Match[str]) -> str:
        nonlocal previous, expects_name
        text, before = token[0], previous
        is_word = bool(token["name"]) or text == "*"
        is_test = expects_name and token["name"] and not _FUNCTION_OR_AXIS.match(xpath, token.end())
        # Where no name is due, `div`, `or` and `*` are operators, and a name follows them.
        previous, expects_name = text, not expects_name if is_word else text in _BEFORE_A_NAME
        prefix, colon, local = text.partition(":")
        if not is_test or (prefix in namespaces if colon else before == "@"):
            return text
        return f"*[starts-with(name(), '{prefix}:')]" if local == "*" else f"*[name() = '{text}']"

    return _TOKEN.sub(turn, xpath)
