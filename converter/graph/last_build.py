"""How the last build went."""

from datetime import UTC, datetime
from typing import Literal, NamedTuple

from converter.store.directory import DataDirectory
from converter.store.last_run import BuildReport, load_last_run
from converter.store.lock import is_building

Outcome = Literal["ok", "failed", "running", "interrupted"]

FAILURES_SHOWN = 10


class LastBuild(NamedTuple):
    report: BuildReport
    outcome: Outcome


def last_build(directory: DataDirectory) -> LastBuild | None:
    report = load_last_run(directory)
    if report is None:
        return None
    if report.exit_code is None:
        return LastBuild(report, "running" if is_building(directory) else "interrupted")
    return LastBuild(report, "ok" if report.ok else "failed")


def age_seconds(moment: str) -> int:
    return max(0, int((datetime.now(UTC) - datetime.fromisoformat(moment)).total_seconds()))
