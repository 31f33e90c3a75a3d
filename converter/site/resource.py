"""Whatever the graph has at an IRI: as a page for people, or as RDF for programs."""

from converter.graph.subjects import Subject
from converter.model.vocabulary import OSLC_RM, RQ, SCHEMA
from converter.server.messages import HttpError, Request, Response
from converter.server.negotiation import PAGE_OFFERS, by_ending, negotiate
from converter.server.serializing import serialize_result
from converter.server.served_build import ServedBuild
from converter.site.addresses import requested_subject
from converter.site.html_page import show_web_page
from converter.site.rendering import render
from converter.site.units import show_document, show_requirement

_PAGE_OF_KIND = {
    OSLC_RM.Requirement: show_requirement,
    RQ.Part: show_requirement,
    RQ.Document: show_document,
    SCHEMA.WebPage: show_web_page,
}


def show(build: ServedBuild, request: Request) -> Response:
    subject = requested_subject(build, request)
    if subject is None:
        raise HttpError(404, "The graph has nothing at this address.")
    content_type, ending = requested_format(request)
    if ending != "html":
        return Response(200, content_type, serialize_result(subject.unit_triples(), ending))
    page = next((page for kind, page in _PAGE_OF_KIND.items() if subject.is_a(kind)), _show_properties)
    return page(build, request, subject)


def requested_format(request: Request) -> tuple[str, str]:
    if ending := request.parameters().get("format"):
        return by_ending(ending, PAGE_OFFERS)
    return negotiate(request.headers.get("accept", ""), PAGE_OFFERS)


def _show_properties(build: ServedBuild, request: Request, subject: Subject) -> Response:
    section = "records" if subject.is_a(RQ.Record) else None
    return render("properties.html", build, request, subject=subject, section=section)
