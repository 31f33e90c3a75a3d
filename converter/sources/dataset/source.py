"""A CSV or JSON Lines file as a source."""

from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from itertools import chain
from pathlib import Path

from converter.model.findings import Finding
from converter.sources.base import Documents, Writer
from converter.sources.cells import content_of
from converter.sources.copies import Add
from converter.sources.dataset.file import keyed_records, source_dataset
from converter.sources.dataset.writer import check_dataset_key, copy_dataset, dataset_writer
from converter.sources.rows import RowAddresses, RowSource, row_document


class DatasetSource(RowSource):
    def _read(self, suffixes: Collection[str], with_fields: bool) -> Documents:
        options, dataset = self.options, source_dataset(self.options)
        column = dataset.column(options.column or "")
        addresses = RowAddresses(options, dataset.column)
        for key, record in keyed_records(dataset, options.key):
            if record.fault:
                yield Finding("faulty-row", "error", options.source, record.line, record.fault)
            elif record.fields is not None:
                content = content_of(record.fields, column, options.result_column)
                yield row_document(key, key, content, record.fields, addresses, with_fields)

    def columns_and_key(self) -> tuple[Sequence[str], str | None]:
        """In JSON Lines, any record may bring a new column."""
        dataset, key = source_dataset(self.options), self.options.key
        later = () if dataset.delimiter else (name for row in dataset.records() for name in row.fields or ())
        return list(dict.fromkeys(chain(dataset.columns, later))), key and dataset.column(key)

    def writer(self) -> AbstractContextManager[Writer]:
        if not self.is_writable:
            return super().writer()
        check_dataset_key(self.options)
        return dataset_writer(self.options, Path(self.options.source))

    def copy_needs_fields(self, destination: Path) -> bool:
        return super().copy_needs_fields(destination) and not self._is_alike(destination)

    def copy(self, destination: Path, suffix: str) -> AbstractContextManager[Add]:
        if self._is_alike(destination):
            return copy_dataset(self.options, destination)
        if not self.copy_needs_fields(destination):
            check_dataset_key(self.options)  # rows with one key would share a file
        return super().copy(destination, suffix)

    def _is_alike(self, destination: Path) -> bool:
        return self.is_writable and destination.suffix.lower() == Path(self.options.source).suffix.lower()
