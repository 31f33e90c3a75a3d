"""The start page: the last build, translation and trace coverage, and open findings."""

from converter.graph.build import Build
from converter.graph.catalog import Catalog
from converter.graph.last_build import FAILURES_SHOWN, age_seconds
from converter.graph.lookups import count
from converter.site.charts import trace_bars, translation_bars
from converter.site.findings import open_findings, tally
from converter.site.paths import WHOLE_OVERVIEW
from converter.site.rendering import render, sections
from converter.site.visit import View, Visit

# Findings and traces take a pass over the graph. With more requirements, the page does not wait for that.
_MOST_AT_ONCE = 2_000


def show(build: Build, visit: Visit) -> View:
    report, outcome = build.last_build() or (None, "unknown")
    counts = build.derived(_counts)
    is_counted = (
        visit.path == WHOLE_OVERVIEW or visit.static or counts.get("requirements", 0) <= _MOST_AT_ONCE
    )
    return render(
        "overview.html",
        build,
        visit,
        report=report,
        outcome=outcome,
        failures=report.failures()[:FAILURES_SHOWN] if report else [],
        age=age_seconds(report.started) if report else 0,
        counts=counts,
        translation_bars=build.derived(translation_bars),
        trace_bars=build.derived(trace_bars) if is_counted else [],
        kinds=tally(open_findings(build)) if is_counted else None,
    )


def _counts(build: Build) -> dict[str, int]:
    return {
        path: len(build.derived(Catalog).iris) if path == "requirements" else count(build, kind)
        for path, kind in build.derived(sections).items()
    }
