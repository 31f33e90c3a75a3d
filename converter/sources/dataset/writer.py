"""Changes to the cells of a CSV, JSON or XML file. All other bytes stay."""

import sqlite3
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import BinaryIO

from converter.model.documents import Content, Document, Edit, Handle, SourceOptions
from converter.model.errors import EnvironmentFailure, InputError
from converter.sources.base import Settle
from converter.sources.cells import content_of, match_column, split_cells
from converter.sources.compression import replacing_packed
from converter.sources.copies import Add
from converter.sources.dataset.file import keyed_records
from converter.sources.dataset.opening import source_dataset
from converter.sources.records.base import Record
from converter.system.files import still_as_now


class DatasetWriter:
    """Takes changes in the file's order, and copies the records between them to a draft."""

    writes_at_once = False

    def __init__(
        self, source: SourceOptions, destination: Path, repeated: Container[str], stack: ExitStack
    ) -> None:
        self._path = Path(source.source)
        self._check = still_as_now(self._path)
        self._dataset = source_dataset(source)
        self._column = self._dataset.column(source.column or ".")
        self._result = source.result_column
        self._lacks_result = bool(self._result and not match_column(self._result, self._dataset.columns))
        self._records = with_handles(keyed_records(self._dataset, source.key), repeated)
        self._destination = destination
        self._stack = stack
        self._draft: BinaryIO | None = None
        self.spellings: dict[Handle, str] = {}

    def _write(self, text: str) -> None:
        if self._draft is None:
            copy_of = None if self._destination == self._path else self._path
            draft = replacing_packed(
                self._destination, in_place=not copy_of, copy_of=copy_of, last_check=self._check
            )
            self._draft = self._stack.enter_context(draft)
        self._draft.write(text.encode(self._dataset.encoding, "surrogateescape"))

    def _unchanged(self, record: Record) -> str:
        return self._dataset.widened(record, [self._result or ""]) if self._lacks_result else record.text

    def _changed(self, record: Record, change: Edit) -> str:
        dataset = self._dataset
        if self._result:
            column = match_column(self._result, record.fields or ()) or self._result
            return dataset.changed(record, column, split_cells(change.new)[1])
        if span := dataset.escaped_span(record, self._column):
            start, end = span
            if (spelling := self.spellings.get(change.handle)) is not None:
                return record.text[:start] + spelling + record.text[end:]
            self.spellings[change.handle] = record.text[start:end]
        return dataset.changed(record, self._column, change.new)

    def swap(self, changes: Sequence[Edit], settle: Settle) -> dict[Handle, str]:
        refused: dict[Handle, str] = {}
        for change in changes:
            for _, handle, record in self._records:
                fields = record.fields if handle == change.handle else None
                if fields is not None and content_of(fields, self._column, self._result) == change.old:
                    if reason := self._write_changed(record, change):
                        refused[change.handle] = reason
                    break
                self._write(self._unchanged(record))
        return refused

    def _write_changed(self, record: Record, change: Edit) -> str | None:
        try:
            self._write(self._changed(record, change))
            return None
        except UnicodeEncodeError as error:
            reason = f"the file is in {self._dataset.encoding}, without {error.object[error.start]!r}"
        except InputError as error:
            reason = error.message
        self._write(self._unchanged(record))
        return reason

    def finish(self) -> None:
        if self._draft or self._destination != self._path:
            self._write("")
            for _, _, record in self._records:
                self._write(self._unchanged(record))


@contextmanager
def dataset_writer(
    source: SourceOptions, destination: Path, repeated: Container[str] = ()
) -> Iterator[DatasetWriter]:
    with ExitStack() as stack:
        target = DatasetWriter(source, destination, repeated, stack)
        yield target
        target.finish()


def with_handles(
    records: Iterable[tuple[str, Record]], repeated: Container[str]
) -> Iterator[tuple[str, str, Record]]:
    """Each with its key and its handle, which is the key unless an earlier record has that too."""
    counts: Counter[str] = Counter()
    for key, record in records:
        if key in repeated:
            counts[key] += 1
        yield key, f"{key} (no. {counts[key]})" if counts.get(key, 1) > 1 else key, record


def repeated_keys(source: SourceOptions, *, are_allowed: bool) -> set[str]:
    repeated: set[str] = set()
    if not source.key:
        return repeated
    # A nameless database lies on disk, so memory stays flat.
    with closing(sqlite3.connect("")) as seen:
        seen.execute("CREATE TABLE keys (key TEXT PRIMARY KEY) WITHOUT ROWID")
        for key, record in keyed_records(source_dataset(source), source.key):
            try:
                seen.execute("INSERT INTO keys SELECT ?1 WHERE ?1 != ''", [key])
            except sqlite3.IntegrityError:
                repeated.add(key)
                if are_allowed:
                    continue
                message = f"the key {source.key} is not unique: several rows have {key!r}"
                message += ". Add a column to it, as in --key id,language, or leave --key out"
                raise InputError(message, path=source.source, line=record.line) from None
            except sqlite3.OperationalError as error:
                raise EnvironmentFailure(f"cannot write a temporary file: {error}") from None
    return repeated


@contextmanager
def copy_dataset(source: SourceOptions, destination: Path) -> Iterator[Add]:
    with dataset_writer(source, destination) as target:

        def add(document: Document, content: Content) -> str | None:
            if content is None or document.content in (None, content):
                return None
            change = Edit(document.key, str(document.content), content)
            target.spellings.clear()
            return target.swap([change], lambda *_: None).get(document.key)

        yield add
