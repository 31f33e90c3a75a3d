"""Whatever the graph has at an IRI: as a page for people, or as RDF for programs."""

from collections.abc import Iterator

from pyoxigraph import Triple

from converter.graph.build import Build
from converter.graph.subjects import Subject
from converter.model.vocabulary import OSLC_RM, RQ, SCHEMA
from converter.site import terms
from converter.site.addresses import requested_subject
from converter.site.code_file import show_code_file
from converter.site.html_page import show_web_page
from converter.site.rendering import render
from converter.site.units import show_document, show_requirement
from converter.site.visit import HttpError, View, Visit

_PAGE_OF_KIND = {
    OSLC_RM.Requirement: show_requirement,
    RQ.Part: show_requirement,
    RQ.Document: show_document,
    RQ.CodeFile: show_code_file,
    SCHEMA.WebPage: show_web_page,
}


def triples(build: Build, visit: Visit) -> Iterator[Triple]:
    subject = requested_subject(build, visit)
    return subject.unit_triples() if subject else terms.triples(_terms_at(build, visit))


def show(build: Build, visit: Visit) -> View:
    if not (subject := requested_subject(build, visit)):
        return terms.show(build, visit, _terms_at(build, visit))
    page = next((page for kind, page in _PAGE_OF_KIND.items() if subject.is_a(kind)), _show_properties)
    return page(build, visit, subject)


def _terms_at(build: Build, visit: Visit) -> list[Subject]:
    if not (found := terms.requested_terms(build, visit)):
        raise HttpError(404, "The graph has nothing at this address.")
    return found


def _show_properties(build: Build, visit: Visit, subject: Subject) -> View:
    section = "records" if subject.is_a(RQ.Record) else None
    return render("properties.html", build, visit, subject=subject, section=section)
