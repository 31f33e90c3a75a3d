"""The `Past` of each requirement with a long history, kept in the source's cache between builds."""

import sqlite3
import zlib
from contextlib import suppress
from functools import cached_property
from hashlib import blake2b

from converter.jobs.workers.fingerprint import code_fingerprint
from converter.model.revisions import versions_of
from converter.requirements.conventions import Conventions
from converter.requirements.files import KeptPast, UnitFiles

# Fewer edits are read again about as quickly as their outcome is stored.
_LEAST_EDITS = 20

_SCHEMA = "CREATE TABLE IF NOT EXISTS pasts (id TEXT PRIMARY KEY, step INTEGER, cache_key BLOB, state BLOB)"


class KeptPasts:
    def __init__(self, database: sqlite3.Connection, conventions: Conventions, is_full: bool) -> None:
        self._connection, self._conventions, self._is_full = database, conventions, is_full
        self._awaited: dict[str, tuple[int, bytes]] = {}  # by ID: the step and key of what a worker will give

    def attach(self, unit: UnitFiles) -> UnitFiles:
        """With what was kept, if its history has only grown since."""
        if not _has_long_history(unit):
            return unit
        steps = [version.step for file in unit.files for version in versions_of(file.lineage)]
        last_step = max([*steps, *unit.accepted.values()])
        self._awaited[unit.identifier] = last_step, self._cache_key(unit, last_step)
        query = "SELECT step, cache_key, state FROM pasts WHERE id = ?"
        for step, cache_key, state in self._database.execute(query, [unit.identifier]):
            if cache_key == self._cache_key(unit, step) and not self._is_full:
                with suppress(zlib.error):  # damaged
                    return unit._replace(past=KeptPast(step, zlib.decompress(state)))
        return unit._replace(past=KeptPast())

    def keep(self, identifier: str, state: bytes) -> None:
        row = identifier, *self._awaited.pop(identifier), zlib.compress(state, level=1)
        self._database.execute("INSERT OR REPLACE INTO pasts VALUES (?, ?, ?, ?)", row)

    def _cache_key(self, unit: UnitFiles, step: int) -> bytes:
        """Of all that decides how the versions up to this step read."""
        facts: list[object] = [self._context, unit.accepted, unit.scope]
        for file in unit.files:
            facts += [file.path, file.language, file.part]
            facts += [tuple(version) for version in versions_of(file.lineage) if version.step <= step]
            if file.excerpt:  # these can change while its own lines do not
                facts += [file.excerpt.columns, [link[:2] for link in file.excerpt.links]]
        return blake2b(ascii(facts).encode(), digest_size=16).digest()

    @cached_property
    def _context(self) -> bytes:
        context = code_fingerprint("converter.requirements"), self._conventions
        return blake2b(ascii(context).encode(), digest_size=16).digest()

    @cached_property
    def _database(self) -> sqlite3.Connection:
        self._connection.execute(_SCHEMA)
        return self._connection


def _has_long_history(unit: UnitFiles) -> bool:
    # Of a whole file without a translation, only the last versions are parsed anyway.
    if unit.is_document or (len(unit.files) == 1 and not unit.files[0].excerpt):
        return False
    return sum(file.lineage.count(" ") - 1 for file in unit.files) >= _LEAST_EDITS
