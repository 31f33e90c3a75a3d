"""Result rows, held in a temporary file until all are there and can be written in one step."""

import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager

from converter.model.errors import EnvironmentFailure, InputError
from converter.sources.outputs import Row


class Spool:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._latest: str | None = None
        self._types: dict[str, set[type]] = {}
        connection.execute("CREATE TABLE spool (key BLOB UNIQUE, row BLOB NOT NULL, taken INTEGER DEFAULT 0)")

    def fill(self, rows: Iterable[tuple[str | None, Row]]) -> None:
        """A row that is repeated whole counts once."""
        sql = "INSERT INTO spool VALUES (?, ?, 0)"
        sql += " ON CONFLICT (key) DO UPDATE SET row = NULL WHERE row != excluded.row"  # which fails
        try:
            self._connection.executemany(sql, map(self._pack, rows))
        except sqlite3.IntegrityError:
            raise InputError(f"nothing was written: several rows have the key {self._latest!r}") from None

    def _pack(self, item: tuple[str | None, Row]) -> tuple[bytes | None, bytes]:
        self._latest, row = item
        for name, value in row.items():
            if value is not None:
                is_too_long = type(value) is int and value.bit_length() > 63  # for a database's integers
                self._types.setdefault(name, set()).add(str if is_too_long else type(value))
        return None if self._latest is None else _stored(self._latest), pickle.dumps(row)

    def type_of(self, column: str) -> type:
        """The one type of all values in a column, else str."""
        types = self._types.get(column, set())
        return next(iter(types)) if len(types) == 1 else float if types == {int, float} else str

    def take(self, key: str) -> Row | None:
        """The row with this key, which `rows` then leaves out."""
        found = self._connection.execute("SELECT row FROM spool WHERE key = ?", [_stored(key)]).fetchone()
        if found is None:
            return None
        self._connection.execute("UPDATE spool SET taken = 1 WHERE key = ?", [_stored(key)])
        row: Row = pickle.loads(found[0])
        return row

    def rows(self) -> Iterator[Row]:
        for (row,) in self._connection.execute("SELECT row FROM spool WHERE NOT taken ORDER BY rowid"):
            yield pickle.loads(row)


def _stored(key: str) -> bytes:
    return key.encode(errors="surrogatepass")


@contextmanager
def spooled(rows: Iterable[tuple[str | None, Row]]) -> Iterator[Spool]:
    # SQLite removes a database without a name by itself, even after a kill.
    with closing(sqlite3.connect("")) as connection:
        try:
            spool = Spool(connection)
            spool.fill(rows)
            yield spool
        except sqlite3.OperationalError as error:
            raise EnvironmentFailure(
                f"cannot hold the results in the temporary folder ($TMPDIR): {error}"
            ) from None
