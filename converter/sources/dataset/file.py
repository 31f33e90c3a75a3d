"""CSV and JSON Lines files, read record by record and written in one step."""

import csv
import json
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from io import StringIO, TextIOWrapper
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from converter.model.documents import MAX_DOCUMENT_BYTES, SourceOptions
from converter.model.errors import InputError, UsageError
from converter.model.separators import SEPARATORS, likeliest_separators, split_rows
from converter.model.text import decode
from converter.sources.cells import find_column, match_column, plain
from converter.system.files import replacing

CSV_SUFFIXES = (".csv", ".tsv")
DATASET_SUFFIXES = (*CSV_SUFFIXES, ".jsonl", ".ndjson")

_LINES_BEFORE_HEADER = 50
_RECORDS_FOR_COLUMNS = 1000
_BOM = "\ufeff"
_JSON_GAP = re.compile(r"[\s,:]*")


class Record(NamedTuple):
    line: int
    text: str  # as in the file: all records together are the file
    fields: dict[str, Any] | None  # None for a title, the header, an empty row or a faulty one
    fault: str | None = None


@dataclass(frozen=True)
class Dataset:
    path: Path
    encoding: str  # one that keeps a byte order mark as a character
    delimiter: str | None  # None for JSON Lines
    header_line: int
    columns: tuple[str, ...]  # for JSON Lines, those of the first records

    def column(self, name: str) -> str:
        return find_column(name, self.columns, str(self.path)) if self.columns else name

    def records(self) -> Iterator[Record]:
        with open(self.path, encoding=self.encoding, newline="") as lines:
            try:
                yield from (
                    self._csv_records(lines, self.delimiter) if self.delimiter else _json_records(lines)
                )
            except UnicodeDecodeError:
                message = f"the file starts in {self.encoding}, but goes on in another encoding"
                raise InputError(message, path=str(self.path)) from None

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

    def with_cell(self, text: str, column: str, content: object) -> str:
        """A record's text with another value in one cell. A column that the file lacks is its last."""
        if self.delimiter is None:
            start, end = _json_span(text, column)
            if end:
                return (
                    text[:start]
                    + json.dumps(content, ensure_ascii=text.isascii(), default=plain)
                    + text[end:]
                )
            members, _, rest = text.rpartition("}")
            comma = "" if members.rstrip().endswith("{") else ", "
            return (
                members + comma + json.dumps({column: content}, ensure_ascii=False, default=plain)[1:] + rest
            )
        value = plain(content)
        start, end = self._cell_span(text, (*self.columns, column).index(column))
        if text.startswith('"', start) or any(mark in value for mark in f'{self.delimiter}"\r\n'):
            value = '"' + value.replace('"', '""') + '"'
        return text[:start] + value + text[end:]


def open_dataset(path: Path, column: str) -> Dataset:
    """The header of a CSV file is the first row that names this column, which also tells the separator."""
    encoding = _encoding(path)
    if path.suffix.lower() in (".jsonl", ".ndjson"):
        return Dataset(path, encoding, None, 0, _json_columns(Dataset(path, encoding, None, 0, ())))
    with open(path, encoding=encoding, newline="", errors="replace") as file:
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
    for record in islice(dataset.records(), _RECORDS_FOR_COLUMNS):
        names |= dict.fromkeys(record.fields or ())
        faulty = faulty or (record if record.fault else None)
    if faulty and not names:
        message = f"this is not JSON Lines, with one object on each line: {faulty.fault}"
        raise InputError(message, path=str(dataset.path), line=faulty.line)
    return tuple(names)


def _encoding(path: Path) -> str:
    """Judged by the first block that is not plain ASCII, since the file may not fit in memory."""
    with open(path, "rb") as file:
        start = file.peek()[:2]
        if start in (BOM_UTF16_LE, BOM_UTF16_BE) or b"\0" in start:
            return decode(start, str(path)).encoding  # a block of UTF-16 may end inside a character
        while block := file.read(1 << 16) + file.readline():
            if not block.isascii():
                return decode(block.replace(b"\0", b""), str(path)).encoding  # NUL is its cell's fault
    return "utf-8"


def _json_records(lines: Iterable[str]) -> Iterator[Record]:
    for number, text in enumerate(lines, 1):
        try:
            fields = json.loads(body) if (body := text.removeprefix(_BOM).strip()) else None
            if "\\ud" in text or "\\uD" in text:
                json.dumps(fields, ensure_ascii=False).encode()  # fails on half a surrogate pair
        except (ValueError, RecursionError) as error:
            yield Record(number, text, None, f"the line is not JSON: {getattr(error, 'msg', error)}")
            continue
        if fields is None or isinstance(fields, dict):
            yield Record(number, text, fields)
        else:
            yield Record(number, text, None, "the line is not a JSON object")


def _json_span(text: str, column: str) -> tuple[int, int]:
    """Where the value of this member stands in the text of an object."""
    read = json.JSONDecoder().raw_decode
    span, position = (0, 0), text.index("{") + 1
    while text[position := _after_gap(text, position)] != "}":
        name, position = read(text, position)
        start = _after_gap(text, position)
        position = read(text, start)[1]
        if name == column:
            span = start, position
    return span


def _after_gap(text: str, position: int) -> int:
    return found.end() if (found := _JSON_GAP.match(text, position)) else position


@contextmanager
def writing_dataset(
    path: Path, columns: Sequence[str], copy_of: Path | None = None
) -> Iterator[Callable[[Mapping[str, Any]], object]]:
    """A function that adds a row to a new file in UTF-8, which appears whole or not at all."""
    suffix = path.suffix.lower()
    with replacing(path, in_place=not copy_of, copy_of=copy_of) as file:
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
