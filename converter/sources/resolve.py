"""Which kind of source a location is. Nothing else asks."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from converter.model.documents import SourceOptions
from converter.model.errors import UsageError
from converter.sources.base import Source
from converter.sources.compression import format_suffix
from converter.sources.dataset.file import DATASET_SUFFIXES
from converter.sources.dataset.opening import is_json, refuse_export
from converter.sources.dataset.source import DatasetSource
from converter.sources.folder.source import FileSource, FolderSource
from converter.sources.http.source import StagedSource, UrlSource, is_staged

_SQLITE_START = b"SQLite format 3\0"


def resolve_source(options: SourceOptions) -> Source:
    """Refuses options that do not fit the source, which would otherwise be ignored."""
    options = _as_declared(options)
    source = _table(options) if _is_database(options) else _other(options)
    for_rows = options.column or options.key or options.url_column or options.url_template or options.fetch
    if options.records and not isinstance(source, DatasetSource):
        raise UsageError("--records needs SOURCE to be one XML or JSON file")
    if (for_rows or options.url_alias or options.where) and not source.has_rows:
        if source.path:
            refuse_export(source.path)
        raise UsageError(
            "--key, --column, --where, --url-column, --url-template, --url-alias and --fetch are for "
            "a database, a CSV or JSON file with --column, or an XML file with --records"
        )
    if (given := options.given()) and not (options.fetch or isinstance(source, UrlSource)):
        raise UsageError(f"--{given[0].replace('_', '-')} is for --fetch, or for a URL as SOURCE")
    if options.url_column and options.url_template:
        raise UsageError("give --url-column or --url-template, not both")
    return source


def _as_declared(options: SourceOptions) -> SourceOptions:
    """A caller may give one alias or a list of them, and a key's columns as a list."""
    alias: Any = options.url_alias or ()
    key: Any = options.key
    return replace(
        options,
        url_alias=(alias,) if isinstance(alias, str) else tuple(alias),
        key=",".join(key) if isinstance(key, list | tuple) else key,
    )


def _is_url(location: str) -> bool:
    return location.lower().startswith(("http://", "https://"))


def _is_database(options: SourceOptions) -> bool:
    path = Path(options.source)
    if "://" in options.source:
        return not _is_url(options.source)
    if not path.exists():
        raise UsageError(f"there is no file or folder at {options.source}")
    if not path.is_file():
        return False
    if options.table and path.suffix.lower() not in DATASET_SUFFIXES:
        return True  # unread: closing the file would drop the locks of this process's own connections
    with open(path, "rb") as file:
        return file.read(len(_SQLITE_START)) == _SQLITE_START


def _table(options: SourceOptions) -> Source:
    from converter.sources.database.source import TableSource  # SQLAlchemy is slow to import

    if not (options.table and options.column):
        raise UsageError("a database needs --table and --column")
    return TableSource(options)


def _other(options: SourceOptions) -> Source:
    path = Path(options.source)
    if options.table:
        raise UsageError(f"--table needs a database, which {options.source} is not")
    if _is_url(options.source):
        return UrlSource(options)
    if path.is_dir():
        return StagedSource(options) if is_staged(path) else FolderSource(options)
    is_dataset = format_suffix(path) in (*DATASET_SUFFIXES, ".txt")
    if options.records and format_suffix(path) in DATASET_SUFFIXES:
        raise UsageError(f"each row of {path} is a record already: leave --records out")
    if options.records or (options.column and (is_dataset or is_json(path))):
        return DatasetSource(options)
    return FileSource(options)
