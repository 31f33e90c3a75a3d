"""Which kind of source a location is. Nothing else asks."""

from pathlib import Path

from converter.model.documents import SourceOptions
from converter.model.errors import UsageError
from converter.sources.base import Source
from converter.sources.dataset.file import DATASET_SUFFIXES
from converter.sources.dataset.source import DatasetSource
from converter.sources.folder.source import FileSource, FolderSource
from converter.sources.http.source import StagedSource, UrlSource, is_staged

_SQLITE_START = b"SQLite format 3\0"


def resolve_source(options: SourceOptions) -> Source:
    """Refuses options that do not fit the source, which would otherwise be ignored."""
    source = _table(options) if _is_database(options) else _other(options)
    for_rows = options.column or options.key or options.url_column or options.url_template or options.fetch
    if for_rows and not source.has_rows:
        raise UsageError(
            "--key, --column, --url-column, --url-template and --fetch are for a database, "
            "or for a CSV or JSON Lines file with --column"
        )
    if options.url_column and options.url_template:
        raise UsageError("give --url-column or --url-template, not both")
    return source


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
    if options.table or options.where:
        raise UsageError(f"--table and --where need a database, which {options.source} is not")
    if _is_url(options.source):
        return UrlSource(options)
    if path.is_dir():
        return StagedSource(options) if is_staged(path) else FolderSource(options)
    if options.column and path.suffix.lower() in (*DATASET_SUFFIXES, ".txt"):
        return DatasetSource(options)
    return FileSource(options)
