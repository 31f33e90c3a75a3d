"""A connection to SQLite, MySQL/MariaDB or PostgreSQL, whose failures are this product's errors."""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from sqlalchemy import URL, Connection, create_engine, inspect, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.pool import NullPool

from converter.model.errors import EnvironmentFailure, InputError, Reqs2ttlError, UsageError, missing_extra
from converter.sources.cells import match_column

_DIALECTS = {
    "sqlite": "sqlite",
    "mysql": "mysql",
    "mariadb": "mysql",
    "postgresql": "postgresql",
    "postgres": "postgresql",
}
_DRIVERS = {"sqlite": "sqlite", "mysql": "mysql+pymysql", "postgresql": "postgresql+psycopg"}
_PASSWORD_VARIABLE = "REQS2TTL_DB_PASSWORD"
_CONNECT_SECONDS = 15
_LOCK_SECONDS = 60
_ANSWER_SECONDS = 900
# MySQL's and PostgreSQL's SQLSTATE classes: bad data, a constraint, a trigger's own complaint.
_REFUSING_STATES = ("22", "23", "44", "45", "P0", "01")
_MYSQL_BAD_STRING = 1366
_MYSQL_CHECK_OPTION = 1369


class ValueRefused(InputError):
    """The database does not take a value: too long, outside its character set, or against a constraint."""


class NotUtf8(bytes):
    """What SQLite holds as text although it is not UTF-8."""


class Database:
    """Each statement commits by itself, except inside `transaction`."""

    def __init__(self, connection: Connection, name: str) -> None:
        self.connection = connection
        self.name = name
        self.dialect = _DIALECTS[connection.dialect.name]
        self.mark = "?" if self.dialect == "sqlite" else "%s"  # stands for a bound value
        self.statement_bytes: int | None = None  # MySQL hangs up on a longer statement

    def quote(self, name: str) -> str:
        return self.connection.dialect.identifier_preparer.quote_identifier(name)

    def verbatim(self, sql: str) -> str:
        """SQL of the user's own, safe from the driver's % formatting."""
        return sql if self.dialect == "sqlite" else sql.replace("%", "%%")

    def marks(self, count: int) -> str:
        return ", ".join([self.mark] * count)

    def execute(self, sql: str, values: Sequence[object] = ()) -> list[Any]:
        """Runs one statement and gives its rows, as tuples."""
        with self._cursor() as cursor:
            if self._may_be_too_long(sql, values):
                cursor.execute(self._shortened(cursor, sql, values))
            else:
                cursor.execute(sql, values)
            return list(cursor.fetchall()) if cursor.description else []

    def execute_many(self, sql: str, rows: Sequence[Sequence[object]]) -> None:
        if any(self._may_be_too_long(sql, row) for row in rows):
            for row in rows:
                self.execute(sql, row)
            return
        with self._cursor() as cursor:
            cursor.executemany(sql, rows)

    def _may_be_too_long(self, sql: str, values: Sequence[object]) -> bool:
        if self.statement_bytes is None:
            return False
        sizes = (len(value) if isinstance(value, str | bytes) else 0 for value in values)
        return 4 * (len(sql) + sum(sizes)) + 100 * len(values) > self.statement_bytes

    def _shortened(self, cursor: Any, sql: str, values: Sequence[object]) -> str:
        """Escaping can double a value, so long ones go ahead in pieces, into variables of the session."""
        limit = self.statement_bytes or 0
        too_long = ValueRefused(f"it is longer than the server's max_allowed_packet of {limit:,} bytes")
        step, literals = limit // 8, []
        for value in values:
            if not isinstance(value, str | bytes) or len(value) <= step:
                literals.append(cursor.mogrify("%s", [value]))
                continue
            if len(value.encode() if isinstance(value, str) else value) > limit:
                raise too_long
            literals.append(name := f"@reqs2ttl_{len(literals)}")
            cursor.execute(f"SET {name} = %s", [value[:step]])
            for start in range(step, len(value), step):
                cursor.execute(f"SET {name} = CONCAT({name}, %s)", [value[start : start + step]])
        statement = sql % tuple(literals)
        if len(statement.encode()) + 2 > limit:
            raise too_long
        return statement

    def stream(self, sql: str) -> Iterator[Any]:
        """The rows of a query, a few at a time. Until they end, the connection can do nothing else."""
        if self.dialect == "mysql":
            self.execute(f"SET SESSION net_write_timeout = {_ANSWER_SECONDS}")
        self.execute("BEGIN")  # PostgreSQL's cursors need it
        with self.errors():
            options = {"stream_results": True, "max_row_buffer": 200}
            yield from self.connection.exec_driver_sql(sql, execution_options=options)
        self.execute("COMMIT")

    def column_types(self, table_sql: str) -> dict[str, int | None]:
        """The driver's number for each column's type. For a domain, PostgreSQL gives the type beneath."""
        with self._cursor() as cursor:
            cursor.execute(f"SELECT * FROM {table_sql} LIMIT 0", ())
            return {column[0]: column[1] for column in cursor.description}

    @contextmanager
    def _cursor(self) -> Iterator[Any]:
        # The driver's own cursor: SQLAlchemy's rows would add a third to the time of a large table.
        with self.errors():
            cursor = self.connection.connection.cursor()
            yield cursor
            cursor.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        # SQLite has no row locks, so it takes its write lock at once.
        self.execute("BEGIN IMMEDIATE" if self.dialect == "sqlite" else "BEGIN")
        try:
            yield
        except BaseException:
            with suppress(Reqs2ttlError):
                self.execute("ROLLBACK")
            raise
        self.execute("COMMIT")

    @contextmanager
    def errors(self) -> Iterator[None]:
        """Turns the driver's and SQLAlchemy's errors into this product's."""
        try:
            yield
        except DBAPIError as error:
            raise _translated(error.orig or error, self.name) from None
        except self.connection.dialect.loaded_dbapi.Error as error:
            raise _translated(error, self.name) from None

    def locate(self, table: str) -> tuple[str | None, str] | None:
        """The schema and the name of a table or view, given as `name` or `schema.name`; None if absent."""
        places: list[tuple[str | None, str]] = [(None, table)]
        with self.errors():
            inspector = inspect(self.connection)
            schema, dot, name = table.partition(".")
            if dot and (known := match_column(schema, inspector.get_schema_names())):
                places.append((known, name))
            for place, name in places:
                names = inspector.get_table_names(place) + inspector.get_view_names(place)
                if self.dialect == "postgresql":
                    names += inspector.get_materialized_view_names(place)
                    names += inspector.get_foreign_table_names(place)  # type: ignore[attr-defined]
                if found := match_column(name, names):
                    return place, found
            # The lists leave out the database's own tables, and rarer kinds.
            return next(((place, name) for place, name in places if inspector.has_table(name, place)), None)

    def quote_table(self, schema: str | None, name: str) -> str:
        return f"{self.quote(schema)}.{self.quote(name)}" if schema else self.quote(name)


def database_url(source: str) -> URL:
    """The URL with the driver that is in use here. A plain path is an SQLite file."""
    if "://" not in source:
        return URL.create("sqlite", database=str(Path(source).resolve()))
    scheme, _, rest = source.partition("://")
    dialect = _DIALECTS.get(scheme.lower().partition("+")[0])
    if dialect is None:
        raise UsageError(f"a database URL starts with sqlite, mysql, mariadb or postgresql, not {scheme!r}")
    try:
        url = make_url(f"{_DRIVERS[dialect]}://{rest}")
    except (ArgumentError, ValueError):
        url = None
    # After an unescaped @, the rest of the password would pass for the host and show in messages.
    if url is None or "@" in f"{url.host}{url.database if dialect != 'sqlite' else ''}":
        raise UsageError(
            "after its scheme, the database URL must read user:password@host:port/database, "
            "with %40 for an @ in the password"
        )
    return url.set(database=str(Path(url.database or "").resolve())) if dialect == "sqlite" else url


def sqlite_file(source: str) -> Path | None:
    url = database_url(source)
    return Path(url.database or "") if url.get_backend_name() == "sqlite" else None


def without_password(source: str) -> str:
    url = database_url(source)
    query = {name: value for name, value in url.query.items() if "pass" not in name.lower()}
    bare = URL.create(url.drivername, url.username, None, url.host, url.port, url.database, query)
    return bare.render_as_string()


@contextmanager
def connect(source: str, *, create: bool = False) -> Iterator[Database]:
    """Only with `create` is a missing SQLite file made."""
    url = database_url(source)
    dialect = url.get_backend_name()
    name = str(url.database) if dialect == "sqlite" else without_password(source)
    if dialect == "sqlite" and not create and not Path(name).is_file():
        raise UsageError(f"there is no SQLite file at {name}")
    try:
        engine = create_engine(url, poolclass=NullPool, isolation_level="AUTOCOMMIT", **_options(url))
    except ImportError:
        raise missing_extra(dialect, f"a {dialect} URL") from None
    try:
        connection = engine.connect()
    except DBAPIError as error:
        cause = _message(error.orig or error)
        if "password" in cause and not url.password:
            cause += f". Give the password in the URL or in ${_PASSWORD_VARIABLE}."
        raise EnvironmentFailure(f"cannot connect to {name}: {cause}") from None
    except RuntimeError:  # how PyMySQL says that it lacks the library for a kind of login
        raise missing_extra(dialect, f"the login to {name}") from None
    except (TypeError, ValueError, AttributeError) as error:
        raise UsageError(f"the driver does not take the options in {name}: {error}") from None
    try:
        database = Database(connection, name)
        if dialect == "mysql":
            # Otherwise the server truncates, stores ? for what its character set lacks, and reports success.
            database.execute("SET SESSION sql_mode = CONCAT(@@sql_mode, ',STRICT_ALL_TABLES')")
            database.execute(f"SET SESSION lock_wait_timeout = {_LOCK_SECONDS}")
            database.execute("SET SESSION max_sort_length = 8192")  # or long keys sort by their start alone
            [(database.statement_bytes,)] = database.execute("SELECT @@max_allowed_packet")
        elif dialect == "postgresql":
            database.execute(f"SET lock_timeout = '{_LOCK_SECONDS}s'")
            database.execute("SET extra_float_digits = 3")  # a rounded key would find no row
        yield database
    finally:
        connection.invalidate()  # closes it without a last word to a server that may be gone


def _options(url: URL) -> dict[str, Any]:
    if url.get_backend_name() == "sqlite":
        return {"creator": lambda: _open_sqlite(str(url.database))}
    password = url.password or os.environ.get(_PASSWORD_VARIABLE)
    if url.get_backend_name() == "mysql":
        defaults: dict[str, Any] = {"read_timeout": _ANSWER_SECONDS, "write_timeout": _ANSWER_SECONDS}
        forced = {"charset": "utf8mb4"}  # any other would garble text on its way here
        if password:
            defaults["password"] = os.fsencode(password)  # PyMySQL would send text as Latin-1
    else:
        defaults = {"keepalives_idle": 60, "password": password}
        forced = {"client_encoding": "utf8"}
    defaults["connect_timeout"] = _CONNECT_SECONDS
    return {"connect_args": {key: value for key, value in defaults.items() if key not in url.query} | forced}


def _open_sqlite(path: str) -> sqlite3.Connection:
    connection = sqlite3.connect(f"file:{quote(path)}", timeout=_LOCK_SECONDS, uri=True)
    connection.text_factory = _sqlite_text
    return connection


def _sqlite_text(data: bytes) -> str | NotUtf8:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return NotUtf8(data)


def _message(error: BaseException) -> str:
    # The first line only: the rest may quote a document.
    return str(error.args[-1] if error.args else "").partition("\n")[0] or "the connection was lost"


def _translated(error: BaseException, name: str) -> Reqs2ttlError:
    state = getattr(error, "sqlstate", None) or ""
    kinds = {kind.__name__ for kind in type(error).__mro__}
    sqlite_code = getattr(error, "sqlite_errorname", None)
    message = _message(error)
    if (
        kinds & {"DataError", "IntegrityError"}
        or state.startswith(_REFUSING_STATES)
        or error.args[:1] in ((_MYSQL_BAD_STRING,), (_MYSQL_CHECK_OPTION,))
    ):
        return ValueRefused(message)
    if sqlite_code == "SQLITE_NOTADB":
        return InputError("this is not an SQLite database", path=name)
    if sqlite_code == "SQLITE_ERROR" or (
        ("ProgrammingError" in kinds or state.startswith("42")) and "denied" not in message
    ):
        return UsageError(f"{name}: {message}")
    return EnvironmentFailure(f"{name}: {message}")
