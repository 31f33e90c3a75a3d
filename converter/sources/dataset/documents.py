"""A file's records as documents."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from converter.model.documents import SourceOptions
from converter.model.errors import InputError
from converter.model.findings import Finding, unreadable
from converter.sources.base import Documents
from converter.sources.cells import content_of
from converter.sources.dataset.file import key_columns, with_keys
from converter.sources.records.base import Record, RecordFile
from converter.sources.rows import RowDocuments

if TYPE_CHECKING:
    from converter.sources.records.xml_file import Unparsed, XmlFile

_PORTION_CHARACTERS = 1 << 20
_PORTION_RECORDS = 2000


class RecordDocuments:
    def __init__(self, options: SourceOptions, dataset: RecordFile, with_fields: bool) -> None:
        self._source, self._result_column = options.source, options.result_column
        self._column = dataset.column(options.column or ".")
        self._rows = RowDocuments(options, dataset.column, with_fields)

    def of(self, records: Iterable[tuple[str, str, Record]]) -> Documents:
        """Takes each record with its key and handle."""
        for key, handle, (line, _, fields, fault) in records:
            if handle != key:
                message = f"an earlier record has the key {key} too"
                yield Finding("same-key", "warning", self._source, line, message)
            if fault:
                yield Finding("faulty-row", "error", self._source, line, fault)
            elif fields is not None:
                try:
                    content = content_of(fields, self._column, self._result_column)
                except InputError as error:
                    yield unreadable(error, key)
                else:
                    yield self._rows.of(key, handle, content, fields)


@dataclass(frozen=True)
class XmlPortion:
    """Some records, parsed only by the process that goes through them. That is half the work of a run."""

    file: "XmlFile"
    documents: RecordDocuments
    key_columns: Sequence[str]
    rows_before: int
    parts: "list[Record | Unparsed]"

    def __iter__(self) -> Documents:
        records = (part if isinstance(part, Record) else self.file.parsed(*part) for part in self.parts)
        keyed = with_keys(records, self.key_columns, self.rows_before)
        return self.documents.of((key, key, record) for key, record in keyed)


def xml_portions(options: SourceOptions, file: "XmlFile") -> Iterator[XmlPortion]:
    shared = file, RecordDocuments(options, file, with_fields=False), key_columns(file, options.key)
    parts: list[Record | Unparsed] = []
    rows = size = 0
    for part in file.parts():
        if not isinstance(part, Record):
            line, _, document, around = part
            parts.append((line, "", document, around))  # only a writer needs the text
            size += len(document)
        elif part.fault:
            parts.append(part)
        if size >= _PORTION_CHARACTERS or len(parts) == _PORTION_RECORDS:
            yield XmlPortion(*shared, rows, parts)
            rows, size, parts = rows + len(parts), 0, []
    yield XmlPortion(*shared, rows, parts)
