"""Writing to a staged folder. A page's file is whole before the log names it."""

import hashlib
import mimetypes
import os
import re
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from converter.model.credentials import redact
from converter.model.errors import EnvironmentFailure, UsageError
from converter.sources.http.addresses import current_key
from converter.sources.http.log import LoggedFetch, open_log
from converter.sources.http.outcomes import Download, FetchFailure
from converter.system.files import write_whole
from converter.system.locks import locked

_SAVE = f"REPLACE INTO fetches VALUES ({', '.join('?' * len(LoggedFetch._fields))})"
_NOT_IN_A_NAME = re.compile(r"[^a-z0-9]+")


class Stage:
    def __init__(self, folder: Path, log: sqlite3.Connection) -> None:
        self._folder = str(folder)
        self._draft = str(folder / ".draft")
        self._log = log

    def entry(self, url: str) -> LoggedFetch | None:
        """None also if the file is lost: deleted, or emptied by a power cut."""
        row = self._log.execute("SELECT * FROM fetches WHERE url = ?", [url]).fetchone()
        entry = LoggedFetch(*row) if row else None
        try:
            if entry and entry.size and not os.path.getsize(f"{self._folder}/{entry.file}"):
                return None
        except FileNotFoundError:
            return None
        return entry

    def save_page(self, url: str, page: Download, before: LoggedFetch | None) -> LoggedFetch:
        if page.status == 304 and before:
            return self._save(before._replace(status=304, fetched_at=time.time(), failure=None))
        file = (before and before.file) or _file_name(url, page.media_type)
        try:
            write_whole(f"{self._folder}/{file}", page.body, self._draft)
        except OSError as error:
            raise EnvironmentFailure(f"cannot write to {self._folder}: {error.strerror}") from None
        copy = (file, page.url, page.charset, page.etag, page.last_modified, len(page.body))
        return self._save(LoggedFetch(url, page.status, time.time(), None, *copy, page.checksum))

    def save_failure(self, url: str, failure: FetchFailure, before: LoggedFetch | None) -> LoggedFetch:
        """An earlier copy stays: it may be the last one there is."""
        entry = before or LoggedFetch(url, None, 0)
        return self._save(entry._replace(status=failure.status, fetched_at=time.time(), failure=str(failure)))

    def discard(self, entry: LoggedFetch, reason: str) -> None:
        self._save(LoggedFetch(entry.url, entry.status, entry.fetched_at, reason))
        os.unlink(f"{self._folder}/{entry.file}")

    def hide_logged_secrets(self) -> None:
        """Renames the rows and files whose URLs show a secret, so that they are not fetched again."""
        rows = self._log.execute("SELECT * FROM fetches WHERE url LIKE '%=%' OR final_url LIKE '%=%'")
        for old in [entry for entry in map(LoggedFetch._make, rows) if _hidden(entry) != entry]:
            new = _hidden(old)
            if old.file and new.url != old.url:
                new = new._replace(file=_file_name(new.url, "") + os.path.splitext(old.file)[1])
                with suppress(FileNotFoundError):  # lost, or renamed just before a kill
                    os.renames(f"{self._folder}/{old.file}", f"{self._folder}/{new.file}")
            self._save(new)
            self._log.execute("DELETE FROM fetches WHERE url = ? AND url != ?", [old.url, new.url])

    def _save(self, entry: LoggedFetch) -> LoggedFetch:
        self._log.execute(_SAVE, entry)
        return entry


def _hidden(entry: LoggedFetch) -> LoggedFetch:
    return entry._replace(url=current_key(entry.url), final_url=entry.final_url and redact(entry.final_url))


def _file_name(url: str, media_type: str) -> str:
    digest = hashlib.sha256(url.encode()).hexdigest()
    words = _NOT_IN_A_NAME.sub("-", url.lower().partition("://")[2])[-80:].strip("-")
    ending = ".html" if "html" in media_type else mimetypes.guess_extension(media_type) or ""
    return f"pages/{digest[:2]}/{words}-{digest[2:18]}{ending}"


@contextmanager
def open_stage(folder: Path) -> Iterator[Stage]:
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"--output must be a folder, and {folder} is a file")
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder, f"another `html fetch` is filling {folder}"), open_log(folder, create=True) as log:
        assert log
        log.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
        try:
            log.execute("PRAGMA secure_delete = ON")
            stage = Stage(folder, log)
            stage.hide_logged_secrets()
            yield stage
        finally:
            (folder / ".draft").unlink(missing_ok=True)
            # A log in WAL mode cannot be read from a read-only folder. A reader may be in the way just now.
            with suppress(sqlite3.OperationalError):
                log.execute("PRAGMA journal_mode = DELETE")
