"""The one way in which the HTML and XML commands get their documents."""

from collections.abc import Collection, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Literal

from converter.model.credentials import redact
from converter.model.documents import Document, SourceOptions
from converter.model.errors import EnvironmentFailure, InputError, UsageError
from converter.model.findings import Finding
from converter.sources.dataset.file import DATASET_SUFFIXES
from converter.sources.folder.files import lacks_documents, list_folder, read_file, read_folder
from converter.sources.rows import read_dataset, read_table, source_dataset

Kind = Literal["file", "folder", "staged", "url", "dataset", "table"]

_SQLITE_START = b"SQLite format 3\0"
_LINKS_NAMED = 5


def kind_of(source: SourceOptions) -> Kind:
    """What the source is. Refuses options that do not fit it, which would otherwise be ignored."""
    kind = _kind(source)
    if kind == "table" and not (source.table and source.column):
        raise UsageError("a database needs --table and --column")
    if kind != "table" and (source.table or source.where):
        raise UsageError(f"--table and --where need a database, which {source.source} is not")
    row_options = source.column or source.key or source.url_column or source.url_template or source.fetch
    if row_options and kind not in ("table", "dataset"):
        raise UsageError(
            "--key, --column, --url-column, --url-template and --fetch are for a database, "
            "or for a CSV or JSON Lines file with --column"
        )
    if source.url_column and source.url_template:
        raise UsageError("give --url-column or --url-template, not both")
    return kind


def _kind(source: SourceOptions) -> Kind:
    if source.source.lower().startswith(("http://", "https://")):
        return "url"
    if "://" in source.source:
        return "table"
    path = Path(source.source)
    if path.is_dir():
        from converter.sources.http.staged import is_staged

        return "staged" if is_staged(path) else "folder"
    if not path.exists():
        raise UsageError(f"there is no file or folder at {source.source}")
    if source.table and path.suffix.lower() not in DATASET_SUFFIXES:
        return "table"  # unread: closing the file would drop the locks of this process's own connections
    if path.is_file():
        with open(path, "rb") as file:
            start = file.read(len(_SQLITE_START))
        if start == _SQLITE_START:
            return "table"
    if source.column and path.suffix.lower() in (*DATASET_SUFFIXES, ".txt"):
        return "dataset"
    return "file"


def column_names(source: SourceOptions) -> list[str]:
    """All columns of a table or dataset. In JSON Lines, any record may bring a new one."""
    if kind_of(source) == "dataset":
        dataset = source_dataset(source)
        later = () if dataset.delimiter else (name for row in dataset.records() for name in row.fields or ())
        return list(dict.fromkeys(chain(dataset.columns, later)))
    from converter.sources.database.connection import connect
    from converter.sources.database.tables import open_table

    with connect(source.source) as database:
        return list(open_table(database, source.table or "").columns)


def survey_folder(source: SourceOptions, suffixes: Collection[str]) -> str | None:
    """A note on the links that a build leaves out. Refuses a folder whose documents may only seem gone."""
    if kind_of(source) != "folder":
        return None
    has_documents, links = False, []
    for entry in list_folder(Path(source.source), suffixes):
        if isinstance(entry, str):
            has_documents = True
        elif entry.severity == "error":
            raise EnvironmentFailure(f"cannot read the folder {entry.path}: {entry.message}")
        else:
            links.append(entry.path)
    more = f" and {len(links) - _LINKS_NAMED:,} more" if len(links) > _LINKS_NAMED else ""
    note = f"symbolic links are not followed: {', '.join(links[:_LINKS_NAMED])}{more}" if links else None
    if not has_documents:
        message = lacks_documents(suffixes)
        raise InputError(f"{message}; {note}" if note else message, path=source.source)
    return note


def read_documents(
    source: SourceOptions, suffixes: Collection[str], *, with_fields: bool = False
) -> Iterator[Document | Finding]:
    """Streams the documents, with a finding in the place of each that cannot be read.

    `suffixes` picks a folder's files. What is wrong with the source as a whole is raised at once.
    """
    documents = _read(source, suffixes, with_fields)
    return chain(list(islice(documents, 1)), documents)


def _read(
    source: SourceOptions, suffixes: Collection[str], with_fields: bool
) -> Iterator[Document | Finding]:
    kind, path = kind_of(source), Path(source.source)
    if kind == "file":
        if path.suffix.lower() in set(DATASET_SUFFIXES).difference(suffixes):
            raise UsageError(f"name the column of {path} that holds the documents, with --column")
        return iter([read_file(path, source.base_url)])
    if kind == "folder":
        return read_folder(path, suffixes, source.base_url)
    if kind == "staged":
        from converter.sources.http.staged import read_staged

        return read_staged(path)
    if kind == "url":
        return _downloaded(iter([Document(redact(source.source), source.source)]))
    rows = (read_table if kind == "table" else read_dataset)(source, with_fields)
    return _downloaded(rows) if source.fetch else rows


def _downloaded(rows: Iterator[Document | Finding]) -> Iterator[Document | Finding]:
    from converter.sources.http.column import fetch_documents

    return fetch_documents(rows)
