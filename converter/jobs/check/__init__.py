"""`check`: what is wrong with the published graph, and whether a new one may be published."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from converter.graph.build import Build, open_build
from converter.graph.findings import last_run_findings, rule_findings, settled
from converter.jobs.check.after_edits import local_rows, shape_findings
from converter.jobs.workers import Workers
from converter.model.errors import InputError
from converter.model.findings import Finding
from converter.model.settings.check import CheckSettings, Level
from converter.store.directory import DataDirectory, DataPath, current_generation

_LISTED_BY_THE_GATE = 20

ShapesPath = str | os.PathLike[str]


@dataclass(frozen=True)
class CheckReport:
    findings: list[Finding]
    strict: bool

    @property
    def failing(self) -> list[Finding]:
        severities = ("error", "warning") if self.strict else ("error",)
        return [finding for finding in self.findings if finding.severity in severities]

    @property
    def ok(self) -> bool:
        return not self.failing


def check(
    *,
    data: DataPath = None,
    shapes: ShapesPath | Iterable[ShapesPath] = (),
    severity: Mapping[str, Level] | None = None,
    strict: bool = False,
    since: str | None = None,
    jobs: int | None = None,
    warn: Callable[[str], None] = lambda message: None,
) -> CheckReport:
    """Checks the newest build. The arguments add to the [check] table that it was built with.

    With `since`, a branch, tag or commit, only the findings count that have come since the merge base.
    """
    files = [os.fspath(file) for file in ([shapes] if isinstance(shapes, str | os.PathLike) else shapes)]
    directory = DataDirectory.at(data)
    with open_build(directory) as build:
        saved = CheckSettings(**build.check_settings())
        levels = dict(saved.severity)
        if files and levels.get("shape") == "off":
            del levels["shape"]  # whoever names shapes wants them run
        settings = CheckSettings(
            shapes=(*saved.shapes, *files),
            severity={**levels, **(severity or {})},
            strict=strict or saved.strict,
        )
        report = _report(build, settings, Workers(jobs), last_run_findings(directory))
        return report if since is None else _since(since, report, build, settings, Workers(jobs), warn)


def _since(
    ref: str,
    report: CheckReport,
    build: Build,
    settings: CheckSettings,
    workers: Workers,
    warn: Callable[[str], None],
) -> CheckReport:
    from tempfile import TemporaryDirectory

    from converter.graph.new_findings import new_findings
    from converter.jobs.check.since import EarlierSources

    # Pages and rows have no lines, and no commit changes them.
    findings = [finding for finding in report.findings if finding.line or finding.code != "shape"]
    if not any(finding.code == "shape" for finding in findings):
        settings = replace(settings, severity=settings.severity | {"shape": "off"})
    with TemporaryDirectory(prefix="reqs2ttl-") as scratch:
        sources = EarlierSources(build, ref, Path(scratch))
        if not findings:
            return CheckReport([], report.strict)
        directory = sources.build(workers)
        unread = []
        for finding in last_run_findings(directory):
            if finding.code == "failed-build":
                warn(f"findings count as new where {ref} cannot be built: {finding.message}")
            else:
                unread.append(finding)
        if current_generation(directory):
            with open_build(directory) as earlier:
                before = _report(earlier, settings, workers, unread).findings
                findings = new_findings(findings, build, before, earlier)
    return CheckReport(findings, report.strict)


def require_passing(build: Build, jobs: int | None = None) -> None:
    """The build's gate."""
    failing = _report(build, CheckSettings(**build.check_settings()), Workers(jobs)).failing
    if failing:
        lines = [f"  {finding}" for finding in failing[:_LISTED_BY_THE_GATE]]
        if len(failing) > len(lines):
            lines.append(f"  and {len(failing) - len(lines):,} more")
        raise InputError("\n".join(["the new graph fails the check, so it was not published:", *lines]))


def _report(
    build: Build, settings: CheckSettings, workers: Workers, further: Iterable[Finding] = ()
) -> CheckReport:
    findings = [*further, *build.findings()]
    if settings.severity.get("shape") != "off":
        findings += shape_findings(build, settings.shapes, workers)
    findings += rule_findings(build, local_rows(build))
    return CheckReport(settled(findings, settings), settings.strict)
