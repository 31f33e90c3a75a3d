"""The rows of a database table, read page by page."""

import pickle
import tempfile
from collections.abc import Iterator, Sequence
from typing import Any

from converter.model.errors import InputError
from converter.sources.database.connection import NotUtf8
from converter.sources.database.keys import TableKey
from converter.sources.database.tables import SqlTable, condition

_FIRST_PAGE_ROWS = 16
_MOST_PAGE_ROWS = 5000
_PAGE_BYTES = 4_000_000


def read_rows(
    table: SqlTable, key: TableKey | None, columns: Sequence[str], where: str | None
) -> Iterator[Any]:
    """Tuples that start with the key's columns and then these, read page by page where there is a key.

    Paging holds no lock and no snapshot while the rows are worked on.
    """
    start = f"SELECT {', '.join([*([key.selected] if key else []), *map(table.select, columns)])}"
    rest = f"FROM {table.sql} WHERE {condition(table, where)}"
    if key is None:
        return table.database.stream(f"{start} {rest}")
    rest += f" AND {key.is_given}"
    # Without an index, each page would scan the whole table.
    indexes = [index for index in sorted(table.unique) if set(index) <= set(key.columns)]
    order = next(iter(indexes), table.primary_key if table.primary_key in table.unique else key.columns)
    can_page = all(map(table.can_page_by, order)) and (len(order) == 1 or order in table.unique)
    return (_paged if can_page else _copied)(table, order, start, rest)


def _qualified(table: SqlTable, columns: Sequence[str]) -> list[str]:
    return [f"{table.sql}.{table.database.quote(column)}" for column in columns]


def _copied(table: SqlTable, order: Sequence[str], start: str, rest: str) -> Iterator[Any]:
    """One query, by way of a file: while it is open, it could block this run's own writing."""
    with tempfile.TemporaryFile() as copy:
        for row in table.database.stream(f"{start} {rest} ORDER BY {', '.join(_qualified(table, order))}"):
            pickle.dump(tuple(row), copy)
        copy.seek(0)
        while copy.peek(1):
            yield pickle.load(copy)


def _paged(table: SqlTable, order: Sequence[str], start: str, rest: str) -> Iterator[Any]:
    database, quoted = table.database, _qualified(table, order)
    listed = ", ".join(quoted)
    beyond, values = "", list[object]()
    limit = _FIRST_PAGE_ROWS
    while True:
        rows = database.execute(f"{start}, {listed} {rest} {beyond} ORDER BY {listed} LIMIT {limit}", values)
        yield from rows
        if len(rows) < limit:
            return
        last = rows[-1][-len(order) :]
        if any(value is None or isinstance(value, NotUtf8) for value in last):  # SQLite allows both
            raise InputError(f"the key {','.join(order)} of {table.name} is NULL or not UTF-8 in some rows")
        beyond, values = _after(table, quoted, last)
        size = sum(len(cell) for row in rows[-64:] for cell in row if isinstance(cell, str | bytes))
        limit = max(1, min(_PAGE_BYTES * min(limit, 64) // (size + 1), 4 * limit, _MOST_PAGE_ROWS))


def _after(table: SqlTable, quoted: list[str], last: Sequence[object]) -> tuple[str, list[object]]:
    """SQL for the rows after this one, in the form for which the database uses its index."""
    database = table.database
    if database.dialect != "mysql":
        return f"AND ({', '.join(quoted)}) > ({database.marks(len(last))})", list(last)
    equal = [f"{column} = {database.mark}" for column in quoted]
    cases = (" AND ".join([*equal[:n], f"{column} > {database.mark}"]) for n, column in enumerate(quoted))
    return f"AND ({' OR '.join(cases)})", [value for n in range(len(last)) for value in last[: n + 1]]
