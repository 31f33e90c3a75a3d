"""Locks that turn a second run away. The system frees one when its holder dies."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from converter.model.errors import EnvironmentFailure

_held: set[int] = set()


class AlreadyLocked(EnvironmentFailure):
    pass


def _let_go_in_worker() -> None:
    # A worker that outlives a killed run must not keep the next one out.
    while _held:
        os.close(_held.pop())


os.register_at_fork(after_in_child=_let_go_in_worker)


@contextmanager
def locked(path: Path, refusal: str = "") -> Iterator[int]:
    """The descriptor of a folder, or of a file that is made if need be."""
    handle = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR | os.O_CREAT, 0o666)
    _held.add(handle)
    try:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise AlreadyLocked(refusal) from None
        yield handle
    finally:
        _held.discard(handle)
        os.close(handle)
