"""A CSV, JSON or XML file of records as a source."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from converter.model.documents import Document
from converter.model.errors import UsageError
from converter.model.findings import Finding
from converter.sources.base import Documents, Writer
from converter.sources.compression import format_suffix
from converter.sources.copies import Add
from converter.sources.dataset.condition import matching
from converter.sources.dataset.documents import RecordDocuments, xml_portions
from converter.sources.dataset.file import Dataset, key_columns, keyed_records
from converter.sources.dataset.opening import is_json, source_dataset
from converter.sources.dataset.writer import copy_dataset, dataset_writer, repeated_keys, with_handles
from converter.sources.records.base import RecordFile
from converter.sources.rows import RowSource


@dataclass(frozen=True)
class DatasetSource(RowSource):
    # Filled when a writer is opened: it costs a pass over the file, and only changes need it.
    repeated_keys: set[str] = field(default_factory=set, compare=False)

    def _opened(self, suffixes: Collection[str]) -> RecordFile:
        options, path = self.options, Path(self.options.source)
        if not options.column and (".xml" not in suffixes or is_json(path)):
            columns = ", ".join(name for name in source_dataset(options).columns if name != ".")[:500]
            raise UsageError(f"name the column that holds the documents, with --column. There are: {columns}")
        return source_dataset(options)

    def _read(self, suffixes: Collection[str], with_fields: bool) -> Documents:
        options, dataset = self.options, self._opened(suffixes)
        documents = RecordDocuments(options, dataset, with_fields)
        records = with_handles(keyed_records(dataset, options.key), self.repeated_keys)
        return documents.of(matching(records, dataset, options.where) if options.where else records)

    def portions(self, suffixes: Collection[str]) -> Iterator[Iterable[Document | Finding]] | None:
        options = self.options
        if not options.records or options.where or options.fetch:
            return None
        from converter.sources.records.xml_file import XmlFile

        file = self._opened(suffixes)
        # A record's number depends on how many before it meet the condition.
        if not isinstance(file, XmlFile) or (file.condition and not options.key):
            return None
        portions = xml_portions(options, file)
        return chain([next(portions)], portions)

    def columns_and_key(self) -> tuple[Sequence[str], str | None]:
        dataset = source_dataset(self.options)
        return dataset.all_columns(), ",".join(key_columns(dataset, self.options.key)) or None

    def document_column(self) -> str:
        return source_dataset(self.options).column(self.options.column or ".")

    def other_places(self, is_wanted: Callable[[str], bool]) -> Counter[str]:
        """The number of wanted values outside --column, by the options that would take them."""
        from converter.sources.records.other_places import other_places  # lxml is slow to import

        return other_places(source_dataset(self.options), self.document_column(), is_wanted)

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
