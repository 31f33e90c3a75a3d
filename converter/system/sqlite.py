"""SQLite files of our own, which say what they are and which format they have."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from converter.model.errors import EnvironmentFailure, Reqs2ttlError, refuse_newer


@dataclass(frozen=True)
class SqliteFormat:
    name: str  # as in "this is not …"
    noun: str  # as in "cannot write …"
    version: int
    mark: bytes  # SQLite's application_id
    tables: tuple[str, ...]
    refusal: type[Reqs2ttlError]  # for a file that is something else

    def is_set_up(self, connection: sqlite3.Connection, path: Path) -> bool:
        """False for an empty file. Refuses another program's, and a newer release's."""
        mark, version, tables = connection.execute(
            "SELECT *, (SELECT COUNT(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if tables and mark != int.from_bytes(self.mark):
            raise self.refusal(f"{path}: this is not {self.name}")
        refuse_newer(path, version, self.version)
        return bool(tables)

    def set_up(self, connection: sqlite3.Connection) -> None:
        """Inside the caller's transaction."""
        marks = (f"application_id = {int.from_bytes(self.mark)}", f"user_version = {self.version}")
        for statement in (*self.tables, *(f"PRAGMA {mark}" for mark in marks)):
            connection.execute(statement)

    @contextmanager
    def errors(self, path: Path) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            cause = getattr(error, "sqlite_errorname", "")
            if cause in ("SQLITE_NOTADB", "SQLITE_CORRUPT"):
                raise self.refusal(f"{path}: this is not {self.name}, or a damaged one") from None
            if cause.startswith("SQLITE_BUSY"):
                raise EnvironmentFailure(
                    f"another run or another program is using {self.noun} {path}"
                ) from None
            raise EnvironmentFailure(f"cannot write {self.noun} {path}: {error}") from None
