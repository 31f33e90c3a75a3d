"""/vocab: the product's own terms, as a page or as RDF."""

from collections.abc import Iterator
from functools import cache

from pyoxigraph import NamedNode, Store, Triple

from converter.graph.build import Build
from converter.graph.subjects import Subject
from converter.model.vocabulary import PREFIXES, RDF, term, vocabulary_files
from converter.site.rendering import render
from converter.site.visit import View, Visit

_GROUPS = {term("rdfs:Class"): "Classes", term("rdf:Property"): "Properties"}


def triples(build: Build, visit: Visit) -> Iterator[Triple]:
    return (quad.triple for quad in vocabulary_store())


def show(build: Build, visit: Visit) -> View:
    store = vocabulary_store()
    groups: dict[str, list[Subject]] = {"Classes": [], "Properties": [], "Values": []}
    for quad in sorted(store.quads_for_pattern(None, RDF.type, None), key=lambda quad: str(quad.subject)):
        if isinstance(quad.subject, NamedNode) and isinstance(quad.object, NamedNode):
            groups[_GROUPS.get(quad.object, "Values")].append(Subject(store, quad.subject.value))
    label, comment = term("rdfs:label"), term("rdfs:comment")
    return render(
        "vocabulary.html", build, visit, groups=groups, prefixes=PREFIXES, label=label, comment=comment
    )


@cache
def vocabulary_store() -> Store:
    store = Store()
    for file in vocabulary_files():
        store.load(path=file)
    return store
