"""/health: the age and outcome of the last build."""

import json

from converter.graph.last_build import FAILURES_SHOWN, age_seconds, last_build
from converter.server.messages import Response
from converter.store.directory import DataDirectory, current_generation


def health(directory: DataDirectory) -> Response:
    """A failed build leaves the status at 200: the graph before it is still served."""
    serving = current_generation(directory) is not None
    state: dict[str, object] = {"serving": serving, "outcome": "unknown"}
    if last := last_build(directory):
        report = last.report
        state |= {
            "outcome": "unfinished" if report.exit_code is None else last.outcome,
            "state": last.outcome,
            "exit_code": report.exit_code,
            "started": report.started,
            "age_seconds": age_seconds(report.started),
            "last_success": report.last_success,
            "last_success_age_seconds": age_seconds(report.last_success) if report.last_success else None,
            "failures": report.failures()[:FAILURES_SHOWN],
        }
    body = json.dumps(state, indent=1).encode() + b"\n"
    return Response(200 if serving else 503, "application/json", body, (("cache-control", "no-store"),))
