"""/health: the age and outcome of the last build."""

import json
from datetime import UTC, datetime

from converter.server.messages import Response
from converter.store.directory import DataDirectory, current_generation
from converter.store.last_run import BuildReport, load_last_run

FAILURES_SHOWN = 10


def health(directory: DataDirectory) -> Response:
    """A failed build leaves the status at 200: the graph before it is still served."""
    report = load_last_run(directory)
    serving = current_generation(directory) is not None
    state: dict[str, object] = {"serving": serving, "outcome": outcome(report)}
    if report:
        state |= {
            "exit_code": report.exit_code,
            "started": report.started,
            "age_seconds": age_seconds(report.started),
            "last_success": report.last_success,
            "last_success_age_seconds": age_seconds(report.last_success) if report.last_success else None,
            "failures": report.failures()[:FAILURES_SHOWN],
        }
    body = json.dumps(state, indent=1).encode() + b"\n"
    return Response(200 if serving else 503, "application/json", body, (("cache-control", "no-store"),))


def outcome(report: BuildReport | None) -> str:
    if report is None:
        return "unknown"
    if report.exit_code is None:
        return "unfinished"
    return "ok" if report.ok else "failed"


def age_seconds(moment: str) -> int:
    return max(0, int((datetime.now(UTC) - datetime.fromisoformat(moment)).total_seconds()))
