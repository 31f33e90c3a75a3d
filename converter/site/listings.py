"""/documents, /pages and /records."""

from converter.graph.build import Build
from converter.graph.lookups import members
from converter.site.paging import slice_of
from converter.site.rendering import render, sections
from converter.site.visit import View, Visit


def show(build: Build, visit: Visit) -> View:
    kind = build.derived(sections).get(visit.path)
    page = slice_of(build.derived(members, kind.value) if kind else [], visit)
    subjects = [build.subject(iri) for iri in page.entries]
    return render("listing.html", build, visit, section=visit.path, page=page, subjects=subjects)
