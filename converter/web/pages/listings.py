"""/documents, /pages and /records."""

from converter.web.messages import Request, Response
from converter.web.pages import catalog
from converter.web.pages.graph import Subject
from converter.web.pages.paging import page_of
from converter.web.pages.rendering import render, sections
from converter.web.served_build import ServedBuild


def show(build: ServedBuild, request: Request) -> Response:
    kind = build.derived(sections).get(request.path)
    page = page_of(build.derived(catalog.members, kind.value) if kind else [], request)
    subjects = [Subject(build.store, iri) for iri in page.entries]
    return render("listing.html", build, request, section=request.path, page=page, subjects=subjects)
