"""Filling the templates."""

from functools import partial
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from pyoxigraph import Literal, NamedNode

from converter.graph.build import Build
from converter.graph.lookups import has_any
from converter.model.vocabulary import DCTERMS, OSLC_RM, RQ, SCHEMA, prefixed
from converter.site.addresses import link_address, page_address, view_address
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
        short=lambda iri: prefixed(iri) or iri.removeprefix(build.base_iri) or iri,
        **values,
    )


def error_page(visit: Visit, error: HttpError) -> View:
    reason = HTTPStatus(error.status).phrase
    return _fill("error.html", visit, error.status, sections={}, reason=reason, message=str(error))


def sections(build: Build) -> dict[str, NamedNode]:
    """The kinds of thing that this graph holds, by the path of their list."""
    return {path: kind for path, kind in _SECTIONS.items() if has_any(build, kind)}


def _fill(template: str, visit: Visit, status: int, **values: object) -> View:
    def this_page_with(**changes: object) -> str:
        parameters = {**visit.parameters(), **changes}
        return "?" + urlencode({name: value for name, value in parameters.items() if value})

    html = _TEMPLATES.get_template(template).render(
        root=visit.root,
        static=visit.static,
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
    return environment


_TEMPLATES = _environment()
