"""The rows of a database table, read page by page."""

import pickle
import re
import struct
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from sqlalchemy import inspect
from sqlalchemy.exc import SAWarning

from converter.model.documents import Handle, SourceOptions
from converter.model.errors import InputError, UsageError
from converter.sources.cells import find_column
from converter.sources.database.connection import Database, NotUtf8

_FIRST_PAGE_ROWS = 16
_MOST_PAGE_ROWS = 5000
_PAGE_BYTES = 4_000_000
_INTEGERS = {"tinyint", "smallint", "mediumint", "int", "bigint", "int2", "int4", "int8"}
# Types that come back exactly as stored, and sort as they compare. ENUM and FLOAT, for two, do not.
_PAGEABLE = _INTEGERS | {"decimal", "numeric", "float8", "date", "datetime", "timestamptz", "uuid"}
_PAGEABLE |= {"char", "bpchar", "varchar", "binary", "varbinary", "bytea"}
_PAGEABLE_ON_POSTGRESQL = _PAGEABLE | {"text", "timestamp"}
# PostgreSQL takes these back as Python spells them. It spells keys of other types itself.
_SPELT_BY_PYTHON = _PAGEABLE_ON_POSTGRESQL | {"bool", "float4", "time", "timetz", "inet", "cidr", "oid"}


@dataclass(frozen=True)
class SqlTable:
    database: Database
    schema: str | None
    name: str
    columns: tuple[str, ...]
    primary_key: tuple[str, ...]
    unique: frozenset[str]  # the columns that an index keeps unique, each by itself
    types: dict[str, str]  # by column, in the database's words; none on SQLite

    @property
    def casts(self) -> dict[str, str]:
        """PostgreSQL's xml and json columns, which are read as text."""
        kinds = ("xml", "json", "jsonb") if self.database.dialect == "postgresql" else ()
        return {column: kind for column, kind in self.types.items() if kind in kinds}

    @property
    def sql(self) -> str:
        return self.database.quote_table(self.schema, self.name)

    def column(self, name: str) -> str:
        return find_column(name, self.columns, f"the table {self.name}")

    def select(self, column: str) -> str:
        # Without the cast, PostgreSQL would rewrite or drop the XML declaration on the way out.
        quoted = self.database.quote(column)
        return f"CAST({quoted} AS text)" if column in self.casts else quoted

    def select_key(self, key: str) -> str:
        """SQL for a key in a form that finds its row again, by way of `key_value` and `bound`."""
        quoted, kind = self.database.quote(key), self.types.get(key)
        if self.database.dialect == "postgresql":
            return quoted if kind in _SPELT_BY_PYTHON else f"CAST({quoted} AS text)"
        if kind in ("float", "double"):
            return f"{quoted} + 0e0"  # by itself, MySQL would round it for display
        return f"CAST({quoted} AS CHAR)" if kind == "time" else quoted  # not "1 day, 2:00:00"

    def key_value(self, key: str, selected: Any) -> Any:
        if self.types.get(key) != "float":
            return selected
        roundings = (float(f"{selected:.{digits}g}") for digits in range(6, 10))
        return next((number for number in roundings if _single(number) == selected), selected)

    def bound(self, key: str, handle: Any) -> object:
        """The value that is equal to this key, and to no other, in the database's eyes."""
        kind = self.types.get(key)
        if self.database.dialect == "postgresql":
            return handle if isinstance(handle, bytes) else str(handle)  # text takes the column's type
        if kind == "float":
            return _single(handle)
        if kind == "bit":
            return int.from_bytes(handle)
        # MySQL would compare text with a number as floating point, which takes neighbours for equal.
        return Decimal(handle) if isinstance(handle, str) and kind in (*_INTEGERS, "decimal") else handle

    def can_page_by(self, key: str) -> bool:
        kinds = _PAGEABLE_ON_POSTGRESQL if self.database.dialect == "postgresql" else _PAGEABLE
        return self.database.dialect == "sqlite" or self.types.get(key) in kinds


def _single(number: float) -> float:
    return float(struct.unpack("f", struct.pack("f", number))[0])


def find_table(database: Database, name: str) -> SqlTable | None:
    place = database.locate(name)
    return describe_table(database, *place) if place else None


def describe_table(database: Database, schema: str | None, name: str) -> SqlTable:
    with database.errors(), warnings.catch_warnings(action="ignore", category=SAWarning):
        inspector = inspect(database.connection)
        primary_key: tuple[str, ...] = ()
        indexes = []
        # A view has no keys, and asking MySQL for them would take the right to see its query.
        if name not in inspector.get_view_names(schema):
            primary_key = tuple(inspector.get_pk_constraint(name, schema)["constrained_columns"])
            indexes = [
                tuple(index["column_names"])
                for index in inspector.get_indexes(name, schema, include_auto_indexes=True)
                if index["unique"] and not any(map(_is_incomplete, index.get("dialect_options", {})))
            ]
    sql = database.quote_table(schema, name)
    numbers = database.column_types(sql)
    unique = frozenset(str(names[0]) for names in [primary_key, *indexes] if len(names) == 1)
    types = {}
    if database.dialect == "mysql":
        types = {row[0]: re.split(r"\W", row[1])[0] for row in database.execute(f"SHOW COLUMNS FROM {sql}")}
    elif database.dialect == "postgresql":
        query = "SELECT oid, typname FROM pg_type WHERE oid = ANY(CAST(%s AS oid[]))"
        names = dict(database.execute(query, [list(numbers.values())]))
        types = {column: names[number] for column, number in numbers.items()}
        query = "SELECT 1 FROM pg_class WHERE oid = CAST(%s AS regclass) AND relhassubclass AND relkind = 'r'"
        if database.execute(query, [sql.replace("%%", "%")]):
            unique = frozenset()  # its indexes do not cover the tables that inherit from it
    return SqlTable(database, schema, name, tuple(numbers), primary_key, unique, types)


def _is_incomplete(index_option: str) -> bool:
    return index_option.endswith(("_where", "_invalid"))


def open_table(database: Database, name: str) -> SqlTable:
    table = find_table(database, name)
    if table is None:
        with database.errors():
            known = ", ".join(inspect(database.connection).get_table_names())[:500] or "none"
        raise UsageError(f"{database.name} has no table {name!r}. Its tables are: {known}")
    return table


def optional_key(table: SqlTable, source: SourceOptions) -> str | None:
    if source.key:
        return table.column(source.key)
    return table.primary_key[0] if len(table.primary_key) == 1 else None


def key_column(table: SqlTable, source: SourceOptions) -> str:
    key = optional_key(table, source)
    if key is None:
        raise UsageError(f"{table.name} has no primary key of one column: name a unique column with --key")
    return key


def condition(table: SqlTable, where: str | None) -> str:
    # The line break ends a trailing SQL comment.
    return f"({table.database.verbatim(where.rstrip().rstrip(';'))}\n)" if where else "1 = 1"


def count_keyless(table: SqlTable, key: str, where: str | None) -> int:
    rows = f"FROM {table.sql} WHERE {condition(table, where)} AND {table.database.quote(key)} IS NULL"
    return int(table.database.execute(f"SELECT COUNT(*) {rows}")[0][0])


def check_unique(table: SqlTable, key: str, where: str | None) -> None:
    """Paging and writing back would miss or hit the wrong rows unless each has a key of its own."""
    if key not in table.unique:
        database, quoted = table.database, table.database.quote(key)
        rows = f"FROM {table.sql} WHERE {condition(table, where)} AND {quoted} IS NOT NULL"
        twice = database.execute(f"SELECT {quoted} {rows} GROUP BY {quoted} HAVING COUNT(*) > 1 LIMIT 1")
        if twice:
            value = key_text(handle_of(twice[0][0]))
            raise InputError(f"the key {key} is not unique in {table.name}: several rows have {value!r}")


def read_rows(table: SqlTable, key: str | None, columns: Sequence[str], where: str | None) -> Iterator[Any]:
    """Tuples that start with these columns, read page by page where there is any key to page by.

    Paging holds no lock and no snapshot while the rows are worked on.
    """
    selected = (table.select_key(name) if name == key else table.select(name) for name in columns)
    start = f"SELECT {', '.join(selected)}"
    rest = f"FROM {table.sql} WHERE {condition(table, where)}"
    if key is None:
        return table.database.stream(f"{start} {rest}")
    rest += f" AND {table.database.quote(key)} IS NOT NULL"
    # Without an index, each page would scan the whole table.
    primary = table.primary_key[0] if len(table.primary_key) == 1 else key
    order = primary if primary in table.unique and key not in table.unique else key
    rows = (_paged if table.can_page_by(order) else _copied)(table, order, start, rest)
    if table.types.get(key) != "float" or key not in columns:
        return rows
    at = columns.index(key)
    return ((*row[:at], table.key_value(key, row[at]), *row[at + 1 :]) for row in rows)


def _copied(table: SqlTable, order: str, start: str, rest: str) -> Iterator[Any]:
    """One query, by way of a file: while it is open, it could block this run's own writing."""
    with tempfile.TemporaryFile() as copy:
        for row in table.database.stream(
            f"{start} {rest} ORDER BY {table.sql}.{table.database.quote(order)}"
        ):
            pickle.dump(tuple(row), copy)
        copy.seek(0)
        while copy.peek(1):
            yield pickle.load(copy)


def _paged(table: SqlTable, order: str, start: str, rest: str) -> Iterator[Any]:
    database = table.database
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
