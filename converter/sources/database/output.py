"""Result rows into a database table, in one transaction."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any

from converter.model.errors import InputError, Reqs2ttlError, UsageError
from converter.sources.cells import match_column, plain
from converter.sources.database.connection import Database, ValueRefused, connect
from converter.sources.database.definitions import add_column, create_table
from converter.sources.database.mysql import has_transactions
from converter.sources.database.tables import SqlTable, find_table, open_table
from converter.sources.outputs import OutputPlan, Preview, Row, Written, check_overwrite, key_exists
from converter.sources.spool import Spool

_PAGE_ROWS = 200
_GROUPS_A_STATEMENT = 2000  # each reads the whole table, unless the user has given it an index


def check_output(plan: OutputPlan) -> None:
    with connect(plan.output, create=True) as database:
        table = find_table(database, plan.table or "")
        if table and plan.key and not match_column(plan.key, table.columns):
            raise UsageError(f"the table {table.name} has no column {plan.key!r} for the key. See --rename")
        if table and plan.group and plan.policy == "update":
            table.column(plan.group)
        if table and not has_transactions(table):
            raise UsageError(
                f"{table.name} has no transactions (MyISAM?), so it cannot be written in one step"
            )


def write_table(plan: OutputPlan, spool: Spool, is_complete: bool) -> Written:
    written = Written()
    with connect(plan.output, create=True) as database:
        try:
            with _changing(database, plan, spool) as table:
                _write(table, plan, spool, is_complete, written)
        except Preview:
            written.is_preview = True
        except ValueRefused as error:
            raise InputError(f"nothing was written: {plan.table} refuses a value: {error}") from None
    return written


@contextmanager
def _changing(database: Database, plan: OutputPlan, spool: Spool) -> Iterator[SqlTable]:
    """The table in a transaction; made, or given its missing columns, where the plan allows."""
    name = plan.table or ""
    table = find_table(database, name)
    known = table.columns if table else ()
    kinds = {column: int if column in plan.integers else spool.type_of(column) for column in plan.columns}
    missing = {column: kind for column, kind in kinds.items() if not match_column(column, known)}
    steps = []
    if table is None:
        steps = [create_table(database, name, missing, plan.key)]
    elif plan.apply:
        steps = [add_column(database, table.sql, column, kind) for column, kind in missing.items()]
    # MySQL commits at each change of a table's shape, so there it comes first and is undone by hand.
    undo = []
    try:
        for step, opposite in steps if database.dialect == "mysql" else ():
            database.execute(step)
            undo.append(opposite)
        with database.transaction():
            for step, _ in steps[len(undo) :]:
                database.execute(step)
            yield open_table(database, name)
    except Exception:
        with suppress(Reqs2ttlError):
            for opposite in undo:
                database.execute(opposite)
        raise


def _write(table: SqlTable, plan: OutputPlan, spool: Spool, is_complete: bool, written: Written) -> None:
    database = table.database
    names = {column: match_column(column, table.columns) for column in plan.columns}
    is_preview = None in names.values()  # the columns are added only with --apply
    if plan.policy == "overwrite":
        written.removed = database.execute(f"SELECT COUNT(*) FROM {table.sql}")[0][0]
        check_overwrite(is_complete, written.removed)
        is_preview = is_preview or (written.removed > 0 and not plan.apply)
        if not is_preview:
            database.execute(f"DELETE FROM {table.sql}")
    for condition, values in _replaced_groups(table, plan):
        old = database.execute(f"SELECT COUNT(*) FROM {table.sql} WHERE {condition}", values)[0][0]
        written.removed += old
        is_preview = is_preview or (old > 0 and not plan.apply)
        if old and not is_preview:
            database.execute(f"DELETE FROM {table.sql} WHERE {condition}", values)
    quoted = [database.quote(name or "") for name in names.values()]
    kinds = [spool.type_of(column) for column in plan.columns]
    insert = f"INSERT INTO {table.sql} ({', '.join(quoted)}) VALUES ({database.marks(len(quoted))})"
    rows = spool.rows()
    while page := [_values(row, plan, kinds) for row in islice(rows, _PAGE_ROWS)]:
        new, changed = _compare(table, plan, list(names.values()), page)
        written.unchanged += len(page) - len(new) - len(changed)
        written.added += len(new)
        written.replaced += len(changed)
        is_preview = is_preview or (bool(changed) and not plan.apply)
        if new and not is_preview:
            database.execute_many(insert, new)
        if changed and not is_preview:
            _update(table, quoted, plan.columns.index(plan.key or ""), changed)
    if is_preview:
        raise Preview


def _replaced_groups(table: SqlTable, plan: OutputPlan) -> Iterator[tuple[str, list[str]]]:
    """Conditions for their rows, each with its values."""
    groups = iter(sorted(plan.replaced_groups))
    while values := list(islice(groups, _GROUPS_A_STATEMENT)):
        column = table.select(table.column(plan.group or ""))
        if table.database.dialect == "mysql":  # whose = would take a.html for A.html
            column = f"CAST(CONVERT({column} USING utf8mb4) AS BINARY)"
        yield f"{column} IN ({table.database.marks(len(values))})", values


def _values(row: Row, plan: OutputPlan, kinds: list[type]) -> list[Any]:
    values = (row.get(column) for column in plan.columns)
    return [
        value
        if value is None or kind in (int, float, bool, bytes)
        else plain(value).encode(errors="replace").decode()
        for value, kind in zip(values, kinds, strict=True)
    ]


def _compare(
    table: SqlTable, plan: OutputPlan, names: list[str | None], page: list[list[Any]]
) -> tuple[list[list[Any]], list[list[Any]]]:
    """The rows that the table lacks, and those that it holds with other values."""
    if plan.key is None or plan.policy == "overwrite":
        return page, []
    database, place = table.database, plan.columns.index(plan.key)
    selected = [table.select(name) if name else "NULL" for name in names]
    found = database.execute(
        f"SELECT {', '.join(selected)} FROM {table.sql} "
        f"WHERE {selected[place]} IN ({database.marks(len(page))})",
        [_as_key(database, row[place]) for row in page],
    )
    if found and plan.policy == "append":
        raise key_exists(plan, plain(found[0][place]))
    existing = {plain(row[place]): row for row in found}
    if len(existing) < len(found):
        raise InputError(f"nothing was written: the key {plan.key} is not unique in {table.name}")
    new = [row for row in page if plain(row[place]) not in existing]
    changed = [row for row in page if (old := existing.get(plain(row[place]))) and not _same(old, row)]
    return new, changed


def _same(old: Sequence[Any], new: Sequence[Any]) -> bool:
    return all(a == b or (None not in (a, b) and plain(a) == plain(b)) for a, b in zip(old, new, strict=True))


def _as_key(database: Database, value: object) -> object:
    # Given a number, PostgreSQL refuses a text column and MySQL finds "7 up" equal to 7. Both convert text.
    return value if database.dialect == "sqlite" or isinstance(value, bytes) else plain(value)


def _update(table: SqlTable, quoted: list[str], key: int, rows: list[list[Any]]) -> None:
    mark = table.database.mark
    assignments = ", ".join(f"{name} = {mark}" for place, name in enumerate(quoted) if place != key)
    table.database.execute_many(
        f"UPDATE {table.sql} SET {assignments} WHERE {quoted[key]} = {mark}",
        [[*row[:key], *row[key + 1 :], _as_key(table.database, row[key])] for row in rows],
    )
