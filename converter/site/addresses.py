"""From an IRI to the address of its page on this server, and back."""

from collections.abc import Iterator
from urllib.parse import quote, unquote, urlencode, urlsplit

from converter.graph.build import Build
from converter.graph.lookups import iri_forms, is_property
from converter.graph.subjects import Subject
from converter.model.iris import escape
from converter.model.vocabulary import PREFIXES
from converter.site.paths import RESERVED
from converter.site.visit import COMPARE, LANGUAGE, Visit

_USUAL_FRAGMENTS = ("", "#this")


def view_address(visit: Visit, path: str, /, anchor: str = "", **parameters: object) -> str:
    """A link to one of our paths. It keeps the reader's languages, and drops empty parameters."""
    lasting = {LANGUAGE: visit.language, COMPARE: ",".join(visit.compared)}
    given = {name: value for name, value in (lasting | parameters).items() if value}
    query = f"?{urlencode(given, quote_via=quote, safe=':/,')}" if given else ""
    return visit.root + path + query + (f"#{quote(anchor)}" if anchor else "")


def page_address(build: Build, visit: Visit, iri: str, anchor: str = "", **parameters: object) -> str:
    """Where a subject of the graph is shown."""
    path = iri.removeprefix(build.base_iri)
    stem = path.partition("#")[0]
    at_its_iri = path != iri and build.base_iri.endswith("/") and path[len(stem) :] in _USUAL_FRAGMENTS
    if at_its_iri and stem not in RESERVED and "?" not in stem and not stem.startswith("/"):
        return view_address(visit, stem, anchor, **parameters)
    return view_address(visit, "resource", anchor, iri=iri, **parameters)


def link_address(build: Build, visit: Visit, iri: str) -> str | None:
    """Where any IRI leads: to its page, its explanation or the web. None for the likes of `javascript:`."""
    if build.has_subject(iri):
        return page_address(build, visit, iri)
    if iri.startswith(PREFIXES["rq"]):
        return view_address(visit, "vocab", iri.removeprefix(PREFIXES["rq"]))
    if iri.startswith((PREFIXES["fm"], build.base_iri)) and is_property(build, iri):
        return view_address(visit, "resource", iri=iri)
    return iri if iri.startswith(("http://", "https://")) else None


def requested_subject(build: Build, visit: Visit) -> Subject | None:
    iri = next((iri for iri in candidate_iris(build, visit) if build.has_subject(iri)), None)
    return build.subject(iri) if iri else None


def with_prefix_as_path(build: Build, visit: Visit) -> Visit:
    """A proxy may have taken its prefix off already, and what looks like it be a source of that name."""
    if visit.mount == "/" or visit.path in RESERVED or requested_subject(build, visit):
        return visit
    whole = visit._replace(path=visit.mount[1:] + visit.path, mount="/")
    return whole if requested_subject(build, whole) else visit


def candidate_iris(build: Build, visit: Visit) -> Iterator[str]:
    """A request tells neither the IRI's fragment nor, behind a proxy, its host or its whole path."""
    if visit.path == "resource":
        yield visit.parameters().get("iri", "")
        return
    # Clients differ in which characters they percent-encode.
    plain = unquote(visit.path, errors="surrogateescape")
    paths = list(dict.fromkeys([visit.path, escape(plain, keep="/"), plain]))
    if visit.query_string:
        paths = [f"{path}?{visit.query_string.decode('latin-1')}" for path in paths] + paths
    # The usual forms first: finding the others takes a pass over all requirements and records.
    yield from (build.base_iri + path + fragment for path in paths for fragment in _USUAL_FRAGMENTS)
    for origin, fragment in build.derived(_template_forms):
        for start in (build.base_iri, origin + visit.mount):
            yield from (start + path + fragment for path in paths)


def _template_forms(build: Build) -> set[tuple[str, str]]:
    base = urlsplit(build.base_iri)
    forms = {*iri_forms(build), (f"{base.scheme}://{base.netloc}", "")}
    return {(origin, f"#{fragment}" if fragment else "") for origin, fragment in forms}
