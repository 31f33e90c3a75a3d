"""Finding the things of a build, of any kind."""

from pyoxigraph import Literal, NamedNode

from converter.graph.build import Build
from converter.model.text import natural_order
from converter.model.vocabulary import DCTERMS, RDF


def members(build: Build, kind: str) -> list[str]:
    return sorted(build.column(f"SELECT ?unit {{ ?unit a <{kind}> }}"), key=natural_order)


def has_any(build: Build, kind: NamedNode) -> bool:
    return any(True for _ in build.store.quads_for_pattern(None, RDF.type, kind))


def count(build: Build, kind: NamedNode) -> int:
    return int(build.column(f"SELECT (COUNT(*) AS ?n) {{ ?unit a {kind} }}")[0])


def has_id(build: Build, identifier: str) -> bool:
    return any(True for _ in build.store.quads_for_pattern(None, DCTERMS.identifier, Literal(identifier)))


def is_property(build: Build, iri: str) -> bool:
    try:
        return any(True for _ in build.store.quads_for_pattern(None, NamedNode(iri), None))
    except ValueError:
        return False


def iri_forms(build: Build) -> list[tuple[str, str]]:
    """The origins and fragments that IRI templates gave to requirements and records."""
    query = """SELECT DISTINCT ?origin ?fragment {
        { ?unit a oslc_rm:Requirement } UNION { ?unit a rq:Record }
        BIND (STRBEFORE(STRAFTER(STR(?unit), "//"), "/") AS ?host)
        BIND (CONCAT(STRBEFORE(STR(?unit), "//"), "//", ?host) AS ?origin)
        BIND (STRAFTER(STR(?unit), "#") AS ?fragment) }"""
    return list(build.select(query))
