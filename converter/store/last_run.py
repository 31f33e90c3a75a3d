"""The record of the last build, which `status` and /health show."""

import json
from dataclasses import asdict, dataclass, field, replace

from converter.model.errors import Reqs2ttlError
from converter.model.findings import Finding
from converter.store.directory import DataDirectory

_FILE = "last-run.json"


@dataclass(frozen=True)
class SourceReport:
    kind: str
    source: str  # without credentials
    name: str | None
    commit: str | None = None
    note: str | None = None
    units: int = 0  # requirements, pages or records in the graph
    documents: int = 0
    failure: str | None = None


@dataclass(frozen=True)
class BuildReport:
    started: str  # ISO 8601, UTC
    seconds: float | None = None  # None while it runs, and after a kill
    exit_code: int | None = None
    last_success: str | None = None
    base_iri: str | None = None
    written: int = 0
    removed: int = 0
    restored: int = 0  # files that someone had edited or deleted
    sources: list[SourceReport] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    failure: str | None = None  # of the run as a whole

    @property
    def ok(self) -> bool:
        return self.exit_code == 0

    def failed_by(self, error: Reqs2ttlError) -> "BuildReport":
        return replace(self, failure=str(error), exit_code=max(self.exit_code or 0, error.exit_code))

    def failures(self) -> list[str]:
        of_sources = [
            f"error: {each.name or each.source}: {each.failure}" for each in self.sources if each.failure
        ]
        of_units = [str(finding) for finding in self.findings if finding.severity == "error"]
        return of_sources + of_units + ([f"error: {self.failure}"] if self.failure else [])


def save_last_run(directory: DataDirectory, report: BuildReport) -> None:
    directory.replace_file(directory.private / _FILE, json.dumps(asdict(report), indent=1).encode())


def load_last_run(directory: DataDirectory) -> BuildReport | None:
    try:
        saved = json.loads((directory.private / _FILE).read_bytes())
        saved["sources"] = [SourceReport(**source) for source in saved["sources"]]
        saved["findings"] = [Finding(**finding) for finding in saved["findings"]]
        return BuildReport(**saved)
    except (FileNotFoundError, ValueError):
        return None
