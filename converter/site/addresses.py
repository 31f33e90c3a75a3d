"""From an IRI to the address of its page on this server, and back."""

from collections.abc import Iterator
from urllib.parse import quote, unquote, urlencode, urlsplit

from pyoxigraph import NamedNode

from converter.graph.subjects import Subject, select
from converter.model.iris import escape
from converter.model.vocabulary import PREFIXES
from converter.server.messages import Request
from converter.server.paths import RESERVED
from converter.server.served_build import ServedBuild

_USUAL_FRAGMENTS = ("", "#this")


def page_address(build: ServedBuild, request: Request, iri: str) -> str:
    """Where a subject of the graph is shown."""
    path = iri.removeprefix(build.base_iri)
    stem = path.partition("#")[0]
    at_its_iri = path != iri and build.base_iri.endswith("/") and path[len(stem) :] in _USUAL_FRAGMENTS
    if at_its_iri and stem not in RESERVED and "?" not in stem and not stem.startswith("/"):
        return request.root + stem
    return f"{request.root}resource?{urlencode({'iri': iri}, quote_via=quote, safe=':/')}"


def link_address(build: ServedBuild, request: Request, iri: str) -> str | None:
    """Where any IRI leads: to its page, its explanation or the web. None for the likes of `javascript:`."""
    if is_subject(build, iri):
        return page_address(build, request, iri)
    if iri.startswith(PREFIXES["rq"]):
        return f"{request.root}vocab#{iri.removeprefix(PREFIXES['rq'])}"
    return iri if iri.startswith(("http://", "https://")) else None


def is_subject(build: ServedBuild, iri: str) -> bool:
    try:
        return any(True for _ in build.store.quads_for_pattern(NamedNode(iri), None, None))
    except ValueError:
        return False


def requested_subject(build: ServedBuild, request: Request) -> Subject | None:
    iri = next((iri for iri in _candidates(build, request) if is_subject(build, iri)), None)
    return Subject(build.store, iri) if iri else None


def _candidates(build: ServedBuild, request: Request) -> Iterator[str]:
    """A request tells neither the IRI's fragment nor, behind a proxy, its host or its whole path."""
    if request.path == "resource":
        yield request.parameters().get("iri", "")
        return
    # Clients differ in which characters they percent-encode.
    plain = unquote(request.path, errors="surrogateescape")
    paths = list(dict.fromkeys([request.path, escape(plain, keep="/"), plain]))
    if request.query_string:
        paths = [f"{path}?{request.query_string.decode('latin-1')}" for path in paths] + paths
    # The usual forms first: finding the others takes a pass over all requirements.
    yield from (build.base_iri + path + fragment for path in paths for fragment in _USUAL_FRAGMENTS)
    for origin, fragment in build.derived(_template_forms):
        for start in (build.base_iri, origin + request.mount):
            yield from (start + path + fragment for path in paths)


def _template_forms(build: ServedBuild) -> set[tuple[str, str]]:
    """The origins and fragments that IRI templates gave to requirements."""
    query = """SELECT DISTINCT ?origin ?fragment {
        ?unit a oslc_rm:Requirement
        BIND (STRBEFORE(STRAFTER(STR(?unit), "//"), "/") AS ?host)
        BIND (CONCAT(STRBEFORE(STR(?unit), "//"), "//", ?host) AS ?origin)
        BIND (STRAFTER(STR(?unit), "#") AS ?fragment) }"""
    base = urlsplit(build.base_iri)
    forms = {(origin.value, fragment.value) for origin, fragment in select(build.store, query)}
    forms.add((f"{base.scheme}://{base.netloc}", ""))
    return {(origin, f"#{fragment}" if fragment else "") for origin, fragment in forms}
