"""/vocab: the product's own terms, as a page or as RDF."""

from functools import cache

from pyoxigraph import NamedNode, Store

from converter.graph.subjects import Subject
from converter.model.vocabulary import PREFIXES, RDF, term, vocabulary_files
from converter.server.messages import Request, Response
from converter.server.serializing import serialize_result
from converter.server.served_build import ServedBuild
from converter.site.rendering import render
from converter.site.resource import requested_format

_GROUPS = {term("rdfs:Class"): "Classes", term("rdf:Property"): "Properties"}


def show(build: ServedBuild, request: Request) -> Response:
    store = _vocabulary()
    content_type, ending = requested_format(request)
    if ending != "html":
        return Response(200, content_type, serialize_result((quad.triple for quad in store), ending))
    groups: dict[str, list[Subject]] = {"Classes": [], "Properties": [], "Values": []}
    for quad in sorted(store.quads_for_pattern(None, RDF.type, None), key=lambda quad: str(quad.subject)):
        if isinstance(quad.subject, NamedNode) and isinstance(quad.object, NamedNode):
            groups[_GROUPS.get(quad.object, "Values")].append(Subject(store, quad.subject.value))
    label, comment = term("rdfs:label"), term("rdfs:comment")
    return render(
        "vocabulary.html", build, request, groups=groups, prefixes=PREFIXES, label=label, comment=comment
    )


@cache
def _vocabulary() -> Store:
    store = Store()
    for file in vocabulary_files():
        store.load(path=file)
    return store
