"""The start page: the last build, translation coverage and open findings."""

from typing import NamedTuple

from converter.graph.coverage import Coverage, coverage
from converter.graph.subjects import select
from converter.graph.translations import STATUS_LABELS
from converter.server.health import FAILURES_SHOWN, age_seconds, outcome
from converter.server.messages import Request, Response
from converter.server.served_build import ServedBuild
from converter.site.findings import open_findings, tally
from converter.site.rendering import render, sections
from converter.store.last_run import load_last_run


class Segment(NamedTuple):
    status: str
    label: str
    files: int
    start: float  # percent of the bar
    width: float


def show(build: ServedBuild, request: Request) -> Response:
    report = load_last_run(build.directory)
    return render(
        "overview.html",
        build,
        request,
        report=report,
        outcome=outcome(report),
        failures=report.failures()[:FAILURES_SHOWN] if report else [],
        age=age_seconds(report.started) if report else 0,
        counts=build.derived(_counts),
        bars=build.derived(_bars),
        kinds=tally(build.derived(open_findings)),
    )


def _counts(build: ServedBuild) -> dict[str, int]:
    return {
        path: int(next(select(build.store, f"SELECT (COUNT(*) AS ?n) {{ ?unit a {kind} }}"))[0].value)
        for path, kind in build.derived(sections).items()
    }


def _bars(build: ServedBuild) -> list[tuple[Coverage, list[Segment]]]:
    languages = sorted(coverage(build.store), key=lambda language: -language.translated)
    return [(language, _segments(language)) for language in languages]


def _segments(language: Coverage) -> list[Segment]:
    counts = {status: getattr(language, status) for status in STATUS_LABELS}
    counts = {"": language.requirements - sum(counts.values()), **counts}
    segments, start = [], 0.0
    for status, count in counts.items():
        if count > 0:
            width = 100 * count / language.requirements
            segments.append(Segment(status, STATUS_LABELS.get(status, "Present"), count, start, width))
            start += width
    return segments
