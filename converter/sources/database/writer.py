"""Changes to the cells of a database table, beside a running application."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from converter.model.documents import Content, Edit, Handle, SourceOptions
from converter.model.errors import InputError, Reqs2ttlError, UsageError
from converter.sources.base import Settle
from converter.sources.cells import join_cells, match_column, split_cells
from converter.sources.database.connection import Database, ValueRefused
from converter.sources.database.definitions import add_column
from converter.sources.database.keys import required_key
from converter.sources.database.mysql import automatic_timestamps, has_transactions, table_to_write
from converter.sources.database.tables import open_table

_ROWS_A_TRANSACTION = 999  # from 1,000 values on, MariaDB turns an IN list into a slower join
_ROWS_A_CASE = 100  # each row is compared with each WHEN


class TableWriter:
    """Locks rows, compares them here, writes them and reads them back, in one short transaction.

    The database's own `=` is of no use: MariaDB's ignores case and accents, and PostgreSQL's xml has none.
    """

    writes_at_once = True

    def __init__(self, database: Database, source: SourceOptions) -> None:
        self._database = database
        self.spellings: dict[Handle, str] = {}
        table = open_table(database, source.table or "")
        key, column = required_key(table, source), table.column(source.column or "")
        result = source.result_column
        written = (match_column(result, table.columns) or result) if result else column
        if written in key.columns:
            raise UsageError("--key and --column must differ")
        key.check_unique(None)  # an UPDATE by key also reaches rows outside --where
        self._takes_results, self._lacks_column = bool(result), written not in table.columns
        self._table, self._key = table, key
        self._selected = ", ".join(map(table.select, [column, written] if result else [column]))
        # Rows are read through a view, even where they are written beneath it.
        updated, self._refusal = (key, written), None
        try:
            updated = updated if self._lacks_column else table_to_write(*updated)
        except UsageError as refusal:
            self._refusal = refusal  # a view that cannot be written can still be previewed
        self._updated_key, self._column_name = updated
        self._updated = self._updated_key.table
        self._column = database.quote(self._column_name)
        self._can_skip_locked = database.dialect == "postgresql"
        self._has_transactions = has_transactions(self._updated)
        self._timestamps = automatic_timestamps(self._updated, None if self._lacks_column else updated[1])
        if database.dialect == "mysql":
            self._prepare_mysql()

    def _prepare_mysql(self) -> None:
        run, dialect = self._database.execute, self._database.connection.dialect
        is_mariadb = getattr(dialect, "is_mariadb", False)
        self._can_skip_locked = (dialect.server_version_info or ()) >= ((10, 6) if is_mariadb else (8, 0, 1))
        # This level locks no gaps and no other rows, but a statement-based binary log forbids it.
        if not run("SELECT 1 FROM DUAL WHERE @@log_bin AND @@binlog_format = 'STATEMENT'"):
            run("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED")

    def swap(self, changes: Sequence[Edit], settle: Settle) -> dict[Handle, str]:
        if changes and self._refusal:
            raise self._refusal
        refused: dict[Handle, str] = {}
        if changes and self._lacks_column:
            self._database.execute(add_column(self._database, self._table.sql, self._column_name, str)[0])
            self._lacks_column = False
        for start in range(0, len(changes), _ROWS_A_TRANSACTION):
            # Waiting for one row while holding others could deadlock the application. So wait afterwards.
            for busy in self._swap(changes[start : start + _ROWS_A_TRANSACTION], settle, refused, wait=False):
                if self._swap([busy], settle, refused, wait=True):
                    settle(busy, None)
        return refused

    def _swap(
        self, changes: Sequence[Edit], settle: Settle, refused: dict[Handle, str], *, wait: bool
    ) -> list[Edit]:
        """Gives the changes whose rows were locked or gone."""
        lock = "" if self._database.dialect == "sqlite" or not self._has_transactions else "FOR UPDATE"
        if self._can_skip_locked and self._has_transactions and not wait:
            lock += " SKIP LOCKED"
        with self._holding():
            cells = self._read(changes, lock)
            settled = (
                change if cells[change.handle] == change.old else settle(change, cells[change.handle])
                for change in changes
                if change.handle in cells
            )
            refused.update(self._store([change for change in settled if change]))
        return [change for change in changes if change.handle not in cells]

    @contextmanager
    def _holding(self) -> Iterator[None]:
        if self._has_transactions:
            with self._database.transaction():
                yield
            return
        locks = {self._table.sql: "READ", self._updated.sql: "WRITE"}
        self._database.execute(f"LOCK TABLES {', '.join(map(' '.join, locks.items()))}")
        try:
            yield
        finally:
            with suppress(Reqs2ttlError):
                self._database.execute("UNLOCK TABLES")

    def _read(self, changes: Sequence[Edit], lock: str = "") -> dict[Handle, Content]:
        key = self._key
        among, values = key.among([change.handle for change in changes])
        rows = self._database.execute(
            f"SELECT {key.selected}, {self._selected} FROM {self._table.sql} WHERE {among} {lock}", values
        )
        cells = {key.handle(row): join_cells(*row[-2:]) if self._takes_results else row[-1] for row in rows}
        if len(cells) < len(rows):
            raise InputError(f"the key {self._key} is no longer unique in {self._table.name}")
        return cells

    def _store(self, changes: Sequence[Edit]) -> dict[Handle, str]:
        """Halves a refused batch until the rows at fault are found."""
        if not changes:
            return {}
        try:
            with self._undone_if_refused(changes):
                self._update([(change.handle, change.new) for change in changes])
                # Even in strict mode, servers cut trailing spaces, and triggers do as they please.
                cells = self._read(changes)
                if len(cells) < len(changes):
                    raise ValueRefused("the row would leave the view, out of undo's reach. Use its table.")
                if cells != {change.handle: change.new for change in changes}:
                    raise ValueRefused("it would be stored cut short or altered")
        except ValueRefused as refusal:
            if len(changes) == 1:
                return {changes[0].handle: f"the database does not take the new value: {refusal}"}
            return self._store(changes[: len(changes) // 2]) | self._store(changes[len(changes) // 2 :])
        return {}

    @contextmanager
    def _undone_if_refused(self, changes: Sequence[Edit]) -> Iterator[None]:
        if self._has_transactions:
            self._database.execute("SAVEPOINT attempt")
        try:
            yield
        except ValueRefused:
            if self._has_transactions:
                self._database.execute("ROLLBACK TO SAVEPOINT attempt")
            else:
                self._update([(change.handle, change.old) for change in changes])
            raise

    def _update(self, cells: Sequence[tuple[Any, Any]]) -> None:
        if self._takes_results:
            cells = [(handle, split_cells(content)[1]) for handle, content in cells]
        database, key = self._database, self._updated_key
        start = f"UPDATE {self._updated.sql} SET {self._column} ="
        if database.dialect != "mysql" and key.has_unique_index:
            rows = [(content, *key.bound(handle)) for handle, content in cells]
            database.execute_many(f"{start} {database.mark} WHERE {key.is_equal}", rows)
            return
        # Row by row, PyMySQL would make a round trip for each, and a key without an index a scan.
        step = _ROWS_A_CASE if key.has_unique_index else len(cells)
        for first in range(0, len(cells), step):
            self._update_by_case(start, cells[first : first + step])

    def _update_by_case(self, start: str, cells: Sequence[tuple[Any, Any]]) -> None:
        database, key, mark = self._database, self._updated_key, self._database.mark
        if database.dialect == "mysql" and all(type(content) is str for _, content in cells):
            # PyMySQL takes ten times as long to escape text as to send its bytes.
            cells = [(handle, content.encode()) for handle, content in cells]
            mark = f"CONVERT({mark} USING utf8mb4)"
        value = f"CASE{f' WHEN {key.is_equal} THEN {mark}' * len(cells)} END"
        if kind := self._table.casts.get(self._column_name):
            value = f"CAST({value} AS {kind})"
        kept = "".join(f", {column} = {column}" for column in self._timestamps)
        among, values = key.among([handle for handle, _ in cells])
        cases = [part for handle, content in cells for part in (*key.bound(handle), content)]
        database.execute(f"{start} {value}{kept} WHERE {among}", cases + values)
