"""What a writer must know about a table on MySQL or MariaDB. The other databases have neither trap."""

import re
from contextlib import suppress
from dataclasses import dataclass

from converter.model.errors import InputError, UsageError
from converter.sources.database.keys import TableKey
from converter.sources.database.tables import SqlTable, describe_table

_THIS_TABLE = "table_schema = COALESCE(%s, DATABASE()) AND table_name = %s"
# The server keeps a view's query in one spelling, with each name quoted and qualified.
_NAME = r"`(?:[^`]|``)+`"
_TOKEN = re.compile(rf"{_NAME}|'(?:[^'\\]|\\.)*'|\w+|.", re.DOTALL)
_PLAIN_COLUMN = re.compile(rf"((?:{_NAME}\.)?{_NAME})\.({_NAME}) AS {_NAME}")


@dataclass(frozen=True)
class _Origin:
    """The stored table that a column comes from."""

    table: SqlTable
    columns: dict[str, str]  # its columns that are shown, by the names under which they are


def has_transactions(table: SqlTable) -> bool:
    """False for MyISAM and its like, where a rollback undoes nothing, and for a view that may show one."""
    if table.database.dialect != "mysql":
        return True
    origins = _origins(table)
    return bool(origins) and not any(
        table.database.execute(
            "SELECT 1 FROM information_schema.tables JOIN information_schema.engines USING (engine) "
            f"WHERE {_THIS_TABLE} AND transactions != 'YES'",
            [origin.table.schema, origin.table.name],
        )
        for origin in origins
    )


def automatic_timestamps(table: SqlTable, beside: str | None = None) -> list[str]:
    """The quoted columns that an UPDATE sets to the present, unless it assigns them to themselves.

    Of a view that joins tables, only the one with the column `beside` counts.
    """
    if table.database.dialect != "mysql":
        return []
    sql = f"SELECT column_name FROM information_schema.columns WHERE {_THIS_TABLE} AND extra LIKE %s"
    return [
        table.database.quote(shown)
        for origin in _origins(table)
        if beside is None or beside in origin.columns
        for (name,) in table.database.execute(sql, [origin.table.schema, origin.table.name, "%on update%"])
        for shown in origin.columns
        if origin.columns[shown] == name
    ]


def table_to_write(key: TableKey, column: str) -> tuple[TableKey, str]:
    """The key and column to update: those beneath a view, where the view would hide a trap."""
    table = key.table
    if table.database.dialect != "mysql":
        return key, column
    origin = next((origin for origin in _origins(table) if column in origin.columns), None)
    if origin is None:
        raise UsageError(
            f"the view {table.name} cannot be updated, or this user may not see which table its {column} "
            "comes from (SHOW VIEW). Name that table with --table."
        )
    stored = origin.table
    stamps = automatic_timestamps(stored)
    if stored is table or (has_transactions(stored) and not stamps):
        return key, column
    if all(name in origin.columns for name in key.columns):
        with suppress(InputError):
            stored_key = TableKey(stored, tuple(origin.columns[name] for name in key.columns))
            stored_key.check_unique(None)
            return stored_key, origin.columns[column]
    hidden = set(stamps).difference(map(table.database.quote, origin.columns.values()))
    if has_transactions(stored) and not hidden:
        return key, column
    harm = f"{', '.join(sorted(hidden))} would change" if hidden else "a cut value could not be taken back"
    raise UsageError(f"through the view {table.name}, {harm}. Use --table {stored.name}, with --where.")


def _origins(table: SqlTable) -> list[_Origin]:
    """A table is its own origin. A view has one for each table whose columns it shows unchanged."""
    database = table.database
    sql = "SELECT view_definition, is_updatable FROM information_schema.views"
    views = database.execute(f"{sql} WHERE {_THIS_TABLE}", [table.schema, table.name])
    if not views:
        return [_Origin(table, {column: column for column in table.columns})]
    [(query, updatable)] = views
    shown: dict[str, dict[str, str]] = {}
    for column, item in zip(table.columns, _select_list(query), strict=False):
        if updatable == "YES" and (plain := _PLAIN_COLUMN.fullmatch(item)):
            shown.setdefault(plain[1], {})[column] = _unquoted(plain[2])[0].casefold()
    origins = []
    for qualifier, columns in shown.items():
        # It is an alias, a view's name, or a table's name with its schema.
        aliased = re.findall(rf"({_NAME}\.{_NAME}) {re.escape(qualifier)}(?!\.)", query)
        named = re.findall(rf"(?<=[ (]){_NAME}\.{re.escape(qualifier)}(?!\.| AS )", query)
        places = set(aliased or named or [qualifier])
        if len(places) > 1 or len(place := _unquoted(places.pop())) != 2:
            continue
        for inner in _origins(describe_table(database, *place)):
            known = {name.casefold(): stored for name, stored in inner.columns.items()}
            names = {outer: known[name] for outer, name in columns.items() if name in known}
            origins.append(_Origin(inner.table, names))
    return origins


def _select_list(query: str) -> list[str]:
    items, depth = [""], 0
    for token in _TOKEN.findall(query.removeprefix("select ")):
        depth += (token == "(") - (token == ")")
        if depth == 0 and token == "from":
            break
        if depth == 0 and token == ",":
            items.append("")
        else:
            items[-1] += token
    return [item.strip() for item in items]


def _unquoted(names: str) -> list[str]:
    return [name[1:-1].replace("``", "`") for name in re.findall(_NAME, names)]
