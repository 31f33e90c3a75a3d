"""Finding the things of a build, of any kind."""

from itertools import islice

from pyoxigraph import Literal, NamedNode

from converter.graph.build import Build
from converter.model.text import natural_order
from converter.model.vocabulary import DCTERMS, RDF, RQ


def members(build: Build, kind: str) -> list[str]:
    return sorted(build.column(f"SELECT ?unit {{ ?unit a <{kind}> }}"), key=natural_order)


def has_any(build: Build, kind: NamedNode) -> bool:
    return any(True for _ in build.store.quads_for_pattern(None, RDF.type, kind))


def count(build: Build, kind: NamedNode) -> int:
    return int(build.column(f"SELECT (COUNT(*) AS ?n) {{ ?unit a {kind} }}")[0])


def owner_of_path(build: Build, path: str) -> str | None:
    """None where several have it, as two repositories may."""
    owners = build.column(
        f"SELECT ?unit {{ ?file rq:path {Literal(path)} . ?unit rq:hasSource ?file }} LIMIT 2"
    )
    return owners[0] if len(owners) == 1 else None


def named(build: Build, name: Literal) -> str | None:
    """The one thing that has this ID or path."""
    quads = list(islice(build.store.quads_for_pattern(None, DCTERMS.identifier, name), 2))
    if not quads and any(True for _ in build.store.quads_for_pattern(None, RQ.path, name)):
        return owner_of_path(build, name.value)
    return getattr(quads[0].subject, "value", None) if len(quads) == 1 else None


def pages_by_key(build: Build) -> dict[str, str]:
    from converter.html.urls import page_key

    rows = build.select("SELECT ?address ?page { ?page rq:address ?address }")
    return {page_key(address): page for address, page in rows}


def iri_forms(build: Build) -> list[tuple[str, str]]:
    """The origins and fragments that IRI templates gave to requirements."""
    query = """SELECT DISTINCT ?origin ?fragment {
        ?unit a oslc_rm:Requirement
        BIND (STRBEFORE(STRAFTER(STR(?unit), "//"), "/") AS ?host)
        BIND (CONCAT(STRBEFORE(STR(?unit), "//"), "//", ?host) AS ?origin)
        BIND (STRAFTER(STR(?unit), "#") AS ?fragment) }"""
    return list(build.select(query))
