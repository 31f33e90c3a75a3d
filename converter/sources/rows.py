"""The rows of datasets and tables as documents, each with its own address."""

import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote, urljoin

from converter.model.credentials import redact_content
from converter.model.documents import Document, Handle, SourceOptions, check_size
from converter.model.errors import InputError, UsageError
from converter.model.findings import Finding, unreadable
from converter.sources.cells import content_of, plain
from converter.sources.dataset.file import Dataset, Record, open_dataset

_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")


class _Addresses:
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


def _document(
    key: str, handle: Handle, content: object, fields: dict[str, Any], addresses: _Addresses, keep: bool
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


def source_dataset(source: SourceOptions) -> Dataset:
    return open_dataset(Path(source.source), source.column or "")


def keyed_records(dataset: Dataset, key: str | None) -> Iterator[tuple[str, Record]]:
    """Each record with its key: without a key column, the row's number. What is no row has the key ''."""
    key = key and dataset.column(key)
    number = 0
    for record in dataset.records():
        number += bool(record.fields is not None or record.fault)
        if record.fields is None:
            yield "", record
        elif text := plain(record.fields.get(key)).strip() if key else str(number):
            yield text, record
        else:
            yield "", record._replace(fault=f"the row has no {key}")


def read_dataset(source: SourceOptions, with_fields: bool) -> Iterator[Document | Finding]:
    dataset = source_dataset(source)
    column = dataset.column(source.column or "")
    addresses = _Addresses(source, dataset.column)
    for key, record in keyed_records(dataset, source.key):
        if record.fault:
            yield Finding("faulty-row", "error", source.source, record.line, record.fault)
        elif record.fields is not None:
            content = content_of(record.fields, column, source.result_column)
            yield _document(key, key, content, record.fields, addresses, with_fields)


def read_table(source: SourceOptions, with_fields: bool) -> Iterator[Document | Finding]:
    from converter.sources.database import tables
    from converter.sources.database.connection import connect

    with connect(source.source) as database:
        table = tables.open_table(database, source.table or "")
        key = tables.optional_key(table, source)
        column = table.column(source.column or "")
        addresses = _Addresses(source, table.column)
        needed = [column, key or column, *addresses.columns]
        is_whole = with_fields or source.result_column
        names = list(table.columns if is_whole else dict.fromkeys(needed))
        content_at, key_at = names.index(column), names.index(key or column)
        if key:
            tables.check_unique(table, key, source.where)
            if keyless := tables.count_keyless(table, key, source.where):
                message = (
                    f"rows whose {key} is NULL are left out: {keyless:,}. Use another --key, or --where."
                )
                yield Finding("no-key", "error", table.name, None, message)
        for number, row in enumerate(tables.read_rows(table, key, names, source.where), 1):
            handle = tables.handle_of(row[key_at]) if key else number
            fields = dict(zip(names, row, strict=False)) if is_whole or addresses.columns else {}
            content = content_of(fields, column, source.result_column) if is_whole else row[content_at]
            yield _document(tables.key_text(handle), handle, content, fields, addresses, with_fields)
