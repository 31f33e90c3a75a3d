"""`html tables`: the tables of a source as records, CSV files or a staging table."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from converter.html.markup import HTML_SUFFIXES
from converter.html.tables import TableChoice, tables_of
from converter.html.tree import check_selector
from converter.jobs.html.outputs import Failures, is_database, is_source, takes_rows, write_rows
from converter.jobs.html.reading import html_source
from converter.jobs.workers import Workers
from converter.jobs.workers.documents import OnFinding, log_finding, map_documents
from converter.model.documents import Document
from converter.model.errors import UsageError
from converter.sources.base import Source
from converter.sources.folder.output import ResultFolder, csv_text
from converter.sources.outputs import OutputPlan, Policy, Row, Written

STAGING_TABLE = "html_tables"
_STAGING_COLUMNS = ("document", "table_no", "row_no", "column_no", "column_name", "value")


class TableRecord(NamedTuple):
    document: str
    table: int  # its place among all the document's tables, from 1
    columns: list[str]
    rows: list[list[str]]


def extract_tables(
    source: str | Path,
    *,
    selector: str | None = None,
    caption: str | None = None,
    header_rows: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    on_finding: OnFinding = log_finding,
    **source_options: Any,
) -> Iterator[TableRecord]:
    """Streams the tables in the order of the source."""
    choice, workers = TableChoice(selector, caption, header_rows), Workers(jobs, scheduler)
    return _read_tables(html_source(source, source_options), choice, workers, on_finding)


def _read_tables(
    pages: Source, choice: TableChoice, workers: Workers, tell: OnFinding
) -> Iterator[TableRecord]:
    if choice.selector is not None:
        check_selector(choice.selector)
    results = map_documents(_tables, choice, pages.documents(HTML_SUFFIXES), workers, tell)
    return (record for _, records in results for record in records)


def _tables(choice: TableChoice, document: Document) -> list[TableRecord]:
    return [TableRecord(document.key, t.number, t.columns, t.rows) for t in tables_of(document, choice)]


def save_tables(
    source: str | Path,
    output: str | Path,
    *,
    output_table: str | None = None,
    policy: Policy = "overwrite",
    apply: bool = False,
    selector: str | None = None,
    caption: str | None = None,
    header_rows: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    on_finding: OnFinding = log_finding,
    **source_options: Any,
) -> Written:
    """A CSV file for each table in a folder, or a row for each cell in a database or dataset file."""
    pages, failures = html_source(source, source_options), Failures(on_finding)
    tables = _read_tables(
        pages, TableChoice(selector, caption, header_rows), Workers(jobs, scheduler), failures
    )
    if not takes_rows(str(output), output_table):
        return _write_files(tables, ResultFolder(Path(output), pages.keys_are_paths, pages.path))
    name = (output_table or STAGING_TABLE) if is_database(str(output)) else None
    if is_source(pages.options, str(output), name):
        raise UsageError("the cells cannot be staged in the source itself")
    plan = OutputPlan(str(output), name, _STAGING_COLUMNS, None, policy, apply, None, pages.path)
    return write_rows(plan, _cells(tables), failures)


def _write_files(tables: Iterable[TableRecord], folder: ResultFolder) -> Written:
    document, stem = None, ""
    for table in tables:
        if table.document != document:
            document, stem = table.document, folder.stem_for(table.document)
        folder.write(
            f"{stem}_table_{table.table}.csv", csv_text([table.columns, *table.rows]), table.document
        )
    return folder.written


def _cells(tables: Iterable[TableRecord]) -> Iterator[tuple[None, Row]]:
    for table in tables:
        for row_no, row in enumerate(table.rows, 1):
            for column_no, cell in enumerate(zip(table.columns, row, strict=True), 1):
                values = (table.document, table.table, row_no, column_no, *cell)
                yield None, dict(zip(_STAGING_COLUMNS, values, strict=True))
