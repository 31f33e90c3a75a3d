"""The columns that single out a table's rows, and the handle by which a row is found again."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from converter.model.documents import Handle, SourceOptions
from converter.model.errors import InputError, UsageError
from converter.sources.database.tables import SqlTable, condition
from converter.sources.keys import joined_key, key_names


@dataclass(frozen=True)
class TableKey:
    table: SqlTable
    columns: tuple[str, ...]

    def __str__(self) -> str:
        return ",".join(self.columns)

    @cached_property
    def quoted(self) -> list[str]:
        return [self.table.database.quote(column) for column in self.columns]

    @property
    def selected(self) -> str:
        return ", ".join(map(self.table.select_key, self.columns))

    @property
    def is_given(self) -> str:
        """SQL for the rows that have a key."""
        return " AND ".join(f"{column} IS NOT NULL" for column in self.quoted)

    @property
    def is_equal(self) -> str:
        """SQL for one row, which takes the values of `bound`."""
        return " AND ".join(f"{column} = {self.table.database.mark}" for column in self.quoted)

    @property
    def has_unique_index(self) -> bool:
        return any(set(index) <= set(self.columns) for index in self.table.unique)

    def handle(self, selected: Sequence[Any]) -> Handle:
        """From a row that starts with the `selected` columns. Several values are held as a JSON array."""
        if len(self.columns) == 1:
            value = selected[0]
            return _storable(self.table.key_value(self.columns[0], value) if type(value) is float else value)
        values = map(_storable, map(self.table.key_value, self.columns, selected))
        return json.dumps([[value.hex()] if isinstance(value, bytes) else value for value in values])

    def bound(self, handle: Handle) -> list[object]:
        if len(self.columns) == 1:
            return [self.table.bound(self.columns[0], handle)]
        return list(map(self.table.bound, self.columns, _values(handle)))

    def among(self, handles: Sequence[Handle]) -> tuple[str, list[object]]:
        """SQL for these rows, and its values."""
        marks, rows = self.table.database.marks, [self.bound(handle) for handle in handles]
        # SQLite would use no index for a list of rows, so the first column is also asked for by itself.
        sql, values = f"{self.quoted[0]} IN ({marks(len(rows))})", [row[0] for row in rows]
        if len(self.columns) > 1:
            listed = ", ".join([f"({marks(len(self.columns))})"] * len(rows))
            listed = f"VALUES {listed}" if self.table.database.dialect == "sqlite" else listed
            sql += f" AND ({', '.join(self.quoted)}) IN ({listed})"
            values += [value for row in rows for value in row]
        return sql, values

    def count_keyless(self, where: str | None) -> int:
        rows = f"FROM {self.table.sql} WHERE {condition(self.table, where)} AND NOT ({self.is_given})"
        return int(self.table.database.execute(f"SELECT COUNT(*) {rows}")[0][0])

    def check_unique(self, where: str | None) -> None:
        """Paging and writing back would miss or hit the wrong rows unless each has a key of its own."""
        if self.has_unique_index:
            return
        table, columns = self.table, ", ".join(self.quoted)
        rows = f"FROM {table.sql} WHERE {condition(table, where)} AND {self.is_given}"
        if twice := table.database.execute(
            f"SELECT {columns} {rows} GROUP BY {columns} HAVING COUNT(*) > 1 LIMIT 1"
        ):
            value = joined_key([key_text(_storable(part)) for part in twice[0]])
            message = f"the key {self} is not unique in {table.name}: several rows have {value!r}"
            raise InputError(message + _advice(table))


def optional_key(table: SqlTable, source: SourceOptions) -> TableKey | None:
    if source.key:
        return TableKey(table, tuple(map(table.column, key_names(source.key, table.columns) or [source.key])))
    return TableKey(table, table.primary_key) if len(table.primary_key) == 1 else None


def required_key(table: SqlTable, source: SourceOptions) -> TableKey:
    if key := optional_key(table, source):
        return key
    message = f"{table.name} has no primary key of one column: name a unique column with --key"
    raise UsageError(message + _advice(table))


def key_text(handle: Handle, is_composite: bool = False) -> str:
    if is_composite:
        return joined_key(list(map(key_text, _values(handle))))
    return handle.hex() if isinstance(handle, bytes) else str(handle)


def _advice(table: SqlTable) -> str:
    return f". Its primary key is --key {','.join(table.primary_key)}" if len(table.primary_key) > 1 else ""


def _values(handle: Handle) -> list[Any]:
    return [bytes.fromhex(part[0]) if isinstance(part, list) else part for part in json.loads(str(handle))]


def _storable(value: object) -> Handle:
    """Dates, decimals and UUIDs travel as text, which the databases convert back."""
    if isinstance(value, int):
        return value if value < 1 << 63 else str(value)  # the journal holds no larger number
    return value if isinstance(value, (str, float, bytes)) else str(value)
