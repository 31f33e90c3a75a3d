"""Writing result rows to the dataset file or database that --output names."""

from collections.abc import Callable, Iterable
from pathlib import Path

from converter.model.documents import SourceOptions
from converter.model.errors import UsageError
from converter.model.findings import Finding
from converter.sources.dataset import output as to_dataset
from converter.sources.dataset.file import DATASET_SUFFIXES
from converter.sources.outputs import OutputPlan, Row, Written
from converter.sources.spool import spooled
from converter.system.permissions import start_like

_SQLITE_SUFFIXES = (".db", ".sqlite", ".sqlite3")


class Failures:
    """Passes findings on, and remembers whether a document failed."""

    def __init__(self, on_finding: Callable[[Finding], object]) -> None:
        self._on_finding = on_finding
        self.any = False

    def __call__(self, finding: Finding) -> None:
        self.any |= finding.severity == "error"
        self._on_finding(finding)


def is_database(output: str) -> bool:
    return "://" in output or output.lower().endswith(_SQLITE_SUFFIXES)


def is_source(source: SourceOptions, output: str, table: str | None) -> bool:
    """Whether the output is the very table or file that is read."""
    if table is None:
        return Path(output).resolve() == Path(source.source).resolve()
    if (source.table or "").rpartition(".")[2].casefold() != table.rpartition(".")[2].casefold():
        return False
    return _database_of(source.source) == _database_of(output)


def _database_of(place: str) -> object:
    from converter.sources.database.connection import database_url

    url = database_url(place)
    if url.get_backend_name() == "sqlite":
        return Path(url.database or "").resolve()
    host = None if url.host in ("localhost", "127.0.0.1", "::1") else url.host
    return url.get_backend_name(), host, None if url.port in (3306, 5432) else url.port, url.database


def takes_rows(output: str, table: str | None) -> bool:
    """False for a folder."""
    if table and not is_database(output):
        raise UsageError(f"--output-table needs a database URL or an SQLite file as --output, not {output}")
    return is_database(output) or (output.lower().endswith(DATASET_SUFFIXES) and not Path(output).is_dir())


def check_destination(plan: OutputPlan) -> None:
    """A mistake in the destination shows before hours of work, not after."""
    if plan.table is None:
        start_like(Path(plan.output), plan.original)
        to_dataset.existing_dataset(plan)
        return
    from converter.sources.database.connection import sqlite_file
    from converter.sources.database.output import check_output

    if file := sqlite_file(plan.output):
        start_like(file, plan.original)
    check_output(plan)


def write_rows(plan: OutputPlan, rows: Iterable[tuple[str | None, Row]], failures: Failures) -> Written:
    """Takes each row with its key. All are written, or none."""
    check_destination(plan)
    with spooled(rows) as spool:
        if plan.table is None:
            return to_dataset.write_dataset(plan, spool, not failures.any)
        from converter.sources.database.output import write_table

        return write_table(plan, spool, not failures.any)
