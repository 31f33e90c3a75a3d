"""What `check` says about tags, needs, links to parents and test results."""

from collections.abc import Iterator

from converter.graph.build import Build
from converter.graph.subjects import Subject
from converter.graph.tracing import Tracing, is_outdated, revision_of
from converter.model.findings import Finding, in_source
from converter.model.settings.check import DEFAULT_SEVERITY
from converter.model.vocabulary import RQ, term

_SCOPES_NAMED = 5


def trace_findings(build: Build) -> Iterator[Finding]:
    tracing = build.derived(Tracing)
    if tracing.is_used():
        yield from _tag_findings(tracing)
        yield from _requirement_findings(tracing)


def _finding(code: str, path: str, line: int, message: str, source: str | None) -> Finding:
    return Finding(code, DEFAULT_SEVERITY[code] or "error", path, line, in_source(message, source))


def _tag_findings(tracing: Tracing) -> Iterator[Finding]:
    for iri in tracing.build.column("SELECT ?tag { ?tag a rq:Tag }"):
        tag = Subject(tracing.store, iri)
        targets, scope = tracing.index.targets(tag), tag.value(RQ.scope)
        name = (f"{scope}/" if scope else "") + tag.value(RQ.requirementId)
        if not targets:
            code, message = "unknown-requirement", f"there is no requirement {name}"
        elif len(targets) > 1:
            fitting = sorted(in_source(each.identifier, each.source) for each in targets)
            more = f" and {len(fitting) - _SCOPES_NAMED} more" if len(fitting) > _SCOPES_NAMED else ""
            code, message = (
                "ambiguous-tag",
                f"{name} is ambiguous: it fits {', '.join(fitting[:_SCOPES_NAMED])}{more}",
            )
        elif tag.value(RQ.revision) and is_outdated(tag, item := Subject(tracing.store, targets[0].iri)):
            code = "outdated-tag"
            message = (
                f"this names revision {tag.value(RQ.revision)} of {name}, which is at {revision_of(item)}"
            )
        else:
            continue
        place = tracing.index.as_tag(tag)
        yield _finding(code, place.path, place.line, message, place.source)


def _requirement_findings(tracing: Tracing) -> Iterator[Finding]:
    for trace in tracing.all():
        for test in trace.tests:
            if test.outcome == "failed":
                message = f"a test of {trace.id} failed: {test.name}"
                yield _finding("failed-test", test.path, test.line, message, trace.source)
        if trace.lacks:
            item = Subject(tracing.store, trace.iri)
            if item.value(term("fm:status")).casefold() != "rejected":
                place = item if item.is_a(RQ.Tag) else item.sources()[0]
                path = place.value(RQ.path) or tracing.index.file_of(place).value(RQ.path)
                message = f"{trace.id} lacks {', '.join(trace.lacks)}"
                yield _finding("uncovered", path, int(place.value(RQ.line) or 1), message, trace.source)
