"""The SQLite log of a staged folder: a row for each URL."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from converter.model.errors import EnvironmentFailure

LOG_FILE = "fetch-log.sqlite"
FORMAT_VERSION = 1

CREATE_LOG = f"""
BEGIN;
CREATE TABLE IF NOT EXISTS fetches (
    url TEXT PRIMARY KEY, status INTEGER, fetched_at REAL NOT NULL, failure TEXT, file TEXT, final_url TEXT,
    charset TEXT, etag TEXT, last_modified TEXT, size INTEGER, checksum INTEGER
) WITHOUT ROWID;
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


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
def open_log(folder: Path) -> Iterator[sqlite3.Connection]:
    """Refuses the log of a newer release before anything is written."""
    path = folder / LOG_FILE
    try:
        with closing(sqlite3.connect(path, timeout=30, isolation_level=None, check_same_thread=False)) as log:
            if (version := log_version(log)) > FORMAT_VERSION:
                raise EnvironmentFailure(
                    f"{path} has format {version}, from a newer reqs2ttl; this one knows format "
                    f"{FORMAT_VERSION}. Upgrade reqs2ttl or use another folder."
                )
            yield log
    except sqlite3.Error as error:
        raise EnvironmentFailure(f"cannot use {path}: {error}") from None


def log_version(log: sqlite3.Connection) -> int:
    """0 until the table is there."""
    return int(log.execute("PRAGMA user_version").fetchone()[0])
