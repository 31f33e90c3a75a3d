"""Files that are replaced in one step."""

import fcntl
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
from zlib import crc32

from converter.model.errors import EnvironmentFailure
from converter.system.permissions import copy_permissions, keep_permissions


class LeftAlone(EnvironmentFailure):
    """A file cannot be replaced without changing more than its content."""

    def __init__(self, path: Path, reason: str) -> None:
        super().__init__(f"{path} is left as it is: {reason}")
        self.reason = reason


@contextmanager
def replacing(
    path: Path,
    *,
    durable: bool = True,
    in_place: bool = False,
    copy_of: Path | None = None,
    last_check: Callable[[], None] = lambda: None,
) -> Iterator[BinaryIO]:
    """A file that takes the path's place, with its mode and owner, once the block has ended well.

    `in_place` is for a user's own data, which is left alone if more than its content would change.
    Two writers of one path take turns.
    """
    path = path.resolve()
    # A fixed name, so that the next run clears away what a killed one left.
    draft = path.with_name(f".{crc32(os.fsencode(path.name)):08x}.reqs2ttl-draft")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with _claimed(draft) as file:
            if copy_of:
                copy_permissions(file.fileno(), copy_of)
            elif path.exists() and (loss := keep_permissions(file.fileno(), path)) and in_place:
                raise LeftAlone(path, loss)
            yield file
            file.flush()
            if durable:
                os.fsync(file.fileno())
            last_check()
            os.replace(draft, path)
    except OSError as error:
        if in_place and isinstance(error, PermissionError):
            raise LeftAlone(path, "no new file may be put in its folder") from None
        raise EnvironmentFailure(f"cannot write {path}: {error.strerror or error}") from None


def still_as_now(path: Path) -> Callable[[], None]:
    """A last check that nobody has written to the file in between."""

    def stamp() -> tuple[int, int, int]:
        status = path.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns

    def check() -> None:
        if stamp() != before:
            raise EnvironmentFailure(f"someone else changed {path}, so nothing was written; run again")

    before = stamp()
    return check


@contextmanager
def _claimed(draft: Path) -> Iterator[BinaryIO]:
    """A new draft, locked while it is written, and removed after a failure."""
    while True:
        with suppress(FileNotFoundError), open(os.open(draft, os.O_RDONLY | os.O_NOFOLLOW), "rb") as other:
            if _lock(other, draft):
                draft.unlink()  # its writer was killed
        try:
            descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666)
        except FileExistsError:
            continue
        with open(descriptor, "wb") as file:
            try:
                if _lock(file, draft):
                    yield file
                    return
            except BaseException:
                with suppress(OSError):
                    if _is_at(file, draft):
                        draft.unlink()
                raise


def _lock(file: BinaryIO, draft: Path) -> bool:
    """Waits for the file's writer. False if the file is then no longer the draft."""
    fcntl.flock(file, fcntl.LOCK_EX)
    return _is_at(file, draft)


def _is_at(file: BinaryIO, path: Path) -> bool:
    try:
        return os.path.samestat(os.fstat(file.fileno()), path.lstat())
    except FileNotFoundError:
        return False


def write_whole(path: str, content: bytes, draft: str, prepare: Callable[[str], object] = id) -> None:
    """For a folder whose lock the caller holds. Readers see the old file or the new one."""
    with open(draft, "wb") as file:
        file.write(content)
    prepare(draft)
    try:
        os.replace(draft, path)
    except FileNotFoundError:
        os.makedirs(os.path.dirname(path))
        os.replace(draft, path)
