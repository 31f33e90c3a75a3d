"""Records on stdout, as a table, CSV or one JSON array."""

import csv
import json
import marshal
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from tempfile import TemporaryFile
from typing import IO, Any

from converter.cli.options import RecordFormat
from converter.cli.output import printable

_ROWS_IN_MEMORY = 5000

Row = Sequence[object]

_ROWS_A_TABLE = 500
_AS_THEY_ARE = {str, int, type(None)}


def print_records(columns: Sequence[str], rows: Iterable[Row], chosen: RecordFormat | None) -> None:
    """Streams the rows. A value is a string, number, boolean, None or list."""
    default = RecordFormat.TABLE if sys.stdout.isatty() else RecordFormat.CSV
    _PRINTERS[chosen or default](columns, rows)


def _cell(value: object) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _print_table(columns: Sequence[str], rows: Iterable[Row]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    console = Console(width=None if sys.stdout.isatty() else 200)
    remaining = iter(rows)
    page = list(islice(remaining, _ROWS_A_TABLE))
    while True:
        table = Table(
            *(Column(Text(printable(name)), overflow="fold") for name in columns), box=box.SIMPLE_HEAD
        )
        for row in page:
            table.add_row(*(Text(printable(_cell(value))) for value in row))
        console.print(table)
        if not (page := list(islice(remaining, _ROWS_A_TABLE))):
            return


def _print_csv(columns: Sequence[str], rows: Iterable[Row]) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows(row if _AS_THEY_ARE.issuperset(map(type, row)) else map(_cell, row) for row in rows)


def _print_json(columns: Sequence[str], rows: Iterable[Row]) -> None:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    separator = "["
    for row in rows:
        sys.stdout.write(f"{separator}\n{encode(dict(zip(columns, row, strict=True)))}")
        separator = ","
    print("[]" if separator == "[" else "\n]")


_PRINTERS = {RecordFormat.TABLE: _print_table, RecordFormat.CSV: _print_csv, RecordFormat.JSON: _print_json}


@contextmanager
def holding_records(columns: Sequence[str], chosen: RecordFormat | None) -> Iterator[Callable[[Row], None]]:
    """A function that takes a record. All are printed when the block has ended well."""
    rows: list[Any] = []
    sizes: list[int] = []

    def hold(row: Row) -> None:
        rows.append(tuple(row))
        if len(rows) == _ROWS_IN_MEMORY:
            sizes.append(file.write(marshal.dumps(rows)))
            rows.clear()

    with TemporaryFile() as file:
        yield hold
        print_records(columns, _held(file, sizes, rows), chosen)


def _held(file: IO[bytes], sizes: list[int], last: list[Any]) -> Iterator[Row]:
    file.seek(0)
    for size in sizes:
        yield from marshal.loads(file.read(size))
    yield from last
