"""What `check` says about tags, needs, revisions and test results."""

from collections.abc import Iterator

from converter.graph.build import Build
from converter.graph.subjects import language_order
from converter.graph.tags import TagIndex, file_of, without_scope
from converter.graph.tracing import Trace, Tracing, artifact_type
from converter.model.findings import Finding, in_source
from converter.model.settings.check import DEFAULT_SEVERITY
from converter.model.vocabulary import RQ, term

_SCOPES_NAMED = 5
_STATUS = term("fm:status")


def trace_findings(build: Build) -> Iterator[Finding]:
    tracing = build.derived(Tracing)
    if not tracing.is_used():
        return
    duplicates = _duplicates(build)
    for tag in tracing.columns.whole(RQ.requirementId):
        if problem := _tag_problem(tracing.index, tag, duplicates):
            place = tracing.index.as_tag(tag)
            yield _finding(*problem, place.path, place.line, place.source)
    for trace in tracing.all():
        for test in trace.tests:
            if test.outcome == "failed":
                message = f"a test of {trace.id} failed: {test.name}"
                yield _finding("failed-test", message, test.path, test.line, trace.source)
        if trace.lacks and tracing.columns.value(trace.iri, _STATUS).casefold() != "rejected":
            message = f"{trace.id} lacks {', '.join(trace.lacks)}"
            yield _finding("uncovered", message, *_place_of(tracing, trace), trace.source)
        if artifact_type(trace.id):
            yield from _outdated_links(tracing, trace)


def _finding(code: str, message: str, path: str, line: int, source: str | None) -> Finding:
    return Finding(code, DEFAULT_SEVERITY[code] or "error", path, line, in_source(message, source))


def _duplicates(build: Build) -> set[str]:
    """The IDs, without their scopes, that the last build refused as defined twice."""
    last = build.last_build()
    findings = last.report.findings if last else []
    return {without_scope(each.message.partition(" ")[0]) for each in findings if each.code == "duplicate"}


def _tag_problem(index: TagIndex, tag: str, duplicates: set[str]) -> tuple[str, str] | None:
    """The finding's code and message."""
    targets, scope = index.targets(tag), index.columns.value(tag, RQ.scope)
    name = (f"{scope}/" if scope else "") + index.columns.value(tag, RQ.requirementId)
    if not targets and without_scope(name) in duplicates:
        return "unknown-requirement", f"{name} is defined twice, so the build has left it out"
    if not targets:
        return "unknown-requirement", f"there is no requirement {name}"
    if len(targets) > 1:
        fitting = sorted(in_source(each.identifier, each.source) for each in targets)
        more = f" and {len(fitting) - _SCOPES_NAMED} more" if len(fitting) > _SCOPES_NAMED else ""
        return "ambiguous-tag", f"{name} is ambiguous: it fits {', '.join(fitting[:_SCOPES_NAMED])}{more}"
    return _other_revision(index, tag, targets[0].iri)


def _other_revision(index: TagIndex, naming: str, item: str) -> tuple[str, str] | None:
    if not (index.is_outdated(naming, item) and (target := index.item(item))):
        return None
    named, name = index.columns.value(naming, RQ.revision), target.identifier
    return "outdated-tag", f"this names revision {named} of {name}, which is at {index.revision_of(item)}"


def _outdated_links(tracing: Tracing, child: Trace) -> Iterator[Finding]:
    value = tracing.columns.value
    for file, reference in tracing.references(child.iri):
        if problem := _other_revision(tracing.index, reference, value(reference, RQ.target)):
            yield _finding(*problem, value(file, RQ.path), int(value(reference, RQ.line)), child.source)


def _place_of(tracing: Tracing, trace: Trace) -> tuple[str, int]:
    value, files = tracing.columns.value, tracing.columns.values(trace.iri, RQ.hasSource)
    # A tag that is an item has no source file.
    place = min(files, key=lambda file: language_order(value(file, RQ.language)), default=trace.iri)
    path = value(place, RQ.path) or value(file_of(trace.iri), RQ.path) or trace.id
    return path, int(value(place, RQ.line) or 1)
