"""Taking the sources into a build: find what changed, convert it, and drop what is gone."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from importlib import import_module
from pathlib import Path

from converter.jobs.build.convert import Failed, NoTriples, Task, convert_batch
from converter.jobs.build.kinds import SourceContext
from converter.jobs.build.settings import DOCUMENTS_FOLDER, Settings, SourceSettings
from converter.jobs.workers import Workers, batched, map_batches
from converter.jobs.workers.fingerprint import converter_fingerprint
from converter.model.credentials import redact
from converter.model.errors import DamagedCache, ExitCode, Reqs2ttlError
from converter.model.findings import Finding
from converter.model.units import FailedUnit, OpenSource, Unit
from converter.store.directory import DataDirectory, own_folders
from converter.store.last_run import SourceReport
from converter.store.ledger import LedgerEntry
from converter.store.ttl_files import enclosing, file_name
from converter.store.update import Update
from converter.system.permissions import inherit, make_folder

Progress = Callable[[int, int | None], None]


@dataclass(frozen=True)
class _Source:
    key: str  # its name in the ledger
    kind: str
    settings: SourceSettings

    def folder(self, below: str = "") -> str:
        own = f"{self.settings.name}/" if self.settings.name else ""
        return f"{own}{below}/" if below else own


@dataclass
class _Outcome:
    source: _Source
    commit: str | None = None
    note: str | None = None
    error: Reqs2ttlError | None = None
    failed: list[Failed] = field(default_factory=list)  # units that keep their last triples
    remarks: list[Finding] = field(default_factory=list)
    # Units whose file or IRI another holds. That one may yet leave in this build.
    waiting: list[LedgerEntry] = field(default_factory=list)


class _Clash(Exception):
    pass


@dataclass(frozen=True)
class Intake:
    settings: Settings
    update: Update
    directory: DataDirectory
    workers: Workers
    full: bool
    progress: Progress

    def take_all(self) -> tuple[list[SourceReport], list[Finding], ExitCode]:
        sources = _sources(self.settings)
        live = {source.key for source in sources}
        # Others may take over the units of a source that has left, and then its checkpoint would not hold.
        self.update.ledger.drop_notes("memo ", but=live)
        self.update.ledger.drop_notes("read ", but=live)
        make_folder(self.directory.caches)
        outcomes = [self._take(source, live) for source in sources]
        self._seat_waiting(outcomes, live)
        failures = [outcome.error.exit_code for outcome in outcomes if outcome.error]
        failures += [ExitCode.INPUT for outcome in outcomes if outcome.failed]
        # After a failure, a source that left the settings may only be mistyped there.
        if not failures:
            self._drop_all_but(live)
        findings = [
            finding
            for outcome in outcomes
            for finding in dict.fromkeys([*(each.finding for each in outcome.failed), *outcome.remarks])
        ]
        return [self._report(outcome) for outcome in outcomes], findings, max(failures, default=ExitCode.DONE)

    def unread(self) -> list[str]:
        """The sources of which the directory holds nothing, because no build could read them."""
        ledger = self.update.ledger
        keys = [source.key for source in _sources(self.settings)]
        return [key for key in keys if not ledger.note(f"read {key}") and not ledger.count(key)]

    def _take(self, source: _Source, live: set[str], is_retry: bool = False) -> _Outcome:
        ledger = self.update.ledger
        cache_key = _digest(converter_fingerprint(), self.settings.base_iri, redact(repr(source.settings)))
        checkpoint = ledger.note(f"memo {source.key}")
        checkpoint = (
            checkpoint[len(cache_key) :]
            if checkpoint and checkpoint.startswith(cache_key) and not self.full
            else None
        )
        workshop = SourceContext(
            self.settings.base_iri, self.directory.cache(source.key), self.workers, checkpoint
        )
        read = import_module(f"converter.jobs.build.{source.kind}").read
        try:
            with self.update.all_or_nothing(), read(source.settings, workshop) as reading:
                outcome = self._convert(source, reading, live)
                is_whole = reading.checkpoint and not outcome.failed and not outcome.waiting
                ledger.set_note(f"memo {source.key}", cache_key + reading.checkpoint if is_whole else None)
                if not outcome.failed and not outcome.waiting:
                    ledger.set_note(f"read {source.key}", 1)
                return outcome
        except Reqs2ttlError as error:
            if isinstance(error, DamagedCache) and not is_retry:
                _discard(workshop.cache)
                return self._take(source, live, is_retry=True)
            return _Outcome(source, error=error)
        finally:
            inherit(workshop.cache)

    def _convert(self, source: _Source, reading: OpenSource, live: set[str]) -> _Outcome:
        outcome = _Outcome(source, reading.commit, reading.note)
        ledger = self.update.ledger
        scope = [source.folder(folder) + file_name(key) for folder, key in reading.scope or ()]
        unseen = ledger.fingerprints(source.key, None if reading.scope is None else scope)
        context = _digest(converter_fingerprint(), repr(reading.context))[:8]
        unreadable_folders: dict[str, Finding] = {}

        def changed() -> Iterator[tuple[str, Unit]]:
            seen, failed = set(), set()
            for number, unit in enumerate(reading.units):
                if not number % 256:
                    self.progress(number, reading.total)
                file = source.folder(unit.folder) + file_name(unit.key)
                known = unseen.pop(file, None)
                if isinstance(unit, FailedUnit):
                    if known is not None or not unit.only_if_known:
                        outcome.failed.append(Failed(file, unit.finding))
                        failed.add(file)
                    else:
                        unreadable_folders[file] = unit.finding
                elif file in seen:
                    outcome.failed.append(_duplicate(file, unit.key, "this key is not unique"))
                elif file not in failed:
                    seen.add(file)
                    if self.full or known != context + unit.fingerprint:
                        yield file, unit

        def tasks() -> Iterator[list[Task]]:
            for batch in batched(changed(), lambda pair: pair[1].size, count=512):
                payloads = reading.load([unit.payload for _, unit in batch])
                yield [
                    (file, unit.key, context + unit.fingerprint, payload)
                    for (file, unit), payload in zip(batch, payloads, strict=True)
                ]

        for results in map_batches(convert_batch, (reading.describe, reading.context), tasks(), self.workers):
            for result in results:
                if isinstance(result, Failed):
                    outcome.failed.append(result)
                elif isinstance(result, NoTriples):
                    ledger.remove(result.file)
                else:
                    self._enter(result, outcome, live)
        outcome.failed += _hidden(unseen, unreadable_folders)
        for file in _gone(unseen, outcome.failed):
            ledger.remove(file)
        return outcome

    def _enter(self, entry: LedgerEntry, outcome: _Outcome, live: set[str]) -> None:
        errors = [Failed(entry.file, finding) for finding in entry.findings if finding.severity == "error"]
        outcome.remarks += [finding for finding in entry.findings if finding.severity != "error"]
        if errors:
            outcome.failed += errors
            if self.update.ledger.holders(entry.file, entry.iri):
                return
            # Partly read is better than absent. Without its fingerprint, it fails again until it is mended.
            entry = entry._replace(fingerprint=b"")
        if self.update.put(outcome.source.key, entry, live):
            outcome.waiting.append(entry)

    def _seat_waiting(self, outcomes: list[_Outcome], live: set[str]) -> None:
        waiting = [(outcome, entry) for outcome in outcomes for entry in outcome.waiting]
        # They may wait for each other, as when two sources have swapped templates. So all stand up first.
        with suppress(_Clash), self.update.all_or_nothing():
            for outcome, entry in waiting:
                for file in self.update.ledger.fingerprints(outcome.source.key, [entry.file]):
                    self.update.ledger.remove(file)
            if any(self.update.put(outcome.source.key, entry, live) for outcome, entry in waiting):
                raise _Clash
            return
        for outcome, entry in waiting:
            if obstacle := self.update.put(outcome.source.key, entry, live):
                outcome.failed.append(_duplicate(entry.file, f"ttl/{entry.file}", obstacle))

    def _drop_all_but(self, live: set[str]) -> None:
        ledger = self.update.ledger
        for key in set(ledger.sources()) - live:
            for file in ledger.fingerprints(key):
                ledger.remove(file)
        for cache in set(own_folders(self.directory.caches)) - {self.directory.cache(key) for key in live}:
            shutil.rmtree(cache, ignore_errors=True)

    def _report(self, outcome: _Outcome) -> SourceReport:
        source, ledger = outcome.source, self.update.ledger
        documents = ledger.count(source.key, source.folder(DOCUMENTS_FOLDER))
        return SourceReport(
            kind=source.kind,
            source=redact(source.settings.source),
            name=source.settings.name,
            commit=outcome.commit,
            note=outcome.note,
            units=ledger.count(source.key) - documents,
            documents=documents,
            failure=str(outcome.error) if outcome.error else None,
        )


def _discard(cache: Path) -> None:
    shutil.rmtree(cache, ignore_errors=True)
    if cache.exists():  # another user's killed build left it, and a build that may delete it will
        cache.rename(cache.with_name(os.urandom(8).hex()))


def _duplicate(file: str, path: str, message: str) -> Failed:
    return Failed(file, Finding("duplicate", "error", path, None, message))


def _hidden(unseen: Iterable[str], folders: dict[str, Finding]) -> Iterator[Failed]:
    """The units of folders that cannot be looked into."""
    return (Failed(file, folders[above]) for file in unseen for above in enclosing(file) if above in folders)


def _gone(unseen: Iterable[str], failed: list[Failed]) -> list[str]:
    """The files of the units that have surely left the source."""
    # A row so broken that its key is unknown may be any of them.
    if any(each.finding.code == "faulty-row" for each in failed):
        return []
    # A requirement may fail under another spelling of its ID than it last had.
    kept = {each.file.casefold() for each in failed}
    return [file for file in unseen if file.casefold() not in kept]


def source_key(source: SourceSettings) -> str:
    return source.name or redact(source.source).encode(errors="replace").decode()


def _sources(settings: Settings) -> list[_Source]:
    sources: dict[str, _Source] = {}
    for kind, each in settings.sources():
        source = _Source(source_key(each), kind, each)
        while source.key in sources:
            source = replace(source, key=source.key + " (again)")
        sources[source.key] = source
    return list(sources.values())


def _digest(*parts: str) -> bytes:
    return blake2b("\0".join(parts).encode(errors="backslashreplace"), digest_size=16).digest()
