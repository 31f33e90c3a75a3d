"""How the last build went, and what the published graph holds."""

from dataclasses import dataclass

from converter.graph.build import open_build
from converter.graph.coverage import Coverage, coverage
from converter.graph.last_build import Outcome, last_build
from converter.model.errors import UsageError
from converter.store.directory import DataDirectory, DataPath, current_generation
from converter.store.last_run import BuildReport


@dataclass(frozen=True)
class Status:
    outcome: Outcome
    last_run: BuildReport
    coverage: list[Coverage]


def status(*, data: DataPath = None) -> Status:
    directory = DataDirectory.at(data)
    last = last_build(directory)
    if last is None:
        raise UsageError(
            f"no build has run in {directory.root}. Run `reqs2ttl build`, or name another --data."
        )
    languages = []
    if current_generation(directory):
        with open_build(directory) as build:
            languages = coverage(build)
    return Status(last.outcome, last.report, languages)
