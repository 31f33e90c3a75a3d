"""A CSV, JSON or XML file of records as a source."""

from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path

from converter.model.errors import InputError, UsageError
from converter.model.findings import Finding, unreadable
from converter.sources.base import Documents, Writer
from converter.sources.cells import content_of
from converter.sources.compression import format_suffix
from converter.sources.copies import Add
from converter.sources.dataset.condition import matching
from converter.sources.dataset.file import Dataset, key_columns, keyed_records
from converter.sources.dataset.opening import is_json, source_dataset
from converter.sources.dataset.writer import copy_dataset, dataset_writer, repeated_keys, with_handles
from converter.sources.rows import RowDocuments, RowSource


@dataclass(frozen=True)
class DatasetSource(RowSource):
    # Filled when a writer is opened: it costs a pass over the file, and only changes need it.
    repeated_keys: set[str] = field(default_factory=set, compare=False)

    def _read(self, suffixes: Collection[str], with_fields: bool) -> Documents:
        options, path = self.options, Path(self.options.source)
        if not options.column and (".xml" not in suffixes or is_json(path)):
            columns = ", ".join(name for name in source_dataset(options).columns if name != ".")[:500]
            raise UsageError(f"name the column that holds the documents, with --column. There are: {columns}")
        dataset = source_dataset(options)
        column = dataset.column(options.column or ".")
        documents = RowDocuments(options, dataset.column, with_fields)
        records = with_handles(keyed_records(dataset, options.key), self.repeated_keys)
        for key, handle, record in matching(records, dataset, options.where) if options.where else records:
            if handle != key:
                yield Finding(
                    "same-key",
                    "warning",
                    options.source,
                    record.line,
                    f"an earlier record has the key {key} too",
                )
            if record.fault:
                yield Finding("faulty-row", "error", options.source, record.line, record.fault)
            elif record.fields is not None:
                try:
                    content = content_of(record.fields, column, options.result_column)
                except InputError as error:
                    yield unreadable(error, key)
                else:
                    yield documents.of(key, handle, content, record.fields)

    def columns_and_key(self) -> tuple[Sequence[str], str | None]:
        dataset = source_dataset(self.options)
        return dataset.all_columns(), ",".join(key_columns(dataset, self.options.key)) or None

    def document_column(self) -> str:
        return source_dataset(self.options).column(self.options.column or ".")

    def writer(self) -> AbstractContextManager[Writer]:
        if not self.is_writable:
            return super().writer()
        # An export is not the user's to mend, and WordPress's own repeats some records.
        is_export = not isinstance(source_dataset(self.options), Dataset)
        self.repeated_keys.update(repeated_keys(self.options, are_allowed=is_export))
        return dataset_writer(self.options, Path(self.options.source), self.repeated_keys)

    def copy_needs_fields(self, destination: Path) -> bool:
        return super().copy_needs_fields(destination) and not self._is_alike(destination)

    def copy(self, destination: Path, suffix: str) -> AbstractContextManager[Add]:
        if self._is_alike(destination):
            return copy_dataset(self.options, destination)
        if not self.copy_needs_fields(destination):
            repeated_keys(self.options, are_allowed=False)  # rows with one key would share a file
        return super().copy(destination, suffix)

    def _is_alike(self, destination: Path) -> bool:
        return self.is_writable and format_suffix(destination) == format_suffix(Path(self.options.source))
