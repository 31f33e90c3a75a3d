"""Putting converted units into the ledger, and taking out those of sources that have left."""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from converter.jobs.build.changes import Failed, duplicate
from converter.jobs.build.convert import NoTriples
from converter.jobs.build.settings import BuildSource
from converter.model.errors import ExitCode, Reqs2ttlError
from converter.model.findings import Finding
from converter.store.directory import own_folders
from converter.store.ledger import LedgerEntry
from converter.store.update import Update


@dataclass
class SourceResult:
    source: BuildSource
    commit: str | None = None
    note: str | None = None
    error: Reqs2ttlError | None = None
    failed: list[Failed] = field(default_factory=list)
    remarks: list[Finding] = field(default_factory=list)
    # Units whose file or IRI another holds. That one may yet leave in this build.
    conflicts: list[LedgerEntry] = field(default_factory=list)

    @property
    def exit_code(self) -> ExitCode:
        return self.error.exit_code if self.error else ExitCode.INPUT if self.failed else ExitCode.DONE


class _StillInConflict(Exception):
    pass


def enter_units(
    converted: Iterable[LedgerEntry | NoTriples | Failed], result: SourceResult, update: Update
) -> SourceResult:
    for unit in converted:
        if isinstance(unit, Failed):
            result.failed.append(unit)
        elif isinstance(unit, NoTriples):
            update.ledger.remove(unit.file)
        else:
            _enter(unit, result, update)
    return result


def _enter(entry: LedgerEntry, result: SourceResult, update: Update) -> None:
    errors = [Failed(entry.file, finding) for finding in entry.findings if finding.severity == "error"]
    result.remarks += [finding for finding in entry.findings if finding.severity != "error"]
    if errors:
        result.failed += errors
        if update.ledger.holders(entry.file, entry.iri):
            return
        # Partly read is better than absent. Without its fingerprint, it fails again until it is mended.
        entry = entry._replace(fingerprint=b"")
    if update.put(result.source.key, entry):
        result.conflicts.append(entry)


def retry_conflicts(results: list[SourceResult], update: Update) -> None:
    conflicts = [(result, entry) for result in results for entry in result.conflicts]
    # They may be in each other's way, as when two sources have swapped templates. So all leave first.
    with suppress(_StillInConflict), update.all_or_nothing():
        for result, entry in conflicts:
            for file in update.ledger.fingerprints(result.source.key, [entry.file]):
                update.ledger.remove(file)
        if any(update.put(result.source.key, entry) for result, entry in conflicts):
            raise _StillInConflict
        return
    for result, entry in conflicts:
        if obstacle := update.put(result.source.key, entry):
            result.failed.append(duplicate(entry.file, f"ttl/{entry.file}", obstacle))


def drop_removed_sources(update: Update) -> None:
    ledger, directory = update.ledger, update.directory
    for key in set(ledger.sources()) - update.sources:
        for file in ledger.fingerprints(key):
            ledger.remove(file)
    for cache in set(own_folders(directory.caches)) - set(map(directory.cache, update.sources)):
        shutil.rmtree(cache, ignore_errors=True)
