"""Reading back the rows that an output holds."""

from collections.abc import Iterator, Mapping, Sequence

from converter.sources.cells import match_column
from converter.sources.dataset.output import existing_dataset
from converter.sources.outputs import OutputPlan, Row


def has_output(plan: OutputPlan) -> bool:
    if plan.table is None:
        return existing_dataset(plan) is not None
    from converter.sources.database.connection import connect, sqlite_file  # SQLAlchemy is slow to import
    from converter.sources.database.tables import find_table

    if (file := sqlite_file(plan.output)) and not file.exists():
        return False
    with connect(plan.output) as database:
        return find_table(database, plan.table) is not None


def output_rows(plan: OutputPlan, columns: Sequence[str]) -> Iterator[Row]:
    """Each row with those of these columns that it has, under these names."""
    if plan.table is None:
        yield from _dataset_rows(plan, columns)
    elif has_output(plan):
        yield from _table_rows(plan, columns)


def output_columns(plan: OutputPlan) -> list[str]:
    """Without a table's primary key, which the database fills in."""
    if plan.table is None:
        return list(dict.fromkeys(name for fields in _dataset_fields(plan) for name in fields))
    from converter.sources.database.connection import connect
    from converter.sources.database.tables import open_table

    with connect(plan.output) as database:
        table = open_table(database, plan.table)
        return [name for name in table.columns if name not in table.primary_key]


def _dataset_fields(plan: OutputPlan) -> Iterator[Mapping[str, object]]:
    dataset = existing_dataset(plan)
    return (record.fields for record in (dataset.records() if dataset else ()) if record.fields is not None)


def _dataset_rows(plan: OutputPlan, columns: Sequence[str]) -> Iterator[Row]:
    wanted: dict[str, str | None] = {}
    for fields in _dataset_fields(plan):
        for name in fields.keys() - wanted.keys():
            wanted[name] = match_column(name, columns)
        yield {column: value for name, value in fields.items() if (column := wanted[name])}


def _table_rows(plan: OutputPlan, columns: Sequence[str]) -> Iterator[Row]:
    from converter.sources.database.connection import connect
    from converter.sources.database.tables import open_table

    with connect(plan.output) as database:
        table = open_table(database, plan.table or "")
        names = {column: found for column in columns if (found := match_column(column, table.columns))}
        selected = ", ".join(map(table.select, names.values()))
        for row in database.stream(f"SELECT {selected} FROM {table.sql}") if names else ():
            yield dict(zip(names, row, strict=True))
