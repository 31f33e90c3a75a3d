"""The bars of translation coverage and of trace coverage. Each part of one leads to what it counts."""

from collections import Counter
from typing import NamedTuple

from converter.graph.build import Build
from converter.graph.catalog import Catalog
from converter.graph.coverage import coverage
from converter.graph.tracing import Trace, Tracing
from converter.site.statuses import TEXT_STATUSES, TRACE_STATES, trace_state


class Segment(NamedTuple):
    status: str
    label: str
    requirements: int
    start: float  # percent of the bar
    width: float


class Bar(NamedTuple):
    name: str  # a language or a role; empty for all roles together
    percent: int
    segments: list[Segment]


def translation_bars(build: Build) -> list[Bar]:
    tally, bars = build.derived(Catalog).tally, []
    for each in sorted(coverage(build), key=lambda each: -each.translated):
        counts = {status: tally[each.language, status] for status in TEXT_STATUSES}
        bars.append(Bar(each.language, each.percent, _segments(counts, TEXT_STATUSES)))
    return bars


def all_traces(build: Build) -> list[Trace]:
    tracing = build.derived(Tracing)
    return list(tracing.all()) if tracing.is_used() else []


def trace_bars(build: Build) -> list[Bar]:
    traces, bars = build.derived(all_traces), []
    for role in ["", *sorted({role for trace in traces for role in trace.needs})] if traces else ():
        found = Counter(trace_state(trace, role) for trace in traces)
        counts = {state: found[state] for state in TRACE_STATES}
        bars.append(
            Bar(role, 100 * found["covered"] // sum(counts.values()), _segments(counts, TRACE_STATES))
        )
    return bars


def _segments(counts: dict[str, int], labels: dict[str, str]) -> list[Segment]:
    segments, start = [], 0.0
    for status, count in counts.items():
        if count:
            width = 100 * count / sum(counts.values())
            segments.append(Segment(status, labels[status], count, start, width))
            start += width
    return segments
