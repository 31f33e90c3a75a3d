"""A full copy of a source, with its documents changed."""

import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from hashlib import sha256
from itertools import islice
from pathlib import Path
from urllib.parse import quote

from converter.model.documents import Content, Document, Edit, SourceOptions
from converter.model.errors import UsageError
from converter.sources.cells import find_column
from converter.sources.dataset.file import DATASET_SUFFIXES, writing_dataset
from converter.sources.dataset.writer import check_dataset_key, dataset_writer
from converter.sources.destinations import own_destination
from converter.sources.in_place import local_path, origin_of
from converter.sources.resolve import column_names, kind_of
from converter.system.files import replacing
from converter.system.permissions import copy_permissions

# Takes each readable document with its content in the copy. Gives the reason if that is refused.
Add = Callable[[Document, Content], str | None]

_LONGEST_NAME = 200
_URL_AS_PATH = re.compile(r"[\w+]{2,}:/")


def copies_columns(source: SourceOptions, destination: Path) -> bool:
    """Whether the copy is a dataset in another format, which needs each row's other columns."""
    has_rows = kind_of(source) in ("table", "dataset") and not source.fetch
    return has_rows and destination.suffix.lower() in DATASET_SUFFIXES and not _is_alike(source, destination)


def _is_alike(source: SourceOptions, destination: Path) -> bool:
    is_dataset = kind_of(source) == "dataset" and not source.fetch
    return is_dataset and destination.suffix.lower() == Path(source.source).suffix.lower()


@contextmanager
def open_copy(source: SourceOptions, suffix: str, destination: Path, replace: bool) -> Iterator[Add]:
    kind, path = kind_of(source), local_path(source)
    if _URL_AS_PATH.match(str(destination)):
        raise UsageError("--output takes a file or folder, not a URL. To change a table, use --apply.")
    if path and kind == "file" and destination.is_dir():
        destination /= path.name
    if path and _reaches_into(destination.resolve(), path.resolve()):
        raise UsageError("--output must lie outside the source. To change the source itself, use --apply.")
    with own_destination(destination, origin_of(source), replace), _copy(source, suffix, destination) as add:
        yield add


def _copy(source: SourceOptions, suffix: str, destination: Path) -> AbstractContextManager[Add]:
    kind, path = kind_of(source), local_path(source)
    if kind == "file" or (kind == "url" and destination.suffix):
        return _files(lambda _: destination, path)
    if destination.is_file() and (kind == "folder" or not destination.suffix):
        raise UsageError(f"{destination} is a file, but this copy needs a folder")
    if kind == "folder":
        return _folder(Path(source.source), destination)
    if _is_alike(source, destination):
        return _same_dataset(source, destination)
    if copies_columns(source, destination):
        return _new_dataset(source, destination)
    if destination.suffix and not destination.is_dir():
        others = "" if kind == "staged" or source.fetch else ", or a .csv or .jsonl file"
        raise UsageError(f"for this source, --output must be a folder{others}")
    if kind == "dataset":
        check_dataset_key(source)  # rows with one key would share a file
    if path and path.is_dir():
        _make_folder(destination, path)
    return _files(
        lambda key: destination / _file_name(key, suffix), path if path and path.is_file() else None
    )


def _reaches_into(destination: Path, source: Path) -> bool:
    """Also from above: the copy of site/site/a.html in the current folder would be site/a.html."""
    if destination.is_relative_to(source):
        return True
    return source.is_relative_to(destination) and (source / source.relative_to(destination)).exists()


def _file_name(key: str, suffix: str) -> str:
    name = quote(key, safe="")
    if len(name) > _LONGEST_NAME or name.startswith(".") or not name:
        name = f"{name[:_LONGEST_NAME].lstrip('.')}-{sha256(key.encode()).hexdigest()[:16]}"
    return name + suffix


def _unlinked(copy: Path) -> Path:
    """Writing through a symbolic link would change a file outside the copy."""
    if copy.is_symlink():
        copy.unlink()
    return copy


def _make_folder(copy: Path, original: Path) -> None:
    """One that is there already, such as a shared one, is only ever closed further."""
    if not copy.exists():
        copy.mkdir(parents=True)
    elif not copy.stat().st_mode & ~original.stat().st_mode & 0o005:
        return
    copy_permissions(copy, original)


def _write(path: Path, content: Content, original: Path | None) -> None:
    if content is not None:
        with replacing(path, durable=False, copy_of=original) as file:
            file.write(content.encode() if isinstance(content, str) else content)


@contextmanager
def _files(path_of: Callable[[str], Path], original: Path | None) -> Iterator[Add]:
    yield lambda document, content: _write(path_of(document.key), content, original)


@contextmanager
def _folder(folder: Path, destination: Path) -> Iterator[Add]:
    """Images, unreadable documents and all other files come along."""
    written: set[int] = set()  # hashes, which take less memory than the paths

    def add(document: Document, content: Content) -> None:
        _write(_unlinked(destination / document.key), content, folder / document.key)
        written.add(hash(folder / document.key))

    _make_folder(destination, folder)
    for parent, _, _ in islice(os.walk(folder), 1, None):
        _make_folder(_unlinked(destination / os.path.relpath(parent, folder)), Path(parent))
    yield add
    for parent, folders, names in os.walk(folder):
        for path in (Path(parent, name) for name in folders + names):
            copy = destination / path.relative_to(folder)
            if path.is_symlink():
                copy.unlink(missing_ok=True)
                copy.symlink_to(path.readlink())
            elif hash(path) not in written and path.is_file():
                copy.unlink(missing_ok=True)
                with open(path, "rb") as original, replacing(copy, durable=False, copy_of=path) as file:
                    shutil.copyfileobj(original, file)
                status = path.stat()
                os.utime(copy, ns=(status.st_atime_ns, status.st_mtime_ns))


@contextmanager
def _same_dataset(source: SourceOptions, destination: Path) -> Iterator[Add]:
    with dataset_writer(source, destination) as target:

        def add(document: Document, content: Content) -> str | None:
            if content is None or document.content in (None, content):
                return None
            change = Edit(document.key, str(document.content), content)
            return target.swap([change], lambda *_: None).get(document.key)

        yield add


@contextmanager
def _new_dataset(source: SourceOptions, destination: Path) -> Iterator[Add]:
    columns = column_names(source)
    column = find_column(source.column or "", columns, source.source) if columns else ""
    with writing_dataset(destination, columns, local_path(source)) as write:

        def add(document: Document, content: Content) -> None:
            write((document.fields or {}) | {column: content})

        yield add
