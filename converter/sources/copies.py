"""Copies of a source as files, with its documents changed."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from hashlib import sha256
from itertools import islice
from pathlib import Path
from urllib.parse import quote

from converter.model.documents import Content, Document
from converter.model.errors import UsageError
from converter.sources.compression import replacing_packed
from converter.system.files import replacing
from converter.system.permissions import copy_permissions

# Takes each readable document with its content in the copy. Gives the reason if that is refused.
Add = Callable[[Document, Content], str | None]
_LONGEST_NAME = 200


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
        with replacing_packed(path, durable=False, copy_of=original) as file:
            file.write(content.encode() if isinstance(content, str) else content)


@contextmanager
def copy_as_files(path_of: Callable[[str], Path], original: Path | None) -> Iterator[Add]:
    yield lambda document, content: _write(path_of(document.key), content, original)


@contextmanager
def copy_folder(folder: Path, destination: Path) -> Iterator[Add]:
    """Images, unreadable documents and all other files come along."""
    _refuse_file(destination)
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


def copy_by_key(
    original: Path | None, destination: Path, suffix: str, others: str = ""
) -> AbstractContextManager[Add]:
    """A folder with a file for each document. `others` names the outputs that the source takes besides."""
    if destination.suffix and not destination.is_dir():
        raise UsageError(f"for this source, --output must be a folder{others}")
    _refuse_file(destination)
    if original and original.is_dir():
        _make_folder(destination, original)
        original = None
    return copy_as_files(lambda key: destination / _file_name(key, suffix), original)


def _refuse_file(destination: Path) -> None:
    if destination.is_file():
        raise UsageError(f"{destination} is a file, but this copy needs a folder")
