"""What the parts of a page's description share: the source's settings, and the making of triples."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from pyoxigraph import Literal, NamedNode

from converter.html.links.aliases import Aliases
from converter.html.urls import UNKNOWN_SITE, known
from converter.model.credentials import Secret, redact_content
from converter.model.iris import url_node
from converter.model.properties import NamedProperty
from converter.model.units import Statement
from converter.model.vocabulary import term

Facts = Iterable[tuple[NamedNode, Any]]  # a value is a term, a string, a number, or None

# What a script or an inline file holds is no address, and may be very long.
_NO_ADDRESS = ("javascript:", "data:")
_DECIMAL = term("xsd:decimal")


@dataclass(frozen=True)
class PageContext:
    iri: str  # ends in a slash; a page's key follows it
    base_url: str | None
    extract: tuple[str, ...]
    selector: str | None = None
    secrets: tuple[Secret, ...] = ()  # of the sources' URLs, which a page may repeat
    aliases: Aliases = field(default_factory=Aliases)
    columns: tuple[NamedProperty, ...] = ()
    # For a folder, whose pictures are listed: the paths in it that were not looked into.
    unlisted: tuple[str, ...] | None = None

    def node(self, url: str | None) -> NamedNode | None:
        """Pages without a known address have their IRIs for addresses."""
        if url is None or url.startswith(_NO_ADDRESS):
            return None
        return url_node(redact_content(known(url) or self.iri + url.removeprefix(UNKNOWN_SITE)))


def about(subject: NamedNode, facts: Facts) -> list[Statement]:
    """Leaves out what is None or empty, and says nothing twice."""
    stated = dict.fromkeys((name, _term(value)) for name, value in facts if value not in (None, ""))
    return [(subject, name, value) for name, value in stated]


def _term(value: NamedNode | Literal | str | int | Decimal) -> NamedNode | Literal:
    if isinstance(value, str):
        return Literal(redact_content(value))
    if isinstance(value, Decimal):
        is_whole = value == int(value)  # the store drops closing zeros, and so must the files
        return Literal(int(value)) if is_whole else Literal(f"{value:f}".rstrip("0"), datatype=_DECIMAL)
    return value if isinstance(value, NamedNode | Literal) else Literal(value)
