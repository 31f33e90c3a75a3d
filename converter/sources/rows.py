"""What datasets and tables share: their rows are documents, each with its own address."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote, urljoin

from converter.model.credentials import redact_content
from converter.model.documents import Content, Document, Handle, SourceOptions, check_size
from converter.model.errors import InputError, UsageError
from converter.model.findings import Finding, unreadable
from converter.sources.base import Source
from converter.sources.cells import find_column, plain
from converter.sources.copies import Add, copy_by_key
from converter.sources.dataset.file import (
    DATASET_SUFFIXES,
    writing_dataset,
)

_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")


class RowAddresses:
    """A row's address, from --url-column or --url-template, relative to --base-url."""

    def __init__(self, source: SourceOptions, column: Callable[[str], str]) -> None:
        self.base = source.base_url
        self.url_column = source.url_column and column(source.url_column)
        self.start, *rest = _PLACEHOLDER.split(source.url_template or "")
        # Each placeholder's column, or None for the key, with the text after it.
        names = [None if name in ("key", "") else column(name) for name in rest[::2]]
        self.places = list(zip(names, rest[1::2], strict=True))
        if source.url_template and not names:
            raise UsageError("--url-template needs {key} or a column's name in braces")
        self.columns = [name for name in (self.url_column, *names) if name]
        self.wanted = bool(source.url_column or source.url_template)

    def of(self, key: str, fields: Mapping[str, Any]) -> str | None:
        if self.url_column:
            url = plain(fields.get(self.url_column)).strip()
        else:
            url = self.start
            for name, following in self.places:
                value = plain(fields.get(name)) if name else key
                url += (value if value.isdecimal() and value.isascii() else quote(value)) + following
        try:
            return redact_content(urljoin(self.base, url) if self.base else url) if url else None
        except ValueError:
            raise InputError("the row's address is not a URL") from None


def row_document(
    key: str, handle: Handle, content: object, fields: dict[str, Any], addresses: RowAddresses, keep: bool
) -> Document | Finding:
    try:
        if type(content) is str or type(content) is bytes:
            check_size(len(content))
        elif content is not None:
            kind = "text that is not UTF-8" if isinstance(content, bytes) else "something other than text"
            raise InputError(f"the cell holds {kind}")
        url = addresses.of(key, fields) if addresses.wanted else None
    except InputError as error:
        return unreadable(error, key)
    return Document(key, content, url, None, fields if keep else None, handle)


class RowSource(Source):
    has_rows = True

    def copy_needs_fields(self, destination: Path) -> bool:
        return not self.options.fetch and destination.suffix.lower() in DATASET_SUFFIXES

    def copy(self, destination: Path, suffix: str) -> AbstractContextManager[Add]:
        if self.copy_needs_fields(destination):
            return self._copy_as_dataset(destination)
        others = "" if self.options.fetch else ", or a .csv or .jsonl file"
        return copy_by_key(self.path, destination, suffix, others)

    @contextmanager
    def _copy_as_dataset(self, destination: Path) -> Iterator[Add]:
        columns, _ = self.columns_and_key()
        column = find_column(self.options.column or "", columns, self.options.source) if columns else ""
        with writing_dataset(destination, columns, self.path) as write:

            def add(document: Document, content: Content) -> None:
                write((document.fields or {}) | {column: content})

            yield add
