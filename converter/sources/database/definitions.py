"""The statements that make a table or a column in a user's database, each with its opposite."""

from typing import Any

from sqlalchemy import BigInteger, Boolean, Column, Double, LargeBinary, MetaData, Table, Text
from sqlalchemy.dialects import mysql
from sqlalchemy.schema import CreateColumn, CreateTable, DropTable
from sqlalchemy.types import TypeEngine

from converter.sources.database.connection import Database

_TEXT = Text().with_variant(mysql.LONGTEXT(charset="utf8mb4"), "mysql")
_TYPES: dict[type, TypeEngine[Any]] = {
    int: BigInteger(),
    float: Double(),
    bool: Boolean(),
    bytes: LargeBinary().with_variant(mysql.LONGBLOB(), "mysql"),
}
# MySQL cannot index text of any length, and would take "a" and "A" for one key.
_TEXT_KEY = Text().with_variant(mysql.VARCHAR(768, charset="utf8mb4", collation="utf8mb4_bin"), "mysql")
_KEY_TYPES = _TYPES | {bytes: LargeBinary().with_variant(mysql.VARBINARY(3072), "mysql")}


def create_table(database: Database, name: str, kinds: dict[str, type], key: str | None) -> tuple[str, str]:
    """`name` may be `schema.name`, except on SQLite."""
    schema, dot, bare = name.partition(".")
    has_schema = bool(dot) and database.dialect != "sqlite"
    columns = (_column(column, kind, column == key) for column, kind in kinds.items())
    metadata = MetaData(schema if has_schema else None, quote_schema=True)
    table = Table(bare if has_schema else name, metadata, *columns, quote=True)
    dialect = database.connection.dialect
    return str(CreateTable(table).compile(dialect=dialect)), str(DropTable(table).compile(dialect=dialect))


def add_column(database: Database, table_sql: str, name: str, kind: type) -> tuple[str, str]:
    column = _column(name, kind, False)
    Table("holder", MetaData(), column)  # SQLAlchemy compiles only a table's column, and has no ALTER TABLE
    definition = CreateColumn(column).compile(dialect=database.connection.dialect)
    alter = f"ALTER TABLE {table_sql}"
    return f"{alter} ADD COLUMN {definition}", f"{alter} DROP COLUMN {database.quote(name)}"


def _column(name: str, kind: type, is_key: bool) -> Column[Any]:
    sql_type = _KEY_TYPES.get(kind, _TEXT_KEY) if is_key else _TYPES.get(kind, _TEXT)
    return Column(name, sql_type, primary_key=is_key, autoincrement=False, quote=True)
