"""One build at a time in a data directory."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from converter.model.errors import UsageError
from converter.store.directory import ABOUT_FILE, FORMAT_VERSION, DataDirectory
from converter.system.locks import locked
from converter.system.permissions import inherit, make_folder


@contextmanager
def build_lock(directory: DataDirectory) -> Iterator[None]:
    """Sets the directory up if it is new."""
    _require_own(directory)
    directory.root.mkdir(parents=True, exist_ok=True)
    make_folder(directory.private)
    with locked(
        directory.private / "lock", f"another build is already running in {directory.root}"
    ) as handle:
        inherit(directory.private / "lock")
        os.ftruncate(handle, os.write(handle, b"%d\n" % os.getpid()))
        if not directory.format_file.exists():
            directory.replace_file(directory.format_file, b"%d\n" % FORMAT_VERSION)
        yield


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
