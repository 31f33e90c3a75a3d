"""What a migration keeps on disk: the old-to-new map, and the documents that wait for their wave."""

import pickle
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from converter.model.errors import UsageError
from converter.system.sqlite import SqliteFormat

_TABLE = "CREATE TABLE documents (key TEXT PRIMARY KEY, old_url TEXT, new_url TEXT, links TEXT)"
_FORMAT = SqliteFormat("the state of a migration", "the state", 1, b"rqmg", (_TABLE,), UsageError)


class Recorded(NamedTuple):
    key: str
    old_url: str | None
    new_url: str | None  # None from just before `create` is called until it has returned
    links: str | None  # a digest of the new URLs that the target's copy links to


class MigrationState:
    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self._path = path
        self._connection = connection
        self._prepare()

    def _execute(self, statement: str, values: Sequence[object] = ()) -> list[Any]:
        # Here and not around the whole run, where it would also catch the errors of the user's functions.
        with _FORMAT.errors(self._path):
            return self._connection.execute(statement, values).fetchall()

    def _prepare(self) -> None:
        self._execute("PRAGMA locking_mode = EXCLUSIVE")  # two runs at once would create everything twice
        self._execute("BEGIN EXCLUSIVE")
        with _FORMAT.errors(self._path):
            if not _FORMAT.is_set_up(self._connection, self._path):
                _FORMAT.set_up(self._connection)
        self._execute("CREATE TABLE IF NOT EXISTS aliases (place TEXT PRIMARY KEY, new_url TEXT)")
        self._execute("COMMIT")
        self._execute("PRAGMA journal_mode = WAL")
        self._execute("PRAGMA synchronous = FULL")  # the target remembers a creation through a power cut
        self._execute("CREATE TEMP TABLE waiting (key TEXT PRIMARY KEY, item BLOB)")

    def recorded(self, key: str) -> Recorded | None:
        rows = self._execute("SELECT * FROM documents WHERE key = ?", [key])
        return Recorded(*rows[0]) if rows else None

    def created(self) -> list[Recorded]:
        rows = self._execute("SELECT * FROM documents WHERE new_url IS NOT NULL ORDER BY rowid")
        return [Recorded(*row) for row in rows]

    def record(self, document: Recorded) -> None:
        self._execute(
            "INSERT INTO documents VALUES (?, ?, ?, ?) "
            "ON CONFLICT (key) DO UPDATE SET new_url = excluded.new_url, links = excluded.links",
            document,
        )

    def aliases(self) -> dict[str, str]:
        """The new URL for each further address that a created document had."""
        return dict(self._execute("SELECT place, new_url FROM aliases"))

    def record_alias(self, place: str, new_url: str) -> None:
        self._execute("INSERT OR IGNORE INTO aliases VALUES (?, ?)", [place, new_url])

    def forget(self, key: str) -> None:
        self._execute("DELETE FROM documents WHERE key = ?", [key])

    def set_aside(self, key: str, item: object) -> bool:
        """Keeps the item for this run only. False if the key is taken."""
        before = self._connection.total_changes
        self._execute("INSERT OR IGNORE INTO waiting VALUES (?, ?)", [key, pickle.dumps(item)])
        return self._connection.total_changes > before

    def take(self, key: str) -> Any:
        return pickle.loads(self._execute("SELECT item FROM waiting WHERE key = ?", [key])[0][0])


@contextmanager
def open_state(path: Path) -> Iterator[MigrationState]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with _FORMAT.errors(path):
        connection = sqlite3.connect(path, timeout=1, isolation_level=None)
    with closing(connection):
        yield MigrationState(path, connection)
