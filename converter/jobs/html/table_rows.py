"""Tables as the rows of a staging table: one for each cell, or one for each of their own rows."""

import re
from collections.abc import Iterator
from hashlib import blake2b

from converter.html.tables.extract import distinct_names
from converter.model.errors import InputError
from converter.sources.outputs import Row

MAX_WIDE_COLUMNS = 300  # of text: a row of MySQL or MariaDB holds little more
NUMBERS = ("table_no", "row_no", "column_no")

_PLACE = ("document", "table_no", "row_no")
_CELL = ("column_no", "column_name", "value")
# PostgreSQL cuts a name at 63 bytes, and MySQL refuses one with a character beyond U+FFFF.
_NAME_BYTES = 58  # leaves room for a number
_NOT_IN_A_NAME = re.compile(r"[\0-\x1f\ud800-\udfff\U00010000-\U0010ffff]")
_FORMULA_START = re.compile(r"^(?=[=@]|[-+].*[(|!])")

NumberedTable = tuple[int, list[str], list[list[str]]]  # its number, columns and rows


class CellRows:
    columns: tuple[str, ...] = (*_PLACE, *_CELL)

    def note(self, document: str, tables: list[NumberedTable]) -> None:
        """Sees every table before `columns` is read."""

    def count(self, tables: list[NumberedTable]) -> int:
        return sum(len(columns) * len(rows) for _, columns, rows in tables)

    def rows(self, document: str, tables: list[NumberedTable]) -> Iterator[Row]:
        for number, columns, rows in tables:
            for row_no, row in enumerate(rows, 1):
                for column_no, cell in enumerate(zip(columns, row, strict=True), 1):
                    yield dict(zip(self.columns, (document, number, row_no, column_no, *cell), strict=True))


class WideRows(CellRows):
    """Tables share a column whose name is the same in any letter case."""

    def __init__(self) -> None:
        self.columns = _PLACE
        self._spellings: dict[str, str] = {}

    def note(self, document: str, tables: list[NumberedTable]) -> None:
        for name in (name for _, columns, rows in tables if rows for name in _staged_names(columns)):
            self._spellings.setdefault(name.casefold(), name)
        if len(self._spellings) > MAX_WIDE_COLUMNS:
            raise InputError(
                f"nothing was written: with this page, the tables have more than {MAX_WIDE_COLUMNS} "
                "different columns. Choose tables with --selector or --caption, or leave out --wide",
                path=document,
            )
        self.columns = (*_PLACE, *self._spellings.values())

    def count(self, tables: list[NumberedTable]) -> int:
        return sum(len(rows) for _, _, rows in tables)

    def rows(self, document: str, tables: list[NumberedTable]) -> Iterator[Row]:
        for number, columns, rows in (table for table in tables if table[2]):
            names = [*_PLACE, *(self._spellings[name.casefold()] for name in _staged_names(columns))]
            for row_no, row in enumerate(rows, 1):
                yield dict(zip(names, (document, number, row_no, *row), strict=True))


def _staged_names(columns: list[str]) -> list[str]:
    return distinct_names([*_PLACE, *map(_fitting_name, columns)])[len(_PLACE) :]


def _fitting_name(heading: str) -> str:
    name = _FORMULA_START.sub("'", heading)
    if len(name.encode(errors="replace")) <= _NAME_BYTES and not _NOT_IN_A_NAME.search(name):
        return name
    mark = blake2b(name.casefold().encode(errors="replace"), digest_size=3).hexdigest()
    start = _NOT_IN_A_NAME.sub("", name).encode()[: _NAME_BYTES - len(mark) - 1].decode(errors="ignore")
    return f"{start.strip()}_{mark}"
