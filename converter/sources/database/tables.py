"""A database table: its columns, their types and its indexes."""

import re
import struct
import warnings
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from sqlalchemy import inspect
from sqlalchemy.exc import SAWarning

from converter.model.errors import UsageError
from converter.sources.cells import find_column
from converter.sources.database.connection import Database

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
    unique: frozenset[tuple[str, ...]]  # the columns of each unique index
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
    unique = frozenset(tuple(map(str, names)) for names in [primary_key, *indexes] if names and all(names))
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


def condition(table: SqlTable, where: str | None) -> str:
    # The line break ends a trailing SQL comment.
    return f"({table.database.verbatim(where.rstrip().rstrip(';'))}\n)" if where else "1 = 1"
