"""CSV and JSON Lines files, read record by record and written in one step."""

import csv
import json
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from io import StringIO, TextIOWrapper
from itertools import chain, islice
from pathlib import Path
from typing import Any

from converter.model.documents import MAX_DOCUMENT_BYTES
from converter.model.errors import InputError, UsageError
from converter.model.separators import SEPARATORS, likeliest_separators, split_rows
from converter.model.text import decode
from converter.sources.cells import find_column, match_column, plain
from converter.sources.compression import format_suffix, open_text, open_unpacked, replacing_packed
from converter.sources.keys import joined_key, key_names
from converter.sources.records.base import RECORDS_FOR_COLUMNS, Record, RecordFile
from converter.sources.records.json_file import json_column
from converter.sources.records.json_values import json_record, value_span, with_value

CSV_SUFFIXES = (".csv", ".tsv")
DATASET_SUFFIXES = (*CSV_SUFFIXES, ".jsonl", ".ndjson")

_LINES_BEFORE_HEADER = 50
_BOM = "\ufeff"


@dataclass(frozen=True)
class Dataset:
    path: Path
    encoding: str  # one that keeps a byte order mark as a character
    delimiter: str | None  # None for JSON Lines
    header_line: int
    columns: tuple[str, ...]  # for JSON Lines, those of the first records

    def all_columns(self) -> Sequence[str]:
        """In JSON Lines, any record may bring a new column."""
        later = () if self.delimiter else (name for row in self.records() for name in row.fields or ())
        return list(dict.fromkeys(chain(self.columns, later)))

    def column(self, name: str) -> str:
        if self.delimiter or match_column(name, self.columns):
            return find_column(name, self.columns, str(self.path))
        return json_column(name, self.records(), self.path)

    def records(self) -> Iterator[Record]:
        with open_text(self.path, self.encoding) as lines:
            yield from self._csv_records(lines, self.delimiter) if self.delimiter else _json_records(lines)

    def _csv_records(self, lines: Iterator[str], delimiter: str) -> Iterator[Record]:
        line = 1
        for text in islice(lines, self.header_line):
            yield Record(line, text, None)
            line += 1
        taken: list[str] = []

        def noted() -> Iterator[str]:
            for text in lines:
                taken.append(text)
                yield text

        width = len(self.columns)
        csv.field_size_limit(MAX_DOCUMENT_BYTES)
        try:
            for cells in csv.reader(noted(), delimiter=delimiter, strict=True):
                text = "".join(taken)
                if any(cells[width:]):
                    yield Record(line, text, None, f"the row has {len(cells)} cells, the header {width}")
                elif any(map(str.strip, cells)):
                    cells += [""] * (width - len(cells))
                    yield Record(line, text, dict(zip(self.columns, cells, strict=False)))
                else:
                    yield Record(line, text, None)
                line += len(taken)
                taken.clear()
        except csv.Error as error:
            message = f"this row is not valid CSV ({error}); look for an unpaired quote"
            raise InputError(message, path=str(self.path), line=line) from None

    def widened(self, record: Record, columns: Sequence[str]) -> str:
        """A CSV record's text, as wide as the header once that has these further columns."""
        if not self.delimiter or not (record.fields or record.fault or record.line == self.header_line):
            return record.text
        row = record.text.rstrip("\r\n")
        width = len(next(csv.reader([row.removeprefix(_BOM)], delimiter=self.delimiter)))
        even = row + self.delimiter * (len(self.columns) - width)
        end = len(row) if record.line == self.header_line else self._cell_span(even, len(self.columns) - 1)[1]
        added = self.delimiter * len(columns)
        if columns and record.line == self.header_line:
            added = self.row_text(["", *columns])
        # A faulty row's surplus cells stay surplus, or the next run would write over them.
        return even[:end] + added + (even[end:] if record.fault else "") + record.text[len(row) :]

    def _cell_span(self, text: str, position: int) -> tuple[int, int]:
        cell = re.compile(rf'"(?:[^"]++|"")*+"|[^{re.escape(str(self.delimiter))}\r\n]*')
        start = end = -1
        for _ in range(position + 1):
            start = end + 1
            end = found.end() if (found := cell.match(text, start)) else start
        return start, end

    def row_text(self, cells: Iterable[object]) -> str:
        text = StringIO()
        csv.writer(text, delimiter=self.delimiter or ",").writerow(map(plain, cells))
        return text.getvalue().removesuffix("\r\n")

    def escaped_span(self, record: Record, column: str) -> tuple[int, int] | None:
        return None if self.delimiter else value_span(record.text, column)

    def changed(self, record: Record, column: str, content: object) -> str:
        text = self.widened(record, [] if column in self.columns else [column])
        return self.with_cell(text, column, content)

    def with_cell(self, text: str, column: str, content: object) -> str:
        """A record's text with another value in one cell. A column that the file lacks is its last."""
        if self.delimiter is None:
            return with_value(text, column, content)
        value = plain(content)
        start, end = self._cell_span(text, (*self.columns, column).index(column))
        if text.startswith('"', start) or any(mark in value for mark in f'{self.delimiter}"\r\n'):
            value = '"' + value.replace('"', '""') + '"'
        return text[:start] + value + text[end:]


def open_dataset(path: Path, column: str) -> Dataset:
    """The header of a CSV file is the first row that names this column, which also tells the separator."""
    encoding = encoding_of(path)
    if format_suffix(path) in (".jsonl", ".ndjson"):
        return Dataset(path, encoding, None, 0, _json_columns(Dataset(path, encoding, None, 0, ())))
    with open_text(path, encoding, "replace") as file:
        lines = [line[:100_000].removeprefix(_BOM) for line in islice(file, _LINES_BEFORE_HEADER)]
    headers = [
        (number, delimiter, cells)
        for number, line in enumerate(lines, 1)
        for delimiter in SEPARATORS
        if match_column(column, cells := next(csv.reader([line], delimiter=delimiter), []))
    ]
    if not headers:
        start = "".join(lines).strip()[:200].splitlines()
        raise UsageError(
            f"{path} has no column {column!r}. It starts with: {start[0] if start else 'nothing'}"
        )
    # A title may be the column's name; a header with further columns is the better guess.
    number = min(headers, key=lambda header: sum(map(bool, header[2])) < 2)[0]
    readings = {delimiter: cells for line, delimiter, cells in headers if line == number}
    rows = lines[number - 1 :]
    splitting = likeliest_separators(rows, (mark for mark, cells in readings.items() if cells[1:]))
    # In a file of one column, what stands unquoted in a cell is not the separator.
    delimiter = min(splitting[:1] or readings, key=lambda mark: sum(map(len, split_rows(rows, mark))))
    cells = readings[delimiter]
    names: dict[str, None] = {}
    for position, name in enumerate(cells, 1):
        if name.strip() in names:
            raise InputError(f"two columns are named {name!r}", path=str(path), line=number)
        names[name.strip() or f"column {position}"] = None
    return Dataset(path, encoding, delimiter, number, tuple(names))


def _json_columns(dataset: Dataset) -> tuple[str, ...]:
    names: dict[str, None] = {}
    faulty = None
    for record in islice(dataset.records(), RECORDS_FOR_COLUMNS):
        names |= dict.fromkeys(record.fields or ())
        faulty = faulty or (record if record.fault else None)
    if faulty and not names:
        message = f"this is not JSON Lines, with one object on each line: {faulty.fault}"
        raise InputError(message, path=str(dataset.path), line=faulty.line)
    return tuple(names)


def encoding_of(path: Path) -> str:
    """Judged by the first block that is not plain ASCII, since the file may not fit in memory."""
    with open_unpacked(path) as file:
        start = file.peek(2)[:2]
        if start in (BOM_UTF16_LE, BOM_UTF16_BE) or b"\0" in start:
            return decode(start, str(path)).encoding  # a block of UTF-16 may end inside a character
        while block := file.read(1 << 16):
            if not block.isascii():
                while block[-1] > 0x7F and (more := file.read(1)) and len(block) < 1 << 20:
                    block += more  # to the end of a character; the whole file may be one line
                return decode(block.replace(b"\0", b""), str(path)).encoding  # NUL is its cell's fault
    return "utf-8"


def _json_records(lines: Iterable[str]) -> Iterator[Record]:
    for number, text in enumerate(lines, 1):
        try:
            fields = json.loads(body) if (body := text.removeprefix(_BOM).strip()) else None
        except (ValueError, RecursionError) as error:
            yield Record(number, text, None, f"the line is not JSON: {getattr(error, 'msg', error)}")
        else:
            yield Record(number, text, None) if fields is None else json_record(number, text, fields, "line")


@contextmanager
def writing_dataset(
    path: Path, columns: Sequence[str], copy_of: Path | None = None
) -> Iterator[Callable[[Mapping[str, Any]], object]]:
    """A function that adds a row to a new file in UTF-8, which appears whole or not at all."""
    suffix = format_suffix(path)
    with replacing_packed(path, in_place=not copy_of, copy_of=copy_of) as file:
        text = TextIOWrapper(file, "utf-8", errors="backslashreplace", newline="", write_through=True)
        try:
            if suffix in CSV_SUFFIXES:
                writer = csv.writer(text, delimiter="\t" if suffix == ".tsv" else ",")
                writer.writerow(columns)
                yield lambda row: writer.writerow([plain(row.get(name)) for name in columns])
            else:
                encode = json.JSONEncoder(ensure_ascii=False, default=plain).encode
                yield lambda row: text.write(encode(row) + "\n")
        finally:
            text.detach()


def key_columns(dataset: RecordFile, key: str | None) -> list[str]:
    return (
        [dataset.column(name) for name in key_names(key, dataset.columns if "," in key else ())]
        if key
        else []
    )


def keyed_records(dataset: RecordFile, key: str | None) -> Iterator[tuple[str, Record]]:
    """Each record with its key: without a key column, the row's number. What is no row has the key ''."""
    return with_keys(dataset.records(), key_columns(dataset, key))


def with_keys(
    records: Iterable[Record], columns: Sequence[str], number: int = 0
) -> Iterator[tuple[str, Record]]:
    """`number` rows come before these."""
    for record in records:
        fields = record.fields
        number += fields is not None or bool(record.fault)
        if fields is None:
            yield "", record
        elif not columns:
            yield str(number), record
        elif len(columns) == 1 and (text := plain(fields.get(columns[0])).strip()):
            yield text, record
        elif any(values := [plain(fields.get(column)).strip() for column in columns]):
            yield joined_key(values), record
        else:
            yield "", record._replace(fault=f"the row has no {','.join(columns)}")
