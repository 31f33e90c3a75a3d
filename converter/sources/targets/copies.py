"""A full copy of a source, with its documents changed."""

import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote

from converter.model.documents import Change, Content, Document, DocumentSource
from converter.model.errors import UsageError
from converter.sources.columns import find_column
from converter.sources.datasets import DATASET_SUFFIXES, writing_dataset
from converter.sources.documents import column_names, kind_of
from converter.sources.drafts import replacing
from converter.sources.targets.dataset import check_dataset_key, dataset_target

# Takes each readable document with its content in the copy. Gives the reason if that is refused.
Add = Callable[[Document, Content], str | None]

_LONGEST_NAME = 200
_URL_AS_PATH = re.compile(r"[\w+]{2,}:/")


def copies_columns(source: DocumentSource, destination: Path) -> bool:
    """Whether the copy is a dataset in another format, which needs each row's other columns."""
    has_rows = kind_of(source) in ("table", "dataset") and not source.fetch
    return has_rows and destination.suffix.lower() in DATASET_SUFFIXES and not _is_alike(source, destination)


def _is_alike(source: DocumentSource, destination: Path) -> bool:
    is_dataset = kind_of(source) == "dataset" and not source.fetch
    return is_dataset and destination.suffix.lower() == Path(source.source).suffix.lower()


def open_copy(source: DocumentSource, suffix: str, destination: Path) -> AbstractContextManager[Add]:
    kind, path = kind_of(source), Path(source.source)
    if _URL_AS_PATH.match(str(destination)):
        raise UsageError("--output takes a file or folder, not a URL. To change a table, use --apply.")
    if kind == "file" and destination.is_dir():
        destination /= path.name
    if _reaches_into(destination.resolve(), path.resolve()):
        raise UsageError("--output must lie outside the source. To change the source itself, use --apply.")
    destination.parent.mkdir(parents=True, exist_ok=True)
    if kind == "file" or (kind == "url" and destination.suffix):
        return _files(lambda _: destination)
    if kind == "folder":
        return _folder(path, destination)
    if _is_alike(source, destination):
        return _same_dataset(source, destination)
    if copies_columns(source, destination):
        return _new_dataset(source, destination)
    if destination.suffix and not destination.is_dir():
        others = "" if kind == "staged" or source.fetch else ", or a .csv or .jsonl file"
        raise UsageError(f"for this source, --output must be a folder{others}")
    if kind == "dataset":
        check_dataset_key(source)  # rows with one key would share a file
    return _files(lambda key: destination / _file_name(key, suffix))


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


def _write(path: Path, content: Content) -> None:
    if content is not None:
        with replacing(path, durable=False) as file:
            file.write(content.encode() if isinstance(content, str) else content)


@contextmanager
def _files(path_of: Callable[[str], Path]) -> Iterator[Add]:
    yield lambda document, content: _write(path_of(document.key), content)


@contextmanager
def _folder(folder: Path, destination: Path) -> Iterator[Add]:
    """Images, unreadable documents and all other files come along."""
    written: set[int] = set()  # hashes, which take less memory than the paths

    def add(document: Document, content: Content) -> None:
        _write(destination / document.key, content)
        written.add(hash(os.path.join(folder, document.key)))

    yield add
    for parent, folders, names in os.walk(folder):
        copy = destination / os.path.relpath(parent, folder)
        copy.mkdir(parents=True, exist_ok=True)
        for name in folders + names:
            path = os.path.join(parent, name)
            if hash(path) not in written and (os.path.islink(path) or os.path.isfile(path)):
                (copy / name).unlink(missing_ok=True)
                shutil.copy2(path, copy / name, follow_symlinks=False)


@contextmanager
def _same_dataset(source: DocumentSource, destination: Path) -> Iterator[Add]:
    with dataset_target(source, destination) as target:

        def add(document: Document, content: Content) -> str | None:
            if content is None or document.content in (None, content):
                return None
            change = Change(document.key, str(document.content), content)
            return target.swap([change], lambda *_: None).get(document.key)

        yield add


@contextmanager
def _new_dataset(source: DocumentSource, destination: Path) -> Iterator[Add]:
    columns = column_names(source)
    column = find_column(source.column or "", columns, source.source) if columns else ""
    with writing_dataset(destination, columns) as write:

        def add(document: Document, content: Content) -> None:
            write((document.fields or {}) | {column: content})

        yield add
