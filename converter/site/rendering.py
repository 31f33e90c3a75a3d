"""Filling the templates."""

from functools import partial
from http import HTTPStatus
from typing import Any
from urllib.parse import parse_qsl, urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from pyoxigraph import Literal, NamedNode

from converter.graph.build import Build
from converter.graph.catalog import Catalog
from converter.graph.lookups import has_any
from converter.graph.places import source_of
from converter.graph.tracing import Tracing
from converter.model.vocabulary import DCTERMS, OSLC_RM, RQ, SCHEMA, prefixed
from converter.site.addresses import link_address, page_address, view_address
from converter.site.languages import written_in
from converter.site.lines import host_address, place_address
from converter.site.visit import HttpError, View, Visit

_SECTIONS = {
    "requirements": OSLC_RM.Requirement,
    "documents": RQ.Document,
    "pages": SCHEMA.WebPage,
    "records": RQ.Record,
}


def render(template: str, build: Build, visit: Visit, *, status: int = 200, **values: object) -> View:
    return _fill(
        template,
        visit,
        status,
        sections=build.derived(sections),
        page_address=partial(page_address, build, visit),
        link_address=partial(link_address, build, visit),
        place_address=partial(place_address, build, visit),
        title_of=lambda subject: subject.title_in(visit.language),
        source_of=source_of,
        has_sources=len(build.requirement_settings()) > 1,
        views=build.derived(_views),
        short=lambda iri: prefixed(iri) or iri.removeprefix(build.base_iri) or iri,
        **values,
    )


def error_page(visit: Visit, error: HttpError) -> View:
    reason = HTTPStatus(error.status).phrase
    # The parameters may be what is wrong.
    return _fill(
        "error.html",
        visit._replace(query_string=b""),
        error.status,
        sections={},
        views=[],
        reason=reason,
        message=str(error),
    )


def sections(build: Build) -> dict[str, NamedNode]:
    """The kinds of thing that this graph holds, by the path of their list."""
    return {path: kind for path, kind in _SECTIONS.items() if has_any(build, kind)}


def _views(build: Build) -> list[str]:
    """The paths of the pages that only some graphs have a use for."""
    is_used = {
        "translate": len(build.derived(Catalog).languages) > 1,
        "trace": build.derived(Tracing).is_used(),
    }
    return [path for path in is_used if is_used[path]]


def _form_target(address: str) -> tuple[str, list[tuple[str, str]]]:
    """A form drops the parameters of its action, so they become hidden fields."""
    path, _, query = address.partition("?")
    return path, parse_qsl(query)


def _fill(template: str, visit: Visit, status: int, **values: object) -> View:
    def this_page_with(**changes: object) -> str:
        parameters = {**visit.parameters(), **changes}
        return "?" + urlencode({name: value for name, value in parameters.items() if value})

    html = _TEMPLATES.get_template(template).render(
        root=visit.root,
        static=visit.static,
        reader=visit.language,
        view_address=partial(view_address, visit),
        this_page_with=this_page_with,
        **values,
    )
    return View(html, status)


def _ago(seconds: int) -> str:
    for unit, length in (("day", 86_400), ("hour", 3_600), ("minute", 60)):
        if seconds >= length:
            return f"{_counted(seconds // length, unit)} ago"
    return "just now"


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("converter.site"),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    filters: dict[str, Any] = {"ago": _ago, "counted": _counted, "number": "{:,}".format}
    tests: dict[str, Any] = {
        "iri": lambda term: isinstance(term, NamedNode),
        "literal": lambda term: isinstance(term, Literal),
    }
    environment.filters.update(filters)
    environment.tests.update(tests)
    environment.globals.update(zip=zip, RQ=RQ, DCTERMS=DCTERMS, SCHEMA=SCHEMA)
    environment.globals.update(written_in=written_in, host_address=host_address, form_target=_form_target)
    return environment


_TEMPLATES = _environment()
