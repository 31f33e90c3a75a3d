"""/documents, /pages and /records."""

from converter.graph import requirements as catalog
from converter.graph.subjects import Subject
from converter.server.messages import Request, Response
from converter.server.served_build import ServedBuild
from converter.site.paging import slice_of
from converter.site.rendering import render, sections


def show(build: ServedBuild, request: Request) -> Response:
    kind = build.derived(sections).get(request.path)
    page = slice_of(build.derived(catalog.members, kind.value) if kind else [], request)
    subjects = [Subject(build.store, iri) for iri in page.entries]
    return render("listing.html", build, request, section=request.path, page=page, subjects=subjects)
