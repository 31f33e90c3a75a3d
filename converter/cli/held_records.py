"""Records that are printed once their job has ended, so that a closed pipe or a pager cannot stop it."""

import marshal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO, Any

from converter.cli.options import RecordFormat
from converter.cli.records import Row, print_records

_ROWS_IN_MEMORY = 5000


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
