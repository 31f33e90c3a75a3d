"""Files that are replaced in one step."""

import fcntl
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
from zlib import crc32

from converter.model.errors import EnvironmentFailure


@contextmanager
def replacing(
    path: Path, *, durable: bool = True, last_check: Callable[[], None] = lambda: None
) -> Iterator[BinaryIO]:
    """A file that takes the path's place, with its mode and owner, once the block has ended well.

    Two writers of one path take turns.
    """
    path = path.resolve()
    # A fixed name, so that the next run clears away what a killed one left.
    draft = path.with_name(f".{crc32(os.fsencode(path.name)):08x}.reqs2ttl-draft")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with _claimed(draft) as file:
            with suppress(FileNotFoundError):
                original = path.stat()
                os.fchmod(file.fileno(), stat.S_IMODE(original.st_mode))
                with suppress(PermissionError):
                    os.fchown(file.fileno(), original.st_uid, original.st_gid)
            yield file
            file.flush()
            if durable:
                os.fsync(file.fileno())
            last_check()
            os.replace(draft, path)
    except OSError as error:
        raise EnvironmentFailure(f"cannot write {path}: {error.strerror or error}") from None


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
