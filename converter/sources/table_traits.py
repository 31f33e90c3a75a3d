"""What a writer must know about a table on MySQL or MariaDB. The other databases have neither trap."""

from converter.sources.tables import Table

_THIS_TABLE = "table_schema = COALESCE(%s, DATABASE()) AND table_name = %s"


def has_transactions(table: Table) -> bool:
    """False for MyISAM and its like, where a rollback undoes nothing."""
    return table.database.dialect != "mysql" or not table.database.execute(
        "SELECT 1 FROM information_schema.tables JOIN information_schema.engines USING (engine) "
        f"WHERE {_THIS_TABLE} AND transactions != 'YES'",
        [table.schema, table.name],
    )


def automatic_timestamps(table: Table) -> list[str]:
    """The quoted columns that an UPDATE sets to the present, unless it assigns them to themselves."""
    if table.database.dialect != "mysql":
        return []
    sql = f"SELECT column_name FROM information_schema.columns WHERE {_THIS_TABLE} AND extra LIKE %s"
    names = table.database.execute(sql, [table.schema, table.name, "%on update%"])
    return [table.database.quote(name) for (name,) in names]
