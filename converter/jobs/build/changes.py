"""Which of a source's units have changed, cannot be read, or are gone."""

from collections.abc import Iterator
from typing import NamedTuple

from converter.jobs.build.context import BuildOptions
from converter.jobs.build.settings import BuildSource
from converter.model.errors import InputError
from converter.model.findings import Finding
from converter.model.units import FailedUnit, OpenSource, Unit
from converter.store.ledger import Ledger
from converter.store.ttl_files import enclosing, file_name

NOT_UNIQUE = "this key is not unique"


class ChangedUnit(NamedTuple):
    file: str
    fingerprint: bytes
    unit: Unit


class Failed(NamedTuple):
    """A unit that keeps its last triples."""

    file: str
    finding: Finding


def duplicate(file: str, path: str, message: str) -> Failed:
    return Failed(file, Finding("duplicate", "error", path, None, message))


class Comparison:
    """Of a source with the ledger. The units stream by once, so `changed` is read to its end first."""

    def __init__(self, source: BuildSource, opened: OpenSource, ledger: Ledger, prefix: bytes) -> None:
        self._source, self._opened, self._ledger = source, opened, ledger
        self._prefix = prefix  # of each fingerprint: it stands for the code and the context
        self._unseen = ledger.fingerprints(source.key) if opened.scope is None else {}
        self._looked_up = 0  # of the scope's keys
        self._unreadable_folders: dict[str, Finding] = {}
        self._failed: list[Failed] = []

    def changed(self, options: BuildOptions) -> Iterator[ChangedUnit]:
        seen: dict[str, bytes] = {}
        failed, unseen = set(), self._unseen
        for number, unit in enumerate(self._opened.units):
            if not number % 256:
                options.progress(number, self._opened.total)
            self._look_up_scope()
            file = self._source.folder(unit.folder) + file_name(unit.key)
            known = unseen.pop(file, None)
            if isinstance(unit, FailedUnit):
                if known is not None and unit.fails_source:
                    raise InputError(unit.finding.message, path=unit.finding.path, line=unit.finding.line)
                if known is not None or not unit.only_if_known:
                    self._failed.append(Failed(file, unit.finding))
                    failed.add(file)
                else:
                    self._unreadable_folders[file] = unit.finding
            elif file in seen:
                if seen[file] != unit.fingerprint:  # exports repeat whole records
                    self._failed.append(duplicate(file, unit.key, NOT_UNIQUE))
            elif file not in failed:
                seen[file] = unit.fingerprint
                if (fingerprint := self._prefix + unit.fingerprint) != known or options.full:
                    yield ChangedUnit(file, fingerprint, unit)
        self._look_up_scope()

    def _look_up_scope(self) -> None:
        """What has been added to it since the last time."""
        if (scope := self._opened.scope) and len(scope) > self._looked_up:
            files = [self._source.folder(folder) + file_name(key) for folder, key in scope[self._looked_up :]]
            self._unseen.update(self._ledger.fingerprints(self._source.key, files))
            self._looked_up = len(scope)

    def unreadable(self) -> list[Failed]:
        """With the units of folders that cannot be looked into."""
        folders = self._unreadable_folders
        inside = ((file, above) for file in self._unseen for above in enclosing(file) if above in folders)
        return [*self._failed, *(Failed(file, folders[above]) for file, above in inside)]

    def gone(self, failed: list[Failed]) -> list[str]:
        """The files of the units that have surely left the source."""
        # A row so broken that its key is unknown may be any of them.
        if any(each.finding.code == "faulty-row" for each in failed):
            return []
        # A requirement may fail under another spelling of its ID than it last had.
        kept = {each.file.casefold() for each in failed}
        return [file for file in self._unseen if file.casefold() not in kept]
