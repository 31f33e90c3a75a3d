"""`html tables`: the tables of a source as records, CSV files or a staging table."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple, Unpack

from converter.html.markup import HTML_SUFFIXES
from converter.html.tables.extract import TableChoice, tables_of
from converter.html.tree import check_selector
from converter.jobs.html.outputs import Failures, is_database, is_source, takes_rows
from converter.jobs.html.reading import html_source
from converter.jobs.html.table_rows import NUMBERS, CellRows, NumberedTable, WideRows
from converter.jobs.html.table_staging import stage_tables
from converter.jobs.workers import Workers
from converter.jobs.workers.documents import OnFinding, log_finding, map_documents
from converter.model.documents import Document, SourceKeywords
from converter.model.errors import UsageError
from converter.sources.base import Documents, Source
from converter.sources.folder.output import ResultFolder, csv_text
from converter.sources.outputs import OutputPlan, Policy, Written

STAGING_TABLE = "html_tables"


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
    **source_options: Unpack[SourceKeywords],
) -> Iterator[TableRecord]:
    """Streams the tables in the order of the source."""
    choice, workers = TableChoice(selector, caption, header_rows), Workers(jobs, scheduler)
    return _read_tables(html_source(source, source_options), choice, workers, on_finding)


def _read_tables(
    pages: Source, choice: TableChoice, workers: Workers, tell: OnFinding
) -> Iterator[TableRecord]:
    results = _tables_by_page(choice, workers, tell, pages.documents(HTML_SUFFIXES))
    return (TableRecord(page.key, *table) for page, tables in results for table in tables)


def _tables_by_page(
    choice: TableChoice, workers: Workers, tell: OnFinding, pages: Documents
) -> Iterator[tuple[Document, list[NumberedTable]]]:
    if choice.selector is not None:
        check_selector(choice.selector)
    return map_documents(_tables, choice, pages, workers, tell)


def _tables(choice: TableChoice, document: Document) -> list[NumberedTable]:
    return [(table.number, table.columns, table.rows) for table in tables_of(document, choice)]


def save_tables(
    source: str | Path,
    output: str | Path,
    *,
    output_table: str | None = None,
    policy: Policy = "overwrite",
    apply: bool = False,
    wide: bool = False,
    selector: str | None = None,
    caption: str | None = None,
    header_rows: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    on_finding: OnFinding = log_finding,
    **source_options: Unpack[SourceKeywords],
) -> Written:
    """A CSV file for each table in a folder, or a row for each cell in a database or dataset file.

    With `wide`, the latter get a row for each of a table's rows, and a column for each of its columns.
    """
    pages, failures = html_source(source, source_options), Failures(on_finding)
    choice, workers = TableChoice(selector, caption, header_rows), Workers(jobs, scheduler)
    if not takes_rows(str(output), output_table):
        tables = _read_tables(pages, choice, workers, failures)
        return _write_files(tables, ResultFolder(Path(output), pages.keys_are_paths, pages.path))
    name = (output_table or STAGING_TABLE) if is_database(str(output)) else None
    if is_source(pages.options, str(output), name):
        raise UsageError("the cells cannot be staged in the source itself")
    layout = WideRows() if wide else CellRows()
    plan = OutputPlan(
        str(output), name, layout.columns, None, policy, apply, None, pages.path, "document", integers=NUMBERS
    )
    read = partial(_tables_by_page, choice, workers, failures)
    return stage_tables(pages.documents(HTML_SUFFIXES), read, choice, layout, plan, failures)


def _write_files(tables: Iterable[TableRecord], folder: ResultFolder) -> Written:
    document, stem = None, ""
    for table in tables:
        if table.document != document:
            document, stem = table.document, folder.stem_for(table.document)
        folder.write(
            f"{stem}_table_{table.table}.csv", csv_text([table.columns, *table.rows]), table.document
        )
    return folder.written
