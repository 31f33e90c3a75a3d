"""The graph's requirements as plain records, for the formats that are not RDF."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from pyoxigraph import DefaultGraph, NamedNode, Store

from converter.model.errors import UsageError
from converter.model.text import natural_order
from converter.model.vocabulary import PREFIXES, RQ

_REQUIREMENTS = """SELECT ?requirement ?id ?source {
  ?requirement a oslc_rm:Requirement ; dcterms:identifier ?id OPTIONAL { ?requirement rq:sourceName ?source }
}"""
_LANGUAGES = """SELECT DISTINCT ?language {
  { ?requirement a oslc_rm:Requirement ; rq:hasSource ?file . ?file rq:language|rq:contentLanguage ?language }
  UNION { ?requirement rq:missingLanguage ?language }
} ORDER BY ?language"""
_PROPERTIES = "SELECT DISTINCT ?property { ?requirement a oslc_rm:Requirement ; ?property ?value }"


@dataclass(frozen=True)
class Requirement:
    iri: str
    id: str
    source: str
    number: str
    contents: dict[str, str]  # by language
    front_matter: dict[str, list[str]]


def select(store: Store, query: str) -> Iterator[Any]:
    """Tuples of plain strings; an unbound value is the empty one."""
    solutions: Any = store.query(query, prefixes=PREFIXES)
    return (tuple(getattr(term, "value", "") for term in solution) for solution in solutions)


def languages(store: Store) -> list[str]:
    found = [language for (language,) in select(store, _LANGUAGES)]
    if not found:
        raise UsageError("this format holds requirements, and the graph has none. Export to .ttl instead.")
    return found


def front_matter_keys(store: Store) -> list[str]:
    return sorted(filter(None, (_front_matter_key(name) for (name,) in select(store, _PROPERTIES))))


def _front_matter_key(name: str) -> str | None:
    return unquote(name.removeprefix(PREFIXES["fm"])) if name.startswith(PREFIXES["fm"]) else None


def listed(store: Store) -> list[tuple[str, ...]]:
    """The (IRI, ID, source name) of each requirement, by source and then with req2 before req10."""
    return sorted(select(store, _REQUIREMENTS), key=lambda row: (row[2], natural_order(row[1]), row))


def read_requirement(store: Store, iri: str, identifier: str, source: str) -> Requirement:
    values: dict[str, list[Any]] = defaultdict(list)
    for quad in store.quads_for_pattern(NamedNode(iri), None, None, DefaultGraph()):
        values[quad.predicate.value].append(quad.object)
    return Requirement(
        iri,
        identifier,
        source,
        number=min((number.value for number in values[RQ.hasId.value]), default=identifier),
        contents={content.language: content.value for content in values[RQ.hasContent.value]},
        front_matter={
            key: sorted({term.value for term in terms})
            for name, terms in values.items()
            if (key := _front_matter_key(name))
        },
    )
