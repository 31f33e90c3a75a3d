"""How the last build went, and what the published graph holds."""

from dataclasses import dataclass
from typing import Literal

from converter.graph.build import open_build
from converter.graph.coverage import Coverage, coverage
from converter.model.errors import UsageError
from converter.store.directory import DataDirectory, DataPath, current_generation
from converter.store.last_run import BuildReport, load_last_run
from converter.store.lock import is_building


@dataclass(frozen=True)
class Status:
    outcome: Literal["ok", "failed", "running", "interrupted"]
    last_run: BuildReport
    coverage: list[Coverage]


def status(*, data: DataPath = None) -> Status:
    directory = DataDirectory.at(data)
    last_run = load_last_run(directory)
    if last_run is None:
        raise UsageError(
            f"no build has run in {directory.root}. Run `reqs2ttl build`, or name another --data."
        )
    languages = []
    if current_generation(directory):
        with open_build(directory) as snapshot:
            languages = coverage(snapshot.store)
    if last_run.exit_code is None:
        return Status("running" if is_building(directory) else "interrupted", last_run, languages)
    return Status("ok" if last_run.ok else "failed", last_run, languages)
