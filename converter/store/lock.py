"""One build at a time in a data directory."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager

from converter.model.errors import EnvironmentFailure
from converter.store.directory import FORMAT_VERSION, DataDirectory

_held: set[int] = set()


def _let_go_in_worker() -> None:
    # A worker that outlives a killed build must not keep the next one out.
    while _held:
        os.close(_held.pop())


os.register_at_fork(after_in_child=_let_go_in_worker)


@contextmanager
def build_lock(directory: DataDirectory) -> Iterator[None]:
    """Sets the directory up if it is new. The system frees the lock when its holder dies."""
    directory.private.mkdir(parents=True, exist_ok=True)
    handle = os.open(directory.private / "lock", os.O_RDWR | os.O_CREAT, 0o644)
    _held.add(handle)
    try:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise EnvironmentFailure(f"another build is already running in {directory.root}") from None
        os.ftruncate(handle, os.write(handle, b"%d\n" % os.getpid()))
        if not directory.format_file.exists():
            directory.replace_file(directory.format_file, b"%d\n" % FORMAT_VERSION)
        yield
    finally:
        _held.discard(handle)
        os.close(handle)


def is_building(directory: DataDirectory) -> bool:
    """By the holder's process ID: to try the lock could turn a build away."""
    try:
        os.kill(int((directory.private / "lock").read_bytes()), 0)
    except PermissionError:
        return True
    except (OSError, ValueError):
        return False
    return True
