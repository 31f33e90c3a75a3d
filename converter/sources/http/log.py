"""The SQLite log of a staged folder: a row for each URL."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from converter.model.errors import EnvironmentFailure
from converter.system.sqlite import SqliteFormat

LOG_FILE = "fetch-log.sqlite"

_TABLE = """CREATE TABLE fetches (
    url TEXT PRIMARY KEY, status INTEGER, fetched_at REAL NOT NULL, failure TEXT, file TEXT, final_url TEXT,
    charset TEXT, etag TEXT, last_modified TEXT, size INTEGER, checksum INTEGER
) WITHOUT ROWID"""
_FORMAT = SqliteFormat("a fetch log", "the log", 1, b"", (_TABLE,), EnvironmentFailure)


class LoggedFetch(NamedTuple):
    """The last attempt at a URL and, from `file` on, the copy that is staged."""

    url: str
    status: int | None
    fetched_at: float
    failure: str | None = None
    file: str | None = None
    final_url: str | None = None
    charset: str | None = None
    etag: str | None = None
    last_modified: str | None = None
    size: int | None = None
    checksum: int | None = None


@contextmanager
def open_log(folder: Path, *, create: bool = False) -> Iterator[sqlite3.Connection | None]:
    """None while a first fetch has not set it up yet."""
    path = folder / LOG_FILE
    with (
        _FORMAT.errors(path),
        closing(sqlite3.connect(path, timeout=30, isolation_level=None, check_same_thread=False)) as log,
    ):
        is_set_up = _FORMAT.is_set_up(log, path)
        if create and not is_set_up:
            log.execute("BEGIN")
            _FORMAT.set_up(log)
            log.execute("COMMIT")
        yield log if create or is_set_up else None
