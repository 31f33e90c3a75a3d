"""/trace: the matrix of what each requirement has and lacks."""

from converter.graph.build import Build
from converter.site.charts import all_traces, trace_bars
from converter.site.paging import slice_of
from converter.site.rendering import render
from converter.site.statuses import TRACE_STATES, trace_badges, trace_state
from converter.site.visit import HttpError, View, Visit


def show(build: Build, visit: Visit) -> View:
    state, role = (visit.parameters().get(name, "") for name in ("state", "role"))
    if state and state not in TRACE_STATES:
        raise HttpError(400, f"There is no state {state!r}. There are: {', '.join(TRACE_STATES)}.")
    wanted = [state] if state else TRACE_STATES
    page = slice_of([each for each in build.derived(all_traces) if trace_state(each, role) in wanted], visit)
    return render(
        "trace.html",
        build,
        visit,
        page=page,
        rows=[(trace, build.subject(trace.iri)) for trace in page.entries],
        bars=build.derived(trace_bars),
        roles=build.derived(_roles),
        state=state,
        role=role,
        states=TRACE_STATES,
        trace_badges=trace_badges,
    )


def _roles(build: Build) -> list[str]:
    traces = build.derived(all_traces)
    return sorted({role for trace in traces for role in (*trace.needs, *(tag.role for tag in trace.tags))})
