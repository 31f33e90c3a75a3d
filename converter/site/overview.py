"""The start page: the last build, translation coverage and open findings."""

from typing import NamedTuple

from converter.graph.build import Build
from converter.graph.coverage import Coverage, coverage
from converter.graph.last_build import FAILURES_SHOWN, age_seconds, last_build
from converter.graph.lookups import count
from converter.graph.requirements import STATUS_LABELS
from converter.site.findings import open_findings, tally
from converter.site.rendering import render, sections
from converter.site.visit import View, Visit


class Segment(NamedTuple):
    status: str
    label: str
    files: int
    start: float  # percent of the bar
    width: float


def show(build: Build, visit: Visit) -> View:
    report, outcome = last_build(build.directory) or (None, "unknown")
    return render(
        "overview.html",
        build,
        visit,
        report=report,
        outcome=outcome,
        failures=report.failures()[:FAILURES_SHOWN] if report else [],
        age=age_seconds(report.started) if report else 0,
        counts=build.derived(_counts),
        bars=build.derived(_bars),
        kinds=tally(build.derived(open_findings)),
    )


def _counts(build: Build) -> dict[str, int]:
    return {path: count(build, kind) for path, kind in build.derived(sections).items()}


def _bars(build: Build) -> list[tuple[Coverage, list[Segment]]]:
    languages = sorted(coverage(build), key=lambda language: -language.translated)
    return [(language, _segments(language)) for language in languages]


def _segments(language: Coverage) -> list[Segment]:
    counts = {status: getattr(language, status) for status in STATUS_LABELS}
    counts = {"": language.requirements - sum(counts.values()), **counts}
    segments, start = [], 0.0
    for status, files in counts.items():
        if files > 0:
            width = 100 * files / language.requirements
            segments.append(Segment(status, STATUS_LABELS.get(status, "Present"), files, start, width))
            start += width
    return segments
