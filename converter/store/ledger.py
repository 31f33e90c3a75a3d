"""Every unit's Turtle and what it was made from.

The ledger is the one thing that a build commits. The .ttl files and the store follow from it, and can be
made again from it at any time, without the sources.
"""

import json
import sqlite3
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from converter.model.findings import Finding
from converter.store.catalog import CatalogEntry
from converter.store.turtle import checksum

_SCHEMA = """
PRAGMA page_size = 16384;
PRAGMA cache_size = -64000;
PRAGMA secure_delete = FAST;
CREATE TABLE IF NOT EXISTS notes (name TEXT PRIMARY KEY, value);
CREATE TABLE IF NOT EXISTS units (
    id INTEGER PRIMARY KEY, file TEXT UNIQUE, iri TEXT UNIQUE, source TEXT, fingerprint BLOB, checksum BLOB,
    stamp TEXT, findings TEXT);
CREATE INDEX IF NOT EXISTS with_findings ON units (file) WHERE findings IS NOT NULL;
CREATE TABLE IF NOT EXISTS bodies (id INTEGER PRIMARY KEY, body BLOB);
-- The committed units that this build has taken out, or replaced.
CREATE TABLE IF NOT EXISTS replaced (file TEXT PRIMARY KEY, checksum BLOB, body BLOB);
-- Each requirement's lines in the catalog.
CREATE TABLE IF NOT EXISTS catalog (file TEXT UNIQUE, facts TEXT, words TEXT);
-- Files that are still to be deleted.
CREATE TABLE IF NOT EXISTS removals (file TEXT PRIMARY KEY);
"""
_STAMPS_A_BATCH = 20_000


class LedgerEntry(NamedTuple):
    """A converted unit."""

    file: str  # below ttl/
    iri: str  # without its fragment
    fingerprint: bytes
    body: bytes
    checksum: bytes
    findings: tuple[Finding, ...]
    catalog: CatalogEntry | None = None


class Holder(NamedTuple):
    id: int
    file: str
    source: str
    checksum: bytes


class Ledger:
    def __init__(self, path: Path) -> None:
        self._database = sqlite3.connect(path, isolation_level=None)
        self._has_begun = False

    def begin(self) -> None:
        self._database.executescript(_SCHEMA)
        self._start_transaction()
        self._has_begun = True

    def _execute(self, statement: str, values: Sequence[object] = ()) -> sqlite3.Cursor:
        # On a full disk SQLite rolls back by itself, and would then commit each further statement alone.
        if self._has_begun and not self._database.in_transaction:
            raise sqlite3.OperationalError("the disk is full or failing")
        return self._database.execute(statement, values)

    def _start_transaction(self) -> None:
        self._database.execute("BEGIN IMMEDIATE")
        # The units that this build adds are those with a higher ID.
        self._last_id = self._last_committed = self._execute("SELECT max(id) FROM units").fetchone()[0] or 0

    def commit(self) -> None:
        """Makes the changes lasting, and goes on in a new transaction."""
        self._execute("DELETE FROM replaced WHERE true")
        self._execute("COMMIT")
        self._start_transaction()

    def erase_deleted(self) -> None:
        """Commits. Deleted text stays in the file's free pages until they are used again."""
        self._execute("COMMIT")
        self._database.execute("VACUUM")
        self._start_transaction()

    def close(self) -> None:
        """Drops what is not committed."""
        self._database.close()

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        self._execute("SAVEPOINT part")
        try:
            yield
        except BaseException:
            if self._database.in_transaction:  # on a full disk, SQLite has already rolled everything back
                self._execute("ROLLBACK TO part")
            raise
        finally:
            if self._database.in_transaction:
                self._execute("RELEASE part")

    def note(self, name: str) -> Any:
        row = self._execute("SELECT value FROM notes WHERE name = ?", [name]).fetchone()
        return row and row[0]

    def set_note(self, name: str, value: str | bytes | int | None) -> None:
        if self.note(name) != value:
            self._execute("INSERT OR REPLACE INTO notes VALUES (?, ?)", [name, value])

    def drop_notes(self, prefix: str, but: Collection[str]) -> None:
        for (name,) in self._execute("SELECT name FROM notes").fetchall():
            if name.startswith(prefix) and name.removeprefix(prefix) not in but:
                self._execute("DELETE FROM notes WHERE name = ?", [name])

    def sources(self) -> list[str]:
        return [source for (source,) in self._execute("SELECT DISTINCT source FROM units")]

    def fingerprints(self, source: str, files: list[str] | None = None) -> dict[str, bytes]:
        query, values = "SELECT file, fingerprint FROM units WHERE source = ?", [source]
        if files is not None:
            query += " AND file IN (SELECT value FROM json_each(?))"
            values.append(json.dumps(files))
        return dict(self._execute(query, values))

    def files(self, source: str | None = None) -> list[str]:
        (names,) = self._execute(
            "SELECT group_concat(file, char(10)) FROM units WHERE source = coalesce(?, source)", [source]
        ).fetchone()
        return names.split("\n") if names else []

    def count(self, source: str | None = None, folder: str = "") -> int:
        """Of all the units, of one source's, or of those that it has in one folder."""
        query, values = "SELECT count(*) FROM units", []
        if source is not None:
            query, values = f"{query} WHERE source = ?", [source]
        if folder:
            query, values = f"{query} AND file >= ? AND file < ?", [*values, folder, folder + "\U0010ffff"]
        return int(self._execute(query, values).fetchone()[0])

    def holders(self, file: str, iri: str) -> list[Holder]:
        """The units that have this file or this IRI."""
        query = "SELECT id, file, source, checksum FROM units WHERE file = ? OR iri = ?"
        return [Holder(*row) for row in self._execute(query, [file, iri])]

    def keep(self, holder: Holder, source: str, entry: LedgerEntry) -> None:
        """For a unit that was converted again to the same text."""
        query = "UPDATE units SET source = ?, fingerprint = ?, findings = ? WHERE id = ?"
        self._execute(query, [source, entry.fingerprint, _findings_text(entry), holder.id])

    def add(self, source: str, entry: LedgerEntry, stamp: str) -> None:
        row = [entry.file, entry.iri, source, entry.fingerprint, entry.checksum, stamp, _findings_text(entry)]
        self._last_id += 1
        self._execute("INSERT INTO units VALUES (?, ?, ?, ?, ?, ?, ?, ?)", [self._last_id, *row])
        self._execute("INSERT INTO bodies VALUES (?, ?)", [self._last_id, entry.body])
        if entry.catalog:
            self._execute("INSERT OR REPLACE INTO catalog VALUES (?, ?, ?)", [entry.file, *entry.catalog])

    def remove(self, file: str) -> None:
        committed = "SELECT file, checksum, body FROM units JOIN bodies USING (id) WHERE file = ? AND id <= ?"
        self._execute(f"INSERT INTO replaced {committed}", [file, self._last_committed])
        self._execute("DELETE FROM bodies WHERE id = (SELECT id FROM units WHERE file = ?)", [file])
        self._execute("DELETE FROM units WHERE file = ?", [file])
        self._execute("DELETE FROM catalog WHERE file = ?", [file])

    def redo_catalog(self, entry_of: Callable[[bytes], CatalogEntry | None]) -> None:
        self._execute("DELETE FROM catalog WHERE true")
        for (file,) in self._execute("SELECT file FROM units").fetchall():
            if entry := entry_of(self.body(file)):
                self._execute("INSERT INTO catalog VALUES (?, ?, ?)", [file, *entry])

    def catalog(self) -> tuple[bytes, ...]:
        """The content of its two files, whose lines are in the same order."""
        joined = (
            f"CAST(group_concat({column}, char(10)) || char(10) AS BLOB)" for column in ("facts", "words")
        )
        return tuple(
            lines or b"" for lines in self._execute(f"SELECT {', '.join(joined)} FROM catalog").fetchone()
        )

    def was_removed(self, file: str) -> bool:
        return bool(self._execute("SELECT 1 FROM replaced WHERE file = ?", [file]).fetchone())

    def stamps(self) -> Iterator[tuple[str, str]]:
        """Batches of files and of their stamps, a line for each: two texts go to a worker quickly."""
        columns = "group_concat(file, char(10)), group_concat(stamp, char(10)), max(id)"
        query = f"SELECT {columns} FROM (SELECT id, file, stamp FROM units WHERE id > ? ORDER BY id LIMIT ?)"
        last_id = 0
        while last_id is not None:
            files, stamps, last_id = self._execute(query, [last_id, _STAMPS_A_BATCH]).fetchone()
            if files:
                yield files, stamps

    def set_stamp(self, file: str, stamp: str) -> None:
        self._execute("UPDATE units SET stamp = ? WHERE file = ?", [stamp, file])

    def body(self, file: str) -> bytes:
        return next(self._bodies("units JOIN bodies USING (id) WHERE file = ?", file))

    def bodies(self, *, changed: bool) -> Iterator[bytes]:
        side = ">" if changed else "<="
        return self._bodies(f"units JOIN bodies USING (id) WHERE id {side} ?", self._last_committed)

    def replaced_bodies(self) -> Iterator[bytes]:
        return self._bodies("replaced")

    def _bodies(self, rows: str, *values: str | int) -> Iterator[bytes]:
        for expected, body in self._execute(f"SELECT checksum, body FROM {rows}", values):
            if not isinstance(body, bytes) or checksum(body) != expected:
                raise sqlite3.DatabaseError("a unit's text does not match its checksum")
            yield body

    def settle(self) -> tuple[list[str], list[str], str]:
        """Once a build: the files to write, those to delete, and a digest of all the units."""
        new = dict(self._execute("SELECT file, checksum FROM units WHERE id > ?", [self._last_committed]))
        old = dict(self._execute("SELECT file, checksum FROM replaced"))
        digest = int(self.note("digest") or "0", 16)
        for each in (*new.values(), *old.values()):
            digest ^= int.from_bytes(each)
        written, removed = list(new), [file for file in old if file not in new]
        self._execute("INSERT OR IGNORE INTO removals SELECT value FROM json_each(?)", [json.dumps(removed)])
        self.set_note("digest", f"{digest:032x}")
        return written, removed, f"{digest:032x}"

    def take_removals(self) -> list[str]:
        files = [file for (file,) in self._execute("SELECT file FROM removals")]
        self._execute("DELETE FROM removals WHERE true")
        return files

    def findings(self) -> list[dict[str, Any]]:
        rows = self._execute("SELECT findings FROM units WHERE findings IS NOT NULL ORDER BY file")
        return [finding for (text,) in rows for finding in json.loads(text)]


def _findings_text(entry: LedgerEntry) -> str | None:
    return json.dumps([asdict(finding) for finding in entry.findings]) if entry.findings else None
