"""The store as pyshacl reads it: a read-only rdflib graph that holds only the subjects last asked for."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from pyoxigraph import DefaultGraph, NamedNode, Store
from pyshacl.graph_abstraction import to_ox, to_rdf
from rdflib import Graph, URIRef
from rdflib.paths import Path
from rdflib.plugins.sparql.algebra import translateQuery, traverse
from rdflib.plugins.sparql.parser import parseQuery
from rdflib.plugins.sparql.parserutils import CompValue

from converter.model.vocabulary import PREFIXES, RDF

SUBJECTS_HELD = 4096

_to_store: Any = to_ox
_to_rdflib: Any = lru_cache(SUBJECTS_HELD)(to_rdf)


class StoreView(Graph):
    """pyshacl can read Oxigraph itself, but seeks once a property and breaks on some valid SHACL-SPARQL."""

    def __init__(self, store: Store) -> None:
        super().__init__(bind_namespaces="none")
        for prefix, namespace in PREFIXES.items():
            self.bind(prefix, namespace)
        self._quads: Any = store.quads_for_pattern
        self._properties = lru_cache(SUBJECTS_HELD)(self._read_properties)

    def _read_properties(self, subject: object) -> dict[str, list[Any]]:
        properties = defaultdict(list)
        if isinstance(subject, URIRef):  # the graph has no blank nodes
            for quad in self._quads(_to_store(subject), None, None, DefaultGraph()):
                properties[quad.predicate.value].append(quad.object)
        return properties

    def objects(self, subject: Any = None, predicate: Any = None, unique: bool = False) -> Any:
        if not (isinstance(subject, URIRef) and isinstance(predicate, URIRef)):
            return super().objects(subject, predicate, unique)
        if (
            name := str(predicate)
        ) == RDF.type.value:  # sh:class asks this of nodes that need no more reading
            quads = self._quads(NamedNode(subject), RDF.type, None, DefaultGraph())
            return [_to_rdflib(quad.object) for quad in quads]
        return map(_to_rdflib, self._properties(subject).get(name, ()))

    def triples(self, triple: Any) -> Any:
        return super().triples(triple) if isinstance(triple[1], Path) else self._matches(*triple)

    def _matches(self, subject: Any, predicate: Any, value: Any) -> Iterator[tuple[Any, ...]]:
        if isinstance(subject, URIRef | None) and isinstance(predicate, URIRef | None):
            for quad in self._quads(*map(_to_store, (subject, predicate, value)), DefaultGraph()):
                yield subject or to_rdf(quad.subject), _to_rdflib(quad.predicate), _to_rdflib(quad.object)

    def query(self, query_object: Any, *arguments: Any, **options: Any) -> Any:
        return super().query(_prepared(query_object), *arguments, **options)


@lru_cache(256)
def _prepared(query: str) -> Any:
    """A SPARQL constraint is asked once for each node, and parsing it costs more than answering it."""
    parsed = parseQuery(query)
    traverse(parsed[1], _refuse_requests)
    return translateQuery(parsed, initNs=PREFIXES)


def _refuse_requests(node: object) -> None:
    if isinstance(node, CompValue) and node.name in ("ServiceGraphPattern", "DatasetClause"):
        raise ValueError("SERVICE and FROM are not allowed: a check reads only the graph")
