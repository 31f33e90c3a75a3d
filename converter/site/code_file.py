"""The page of a file of code: its tags, and the requirements that they name."""

from converter.graph.build import Build
from converter.graph.subjects import Subject
from converter.graph.tracing import Tracing
from converter.model.vocabulary import RQ
from converter.site.rendering import render
from converter.site.visit import View, Visit


def show_code_file(build: Build, visit: Visit, subject: Subject) -> View:
    index = build.derived(Tracing).index
    tags = sorted(subject.linked(RQ.hasTag), key=lambda tag: (int(tag.value(RQ.line)), tag.iri))
    rows = [(tag, [build.subject(each.iri) for each in index.targets(tag.iri)]) for tag in tags]
    return render("code_file.html", build, visit, subject=subject, rows=rows)
