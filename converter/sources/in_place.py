"""The target that changes a source itself."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from converter.model.documents import Handle, SourceOptions
from converter.model.errors import UsageError
from converter.sources.base import Writer
from converter.sources.dataset.writer import check_dataset_key, dataset_writer
from converter.sources.folder.writer import FolderWriter
from converter.sources.resolve import kind_of


def is_writable(source: SourceOptions) -> bool:
    return not source.fetch and kind_of(source) not in ("staged", "url")


@contextmanager
def open_target(source: SourceOptions) -> Iterator[Writer]:
    """Refuses a key that is not unique. Writes nothing by itself."""
    kind, path = kind_of(source), Path(source.source)
    if not is_writable(source):
        raise UsageError("downloaded pages are only a copy of the server's, and cannot be changed in place")
    if kind == "table":
        from converter.sources.database.connection import connect
        from converter.sources.database.writer import TableWriter

        with connect(source.source) as database:
            yield TableWriter(database, source)
    elif kind == "dataset":
        check_dataset_key(source)
        with dataset_writer(source, path) as target:
            yield target
    else:
        yield FolderWriter(path if kind == "folder" else path.parent)


def storable(source: SourceOptions) -> SourceOptions:
    """What finds the same documents from any folder, with no filter and no password."""
    if kind_of(source) == "table":
        from converter.sources.database.connection import without_password

        location = without_password(source.source)
    else:
        path = Path(source.source)
        location = str(path.resolve() if path.is_dir() else path.parent.resolve() / path.name)
    return SourceOptions(
        source=location,
        table=source.table,
        key=source.key,
        column=source.column,
        result_column=source.result_column,
    )


def local_path(source: SourceOptions) -> Path | None:
    """The file or folder that holds the documents. None if a server does."""
    if "://" not in source.source:
        return Path(source.source)
    if not source.source.lower().startswith("sqlite"):
        return None
    from converter.sources.database.connection import database_url

    return Path(database_url(source.source).database or "")


def origin_of(source: SourceOptions) -> str:
    return (
        source.source
        if kind_of(source) == "url"
        else repr([storable(source).source, source.table, source.column])
    )


def key_of(source: SourceOptions, handle: Handle) -> str:
    if isinstance(handle, bytes):
        return handle.hex() if source.table else os.fsdecode(handle)
    return str(handle)
