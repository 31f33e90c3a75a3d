"""The page of a property or class: ours, a key of front matter, or a record's field."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from pyoxigraph import NamedNode, Triple

from converter.graph.build import Build
from converter.graph.lookups import is_property
from converter.graph.records import local_name, properties_of
from converter.graph.subjects import Subject
from converter.model.iris import url_node
from converter.model.vocabulary import PREFIXES, RDF, RQ, SCHEMA, term
from converter.site.addresses import candidate_iris
from converter.site.rendering import render
from converter.site.visit import View, Visit
from converter.site.vocabulary import vocabulary_store

_EXAMPLES = 20


def requested_terms(build: Build, visit: Visit) -> list[Subject]:
    """One, or all whose IRIs differ only in the fragment, which a request does not tell."""
    wanted = set(map(_expanded, candidate_iris(build, visit)))
    found = [iri for iri in sorted(wanted) if _is_term(build, iri)]
    if not found:
        kinds = (RQ.Record.value, SCHEMA.WebPage.value)
        own = chain.from_iterable(build.derived(properties_of, kind) for kind in kinds)
        found = sorted({iri for iri in own if iri.partition("#")[0] in wanted})
    return [Subject(vocabulary_store(), iri) for iri in found]


def triples(terms: list[Subject]) -> Iterator[Triple]:
    for each in terms:
        yield from each.unit_triples() if each else [Triple(each.node, RDF.type, term("rdf:Property"))]


def show(build: Build, visit: Visit, terms: list[Subject]) -> View:
    rows = [(each, local_name(each.iri), _examples(build, each.node)) for each in terms]
    return render("terms.html", build, visit, rows=rows, comment=term("rdfs:comment"), most=_EXAMPLES)


def _expanded(name: str) -> str:
    prefix, _, local = name.partition(":")
    return PREFIXES[prefix] + local if prefix in PREFIXES else name


def _is_term(build: Build, iri: str) -> bool:
    is_ours = (
        iri.startswith(PREFIXES["rq"]) and (node := url_node(iri)) and Subject(vocabulary_store(), node.value)
    )
    return bool(is_ours) or is_property(build, iri)


def _examples(build: Build, predicate: NamedNode) -> list[tuple[Subject, Any]]:
    """Of the things with an ID that have the property: each with its value."""
    query = f"""SELECT ?subject ?value {{ ?subject {predicate} ?value ; dcterms:identifier ?id }}
        ORDER BY ?id ?subject ?value LIMIT {_EXAMPLES}"""
    rows: Any = build.store.query(query, prefixes=PREFIXES)
    return [(build.subject(subject.value), value) for subject, value in rows]
