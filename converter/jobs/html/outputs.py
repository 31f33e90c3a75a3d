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


def write_rows(plan: OutputPlan, rows: Iterable[tuple[str | None, Row]], failures: Failures) -> Written:
    """Takes each row with its key. All are written, or none."""
    check: Callable[[OutputPlan], object]
    if plan.table is None:
        check, write = to_dataset.existing_dataset, to_dataset.write_dataset
        file: Path | None = Path(plan.output)
    else:
        from converter.sources.database import output as to_table
        from converter.sources.database.connection import sqlite_file

        check, write = to_table.check_output, to_table.write_table
        file = sqlite_file(plan.output)
    if file:
        start_like(file, plan.original)
    check(plan)  # a mistake in the destination shows before hours of work, not after
    with spooled(rows) as spool:
        return write(plan, spool, not failures.any)
