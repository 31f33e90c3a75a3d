"""`html tables`: the tables of a source as records, CSV files or a staging table."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from converter.html.tables import TableChoice, tables_of
from converter.html.tree import check_selector
from converter.jobs.html.outputs import Failures, is_database, is_source, takes_rows, write_rows
from converter.jobs.html.reading import HTML_SUFFIXES, html_source
from converter.jobs.workers import Workers
from converter.jobs.workers.documents import OnFinding, log_finding, map_documents
from converter.model.documents import Document, SourceOptions
from converter.model.errors import UsageError
from converter.sources.folder.output import ResultFolder, csv_text
from converter.sources.in_place import local_path
from converter.sources.outputs import OutputPlan, Policy, Row, Written
from converter.sources.resolve import kind_of, read_documents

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
    pages = html_source(source, source_options)
    if selector is not None:
        check_selector(selector)
    choice = TableChoice(selector, caption, header_rows)
    documents = read_documents(pages, HTML_SUFFIXES)
    results = map_documents(_tables, choice, documents, Workers(jobs, scheduler), on_finding)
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
    on_finding: OnFinding = log_finding,
    **options: Any,
) -> Written:
    """A CSV file for each table in a folder, or a row for each cell in a database or dataset file."""
    failures = Failures(on_finding)
    tables = extract_tables(source, on_finding=failures, **options)
    original = local_path(SourceOptions(source=str(source)))
    if not takes_rows(str(output), output_table):
        keys_are_paths = not options.get("column") and kind_of(html_source(source, {})) in ("file", "folder")
        return _write_files(tables, ResultFolder(Path(output), keys_are_paths, original))
    name = (output_table or STAGING_TABLE) if is_database(str(output)) else None
    if is_source(SourceOptions(source=str(source), table=options.get("table")), str(output), name):
        raise UsageError("the cells cannot be staged in the source itself")
    return write_rows(
        OutputPlan(str(output), name, _STAGING_COLUMNS, None, policy, apply, None, original),
        _cells(tables),
        failures,
    )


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
