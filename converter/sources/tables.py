"""The rows of a database table, read page by page."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import inspect
from sqlalchemy.exc import SAWarning

from converter.model.documents import DocumentSource, Handle
from converter.model.errors import InputError, UsageError
from converter.sources.columns import find_column
from converter.sources.database import Database, NotUtf8

_FIRST_PAGE_ROWS = 16
_MOST_PAGE_ROWS = 5000
_PAGE_BYTES = 4_000_000


@dataclass(frozen=True)
class Table:
    database: Database
    schema: str | None
    name: str
    columns: tuple[str, ...]
    primary_key: tuple[str, ...]
    unique: frozenset[str]  # the columns that an index keeps unique, each by itself
    casts: dict[str, str]  # PostgreSQL's xml and json columns, which are read as text

    @property
    def sql(self) -> str:
        return self.database.quote_table(self.schema, self.name)

    def column(self, name: str) -> str:
        return find_column(name, self.columns, f"the table {self.name}")

    def select(self, column: str) -> str:
        # Without the cast, PostgreSQL would rewrite or drop the XML declaration on the way out.
        quoted = self.database.quote(column)
        return f"CAST({quoted} AS text)" if column in self.casts else quoted


def find_table(database: Database, name: str) -> Table | None:
    place = database.locate(name)
    if place is None:
        return None
    schema, name = place
    with database.errors(), warnings.catch_warnings(action="ignore", category=SAWarning):
        inspector = inspect(database.connection)
        primary_key = tuple(inspector.get_pk_constraint(name, schema)["constrained_columns"])
        indexes = [
            tuple(index["column_names"])
            for index in inspector.get_indexes(name, schema, include_auto_indexes=True)
            if index["unique"] and not any("where" in option for option in index.get("dialect_options", {}))
        ]
    columns = database.column_names(database.quote_table(schema, name))
    casts = {}
    if database.dialect == "postgresql":
        sql = (
            "SELECT attname, typname FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid "
            "WHERE attrelid = CAST(%s AS regclass) AND typname IN ('xml', 'json', 'jsonb')"
        )
        casts = dict(database.execute(sql, [database.quote_table(schema, name).replace("%%", "%")]))
    unique = frozenset(str(names[0]) for names in [primary_key, *indexes] if len(names) == 1)
    return Table(database, schema, name, columns, primary_key, unique, casts)


def open_table(database: Database, name: str) -> Table:
    table = find_table(database, name)
    if table is None:
        with database.errors():
            known = ", ".join(inspect(database.connection).get_table_names())[:500] or "none"
        raise UsageError(f"{database.name} has no table {name!r}. Its tables are: {known}")
    return table


def optional_key(table: Table, source: DocumentSource) -> str | None:
    if source.key:
        return table.column(source.key)
    return table.primary_key[0] if len(table.primary_key) == 1 else None


def key_column(table: Table, source: DocumentSource) -> str:
    key = optional_key(table, source)
    if key is None:
        raise UsageError(f"{table.name} has no primary key of one column: name a unique column with --key")
    return key


def condition(table: Table, where: str | None) -> str:
    # The line break ends a trailing SQL comment.
    return f"({table.database.verbatim(where.rstrip().rstrip(';'))}\n)" if where else "1 = 1"


def count_keyless(table: Table, key: str, where: str | None) -> int:
    rows = f"FROM {table.sql} WHERE {condition(table, where)} AND {table.database.quote(key)} IS NULL"
    return int(table.database.execute(f"SELECT COUNT(*) {rows}")[0][0])


def check_unique(table: Table, key: str, where: str | None) -> None:
    """Paging and writing back would miss or hit the wrong rows unless each has a key of its own."""
    if key not in table.unique:
        database, quoted = table.database, table.database.quote(key)
        rows = f"FROM {table.sql} WHERE {condition(table, where)} AND {quoted} IS NOT NULL"
        twice = database.execute(f"SELECT {quoted} {rows} GROUP BY {quoted} HAVING COUNT(*) > 1 LIMIT 1")
        if twice:
            value = key_text(handle_of(twice[0][0]))
            raise InputError(f"the key {key} is not unique in {table.name}: several rows have {value!r}")


def read_rows(table: Table, key: str | None, columns: Sequence[str], where: str | None) -> Iterator[Any]:
    """Tuples that start with these columns, read page by page where there is any key to page by.

    Paging holds no lock and no snapshot while the rows are worked on.
    """
    database = table.database
    start = f"SELECT {', '.join(map(table.select, columns))}"
    rest = f"FROM {table.sql} WHERE {condition(table, where)}"
    if key:
        rest += f" AND {database.quote(key)} IS NOT NULL"
    # Without an index, each page would scan the whole table.
    order = table.primary_key[0] if len(table.primary_key) == 1 and key not in table.unique else key
    if order is None:
        yield from database.stream(f"{start} {rest}")
        return
    quoted = f"{table.sql}.{database.quote(order)}"
    start += f", {quoted} {rest}"
    after: list[object] = []
    limit = _FIRST_PAGE_ROWS
    while True:
        beyond = f"AND {quoted} > {database.mark}" if after else ""
        rows = database.execute(f"{start} {beyond} ORDER BY {quoted} LIMIT {limit}", after)
        yield from rows
        if len(rows) < limit:
            return
        after = [rows[-1][-1]]
        if after[0] is None or isinstance(after[0], NotUtf8):  # SQLite allows both in a primary key
            raise InputError(f"the key {order} of {table.name} is NULL or not UTF-8 in some rows")
        size = sum(len(cell) for row in rows[-64:] for cell in row if isinstance(cell, str | bytes))
        limit = max(1, min(_PAGE_BYTES * min(limit, 64) // (size + 1), 4 * limit, _MOST_PAGE_ROWS))


def handle_of(key: object) -> Handle:
    """Dates, decimals and UUIDs travel as text, which the databases convert back."""
    if isinstance(key, int):
        return key if key < 1 << 63 else str(key)  # the journal holds no larger number
    return key if isinstance(key, (str, float, bytes)) else str(key)


def key_text(handle: Handle) -> str:
    return handle.hex() if isinstance(handle, bytes) else str(handle)
