"""One build at a time in a data directory."""

import fcntl
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from converter.graph.build import ABOUT_FILE
from converter.model.errors import EnvironmentFailure, UsageError
from converter.store.directory import FORMAT_VERSION, DataDirectory
from converter.system.permissions import inherit, make_folder

_held: set[int] = set()


def _let_go_in_worker() -> None:
    # A worker that outlives a killed build must not keep the next one out.
    while _held:
        os.close(_held.pop())


os.register_at_fork(after_in_child=_let_go_in_worker)


@contextmanager
def build_lock(directory: DataDirectory) -> Iterator[None]:
    """Sets the directory up if it is new. The system frees the lock when its holder dies."""
    _require_own(directory)
    directory.root.mkdir(parents=True, exist_ok=True)
    make_folder(directory.private)
    handle = os.open(directory.private / "lock", os.O_RDWR | os.O_CREAT, 0o644)
    _held.add(handle)
    try:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise EnvironmentFailure(f"another build is already running in {directory.root}") from None
        inherit(directory.private / "lock")
        os.ftruncate(handle, os.write(handle, b"%d\n" % os.getpid()))
        if not directory.format_file.exists():
            directory.replace_file(directory.format_file, b"%d\n" % FORMAT_VERSION)
        yield
    finally:
        _held.discard(handle)
        os.close(handle)


def _require_own(directory: DataDirectory) -> None:
    """Refuses, before anything is written, a `private` or `store` that is the user's."""
    private, store = directory.private, directory.store
    names = set(os.listdir(private)) if private.is_dir() else set()
    # A damaged format file is made up for by the files beside it.
    is_set_up = _holds(directory.format_file, rb"\d+\n") or names >= {"ledger.sqlite", "last-run.json"}
    is_unused = all(name in ("lock", "format.new") and _holds(private / name, rb"(\d+\n)?") for name in names)
    if store.is_symlink():
        is_own_store = store.readlink().parts[-3:-1] == directory.generations.parts[-2:]
    else:  # a backup may have turned the link into a copy
        is_own_store = not store.exists() or (is_set_up and (store / ABOUT_FILE).exists())
    for path, is_own in ((private, is_set_up or is_unused), (store, is_own_store)):
        if not is_own:
            raise UsageError(f"{path} was not written by reqs2ttl: move it away, or name another --data")


def _holds(file: Path, pattern: bytes) -> bool:
    return file.is_file() and bool(re.fullmatch(pattern, file.read_bytes()))


def is_building(directory: DataDirectory) -> bool:
    """By the holder's process ID: to try the lock could turn a build away."""
    try:
        os.kill(int((directory.private / "lock").read_bytes()), 0)
    except PermissionError:
        return True
    except (OSError, ValueError):
        return False
    return True
