"""/documents and /pages, each source by itself."""

from converter.graph.build import Build
from converter.graph.records import by_source
from converter.site.paging import slice_of
from converter.site.rendering import render, sections
from converter.site.visit import View, Visit


def show(build: Build, visit: Visit) -> View:
    kind, source = build.derived(sections).get(visit.path), visit.parameters().get("source", "")
    sources = build.derived(by_source, kind.value) if kind else {}
    page = slice_of([iri for name, iris in sources.items() if source in ("", name) for iri in iris], visit)
    subjects = [build.subject(iri) for iri in page.entries]
    return render(
        "listing.html",
        build,
        visit,
        section=visit.path,
        page=page,
        subjects=subjects,
        sources=sources,
        source=source,
    )
