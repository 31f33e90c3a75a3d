"""The journal: each document's old and new content, on disk before the document is changed."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass, fields
from enum import IntEnum
from pathlib import Path
from typing import Any, NamedTuple

from converter.model.documents import Edit, Handle, SourceOptions
from converter.model.errors import EnvironmentFailure, InputError, UsageError
from converter.model.settings.fetch import FetchSettings
from converter.system.sqlite import SqliteFormat

_LOCK_SECONDS = 2
_TABLES = (
    "CREATE TABLE run (subject TEXT NOT NULL, finished INTEGER NOT NULL)",
    # Without types, so that keys, text and bytes come back as they went in.
    "CREATE TABLE changes (handle NOT NULL UNIQUE, old NOT NULL, new NOT NULL, state INTEGER NOT NULL)",
)
_FORMAT = SqliteFormat("a journal", "the journal", 1, b"rq2J", _TABLES, InputError)

_NOT_KEPT = {field.name for field in fields(FetchSettings)}  # nothing is downloaded for a change in place


class State(IntEnum):
    INTENDED = 0  # a killed run may or may not have written it
    WRITTEN = 1
    UNDONE = 2


class JournalEntry(NamedTuple):
    old: bytes | str
    new: bytes | str
    state: int


@dataclass(frozen=True)
class JournalHeader:
    """What a journal is about."""

    source: SourceOptions  # with an absolute path, or a URL without its password
    suffixes: tuple[str, ...]
    rewrite_digest: str  # of what was done to the documents


class Journal:
    """Held by one process at a time. Only `record` waits for the disk; the rest is saved with the next."""

    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self.path = path
        self._connection = connection
        self.header: JournalHeader | None = None
        self.finished = False
        self._confirmed = 0
        with _FORMAT.errors(path):
            if not _FORMAT.is_set_up(connection, path):
                return
        text, self.finished = self._run("SELECT subject, finished FROM run")[0]
        stored = json.loads(text)
        self.header = JournalHeader(
            SourceOptions(**stored["source"]), tuple(stored["suffixes"]), stored["recipe"]
        )

    def _run(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        with _FORMAT.errors(self.path):
            return self._connection.execute(sql, values).fetchall()

    def _write(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with _FORMAT.errors(self.path):
            self._connection.executemany(sql, rows)

    def _save(self) -> None:
        with _FORMAT.errors(self.path):
            self._connection.commit()

    def start(self, header: JournalHeader) -> None:
        self._run("BEGIN EXCLUSIVE")
        if self.header is None:
            with _FORMAT.errors(self.path):
                _FORMAT.set_up(self._connection)
            stored = asdict(header)
            stored["source"] = {
                name: value for name, value in stored["source"].items() if name not in _NOT_KEPT
            }
            stored["recipe"] = stored.pop("rewrite_digest")
            self._run("INSERT INTO run VALUES (?, 0)", [json.dumps(stored)])
            self.header = header
        self._run("UPDATE run SET finished = 0")
        self._confirmed = self._last_row()
        self._save()

    def _last_row(self) -> int:
        return self._run("SELECT MAX(rowid) FROM changes")[0][0] or 0

    def is_empty(self) -> bool:
        return self.header is None or not self._last_row()

    def has_written(self) -> bool:
        return bool(
            self.header and self._run("SELECT 1 FROM changes WHERE state = ? LIMIT 1", [State.WRITTEN])
        )

    def entries(self, handles: Sequence[Handle]) -> dict[Handle, JournalEntry]:
        sql = f"SELECT * FROM changes WHERE handle IN ({', '.join('?' * len(handles))})"
        return {handle: JournalEntry(*entry) for handle, *entry in self._run(sql, handles)}

    def record(self, changes: Iterable[Edit]) -> None:
        self._write(f"INSERT OR REPLACE INTO changes VALUES (?, ?, ?, {State.INTENDED})", changes)
        self._save()

    def keep_spellings(self, spellings: Mapping[Handle, str]) -> None:
        """How the old values were escaped in their file."""
        if spellings:
            self._run("CREATE TABLE IF NOT EXISTS spellings (handle PRIMARY KEY, old NOT NULL)")
            self._write("INSERT OR REPLACE INTO spellings VALUES (?, ?)", spellings.items())
            self._save()

    def spellings(self, handles: Sequence[Handle]) -> dict[Handle, str]:
        if not self._run("SELECT 1 FROM sqlite_schema WHERE name = 'spellings'"):
            return {}
        return dict(
            self._run(f"SELECT * FROM spellings WHERE handle IN ({', '.join('?' * len(handles))})", handles)
        )

    def forget(self, handles: Iterable[Handle]) -> None:
        self._write("DELETE FROM changes WHERE handle = ?", zip(handles))
        self._confirmed = min(self._confirmed, self._last_row())

    def confirm(self) -> None:
        """All that this run has recorded is written."""
        self._run(f"UPDATE changes SET state = {State.WRITTEN} WHERE rowid > ?", [self._confirmed])
        self._confirmed = self._last_row()

    def mark_seen(self, handles: Iterable[tuple[Handle, bool]]) -> None:
        """Notes, for this undo only, each document that was found and whether it has its old content."""
        self._run("CREATE TEMP TABLE IF NOT EXISTS seen (handle PRIMARY KEY, restored) WITHOUT ROWID")
        self._write("INSERT OR REPLACE INTO seen VALUES (?, ?)", handles)

    def not_seen(self) -> Iterator[Handle]:
        self.mark_seen([])
        sql = "SELECT handle FROM changes WHERE state != ? AND handle NOT IN (SELECT handle FROM seen)"
        with _FORMAT.errors(self.path):
            for (handle,) in self._connection.execute(sql, [State.UNDONE]):
                yield handle

    def finish_undo(self) -> None:
        restored = "SELECT handle FROM seen WHERE restored"
        self._run(f"UPDATE changes SET state = {State.UNDONE} WHERE handle IN ({restored})")
        self.finish()

    def finish(self) -> None:
        self._run("UPDATE run SET finished = 1")
        self._save()


@contextmanager
def open_journal(path: Path, *, create: bool = False) -> Iterator[Journal]:
    if create:
        try:
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
            # SQLite gives its own side file the same mode.
            with suppress(FileExistsError):
                path.touch(0o600, exist_ok=False)
            if not path.stat().st_size:
                os.chmod(path, 0o600)
        except OSError as error:
            message = f"cannot write the journal {path}: {error.strerror}. Name another place with --journal."
            raise EnvironmentFailure(message) from None
    elif not path.is_file():
        raise UsageError(f"there is no journal at {path}")
    with _FORMAT.errors(path):
        connection = sqlite3.connect(path.absolute(), timeout=_LOCK_SECONDS)
    with closing(connection):
        with _FORMAT.errors(path):
            connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            connection.execute("PRAGMA page_size = 32768")  # whole documents fit, so there are fewer writes
        journal = Journal(path, connection)
        try:
            yield journal
        finally:
            with suppress(sqlite3.Error):
                connection.commit()
                # This has SQLite delete the side file of a killed run, even if nothing was written since.
                for pragma in ("locking_mode = NORMAL", "journal_mode = PERSIST", "journal_mode = DELETE"):
                    connection.execute(f"PRAGMA {pragma}")
