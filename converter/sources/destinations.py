"""Whether --output may replace what is there."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from converter.model.documents import Content, Document
from converter.model.errors import UsageError
from converter.sources.base import Source
from converter.sources.copies import Add

STANDARD_OUTPUT = "-"

_URL_AS_PATH = re.compile(r"[\w+]{2,}:/")

_ATTRIBUTE = "user.reqs2ttl.output"


@contextmanager
def own_destination(path: Path, origin: str, replace: bool) -> Iterator[None]:
    """Refuses a file or folder with content, unless it is as the last run from this origin left it."""
    if path.exists() and not (path.is_file() or path.is_dir()):
        raise UsageError(f"--output must be a file or folder, which {path} is not")
    is_ours = not _has_content(path) or _stored_mark(path) == _mark(path, origin)
    if not (is_ours or replace):
        raise UsageError(
            f"{path} exists, and is not known as an untouched output of this source. "
            "Name another --output, or add --replace to write over it."
        )
    try:
        yield
        is_ours = is_ours or path.is_file()  # a folder may still hold files of the user's own
    finally:
        if is_ours:
            with suppress(OSError, AttributeError):  # not every system has extended attributes
                os.setxattr(path, _ATTRIBUTE, _mark(path, origin))


def _has_content(path: Path) -> bool:
    return any(path.iterdir()) if path.is_dir() else path.exists() and path.stat().st_size > 0


def _stored_mark(path: Path) -> bytes | None:
    with suppress(OSError, AttributeError):
        return os.getxattr(path, _ATTRIBUTE)
    return None


def _mark(path: Path, origin: str) -> bytes:
    inside = (os.path.join(parent, name) for parent, _, names in os.walk(path.resolve()) for name in names)
    total = 0  # a sum, so that the order of the files does not count
    for file in inside if path.is_dir() else [str(path.resolve())]:
        status = os.lstat(file)
        total += int.from_bytes(
            sha256(ascii([origin, file, status.st_size, status.st_mtime_ns]).encode()).digest()
        )
    return b"%x" % total


@contextmanager
def printing_one() -> Iterator[Add]:
    contents: list[Content] = []

    def add(document: Document, content: Content) -> None:
        if contents:
            raise UsageError("--output - prints one document, but the source has more. Name a path.")
        contents.append(content)

    yield add
    sys.stdout.flush()
    for content in filter(None, contents):
        sys.stdout.buffer.write(content.encode() if isinstance(content, str) else content)
    sys.stdout.buffer.flush()


def _reaches_into(destination: Path, source: Path) -> bool:
    """Also from above: the copy of site/site/a.html in the current folder would be site/a.html."""
    if destination.is_relative_to(source):
        return True
    return source.is_relative_to(destination) and (source / source.relative_to(destination)).exists()


@contextmanager
def open_copy(source: Source, suffix: str, destination: Path, replace: bool) -> Iterator[Add]:
    path = source.path
    if str(destination) == STANDARD_OUTPUT:
        with printing_one() as add:
            yield add
        return
    if _URL_AS_PATH.match(str(destination)):
        raise UsageError("--output takes a file or folder, not a URL. To change a table, use --apply.")
    if path and source.is_single and destination.is_dir():
        destination /= path.name
    if path and _reaches_into(destination.resolve(), path.resolve()):
        raise UsageError("--output must lie outside the source. To change the source itself, use --apply.")
    with own_destination(destination, source.origin, replace), source.copy(destination, suffix) as add:
        yield add
