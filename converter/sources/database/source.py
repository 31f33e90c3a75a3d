"""A column of a database table as a source."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from operator import itemgetter
from pathlib import Path

from converter.model.documents import Handle
from converter.model.findings import Finding
from converter.sources.base import Documents, Source, Writer
from converter.sources.cells import content_of, find_column
from converter.sources.database import tables
from converter.sources.database.connection import connect, sqlite_file, without_password
from converter.sources.database.keys import key_text, optional_key
from converter.sources.database.paging import read_rows
from converter.sources.database.writer import TableWriter
from converter.sources.row_changes import RowChanges
from converter.sources.rows import RowDocuments, RowSource


@dataclass(frozen=True)
class TableSource(RowSource):
    changes: RowChanges | None = None

    @property
    def path(self) -> Path | None:
        return sqlite_file(self.options.source)

    @property
    def location(self) -> str:
        return without_password(self.options.source)

    def _read(self, suffixes: Collection[str], with_fields: bool) -> Documents:
        options = self.options
        with connect(options.source) as database:
            table = tables.open_table(database, options.table or "")
            key = optional_key(table, options)
            column = table.column(options.column or "")
            documents = RowDocuments(options, table.column, with_fields)
            is_whole = with_fields or options.result_column
            names = list(table.columns if is_whole else dict.fromkeys([column, *documents.columns]))
            width = len(key.columns) if key else 1
            content_at = width + names.index(column)
            if key:
                key.check_unique(options.where)
                if keyless := key.count_keyless(options.where):
                    message = f"rows whose {key} is NULL are left out: {keyless:,}."
                    yield Finding(
                        "no-key", "error", table.name, None, f"{message} Use another --key, or --where."
                    )
            rows = read_rows(table, key, names, options.where)
            if not key:
                rows = ((number, *row) for number, row in enumerate(rows, 1))
            handle_of = key.handle if key else itemgetter(0)
            if self.changes:
                rows = self.changes.changed(rows, lambda row: key_text(handle_of(row), width > 1))
            for row in rows:
                handle = handle_of(row)
                fields = dict(zip(names, row[width:], strict=False)) if is_whole or documents.columns else {}
                content = content_of(fields, column, options.result_column) if is_whole else row[content_at]
                yield documents.of(key_text(handle, width > 1), handle, content, fields)

    def only_changed(self, changes: RowChanges) -> Source | None:
        return None if self.options.fetch else replace(self, changes=changes)

    def columns_and_key(self) -> tuple[Sequence[str], str | None]:
        with connect(self.options.source) as database:
            table = tables.open_table(database, self.options.table or "")
            key = optional_key(table, self.options)
            return table.columns, str(key) if key else None

    def document_column(self) -> str:
        return find_column(self.options.column or "", self.columns_and_key()[0], self.options.source)

    def key_of(self, handle: Handle) -> str:
        is_array = "," in (self.options.key or "") and str(handle).startswith("[")
        return key_text(handle, is_array)

    @contextmanager
    def writer(self) -> Iterator[Writer]:
        if not self.is_writable:
            super().writer()
        with connect(self.options.source) as database:
            yield TableWriter(database, self.options)
