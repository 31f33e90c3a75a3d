"""One URL as a source, or a folder that `html fetch` filled or is filling."""

import os
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager
from pathlib import Path

from converter.model.credentials import redact
from converter.model.documents import Document
from converter.model.findings import Finding
from converter.sources.base import Documents, Source
from converter.sources.copies import Add, copy_as_files
from converter.sources.http.log import LOG_FILE, open_log

_NEXT_PAGES = """
SELECT url, file, final_url, charset, size FROM fetches
WHERE url > ? AND file IS NOT NULL ORDER BY url LIMIT 1000
"""


def is_staged(folder: Path) -> bool:
    return (folder / LOG_FILE).is_file()


def read_staged(folder: Path) -> Iterator[Document | Finding]:
    """The pages in the order of their URLs. A finding stands for one whose file is lost."""
    last = ""
    while True:
        # No lock is held while the caller works, so a fetch may begin or end meanwhile.
        with open_log(folder) as log:
            rows = log.execute(_NEXT_PAGES, [last]).fetchall() if log else []
        if not rows:
            return
        last = rows[-1][0]
        for url, file, final_url, charset, size in rows:
            if redact(url) != url:
                from converter.sources.http.addresses import current_key  # slow to import

                url = current_key(url)
            try:
                with open(os.path.join(folder, file), "rb", buffering=0) as page:
                    content = page.readall()
            except FileNotFoundError:
                content = b""
            if size and not content:
                yield Finding("unreadable", "error", url, None, f"{file} is lost; run `html fetch` again")
            else:
                yield Document(url, content, final_url and redact(final_url), charset)


class StagedSource(Source):
    is_writable = False

    def _read(self, suffixes: Collection[str], with_fields: bool) -> Documents:
        return read_staged(Path(self.options.source))


class UrlSource(Source):
    is_single, is_writable, path = True, False, None

    @property
    def origin(self) -> str:
        return self.options.source

    def _read(self, suffixes: Collection[str], with_fields: bool) -> Documents:
        from converter.sources.http.column import fetch_documents

        return fetch_documents([Document(redact(self.options.source), self.options.source)], self.options)

    def copy(self, destination: Path, suffix: str) -> AbstractContextManager[Add]:
        if destination.suffix:
            return copy_as_files(lambda _: destination, None)
        return super().copy(destination, suffix)
