"""Making the next generation of the store, and switching readers over to it.

Oxigraph cannot be read while it is written. So each build writes a folder of its own, and one symbolic link
says which is published.
"""

import json
import os
import shutil
import time
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pyoxigraph
from pyoxigraph import RdfFormat, Store

from converter.store.directory import DataDirectory, current_generation, own_folders
from converter.store.ttl_files import stamp_of
from converter.store.turtle import HEADER, quads_of
from converter.system.locks import AlreadyLocked, locked
from converter.system.permissions import inherit, make_folder

# Readers other than ours take no lock, so the last few generations stay for them.
_KEPT = 3
# Smaller chunks leave more files to merge; larger ones leave the loading to the end.
_FIRST_CHUNK_BYTES = 5_000_000
_LARGEST_CHUNK_BYTES = 24_000_000


def new_folder(directory: DataDirectory) -> Path:
    make_folder(directory.generations)
    return directory.generations / f"{time.time_ns():016x}"


class Loader:
    """Fills an empty store on another thread, while the units are still being converted."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._store: Store | None = None
        self._thread = ThreadPoolExecutor(1)
        self._loading: Future[None] | None = None
        self._bodies: list[bytes] = []
        self._size = self._loaded = 0

    def add(self, body: bytes) -> None:
        self._bodies.append(body)
        self._size += len(body)
        # Each chunk leaves its own set of files, so they grow with the store.
        if self._size > min(max(_FIRST_CHUNK_BYTES, self._loaded // 4), _LARGEST_CHUNK_BYTES):
            self._hand_over(self._bodies)
            self._bodies, self._size, self._loaded = [], 0, self._loaded + self._size

    def finish(self) -> None:
        # The workers have ended, so a second core is free for half of a large rest.
        half = len(self._bodies) // 2 if self._size > _FIRST_CHUNK_BYTES // 5 else 0
        if half:
            self._hand_over(self._bodies[:half])
        self._load(self._bodies[half:])
        self._wait()
        self._opened().optimize()  # merges the chunks' files, which halves the time of most queries
        self.close()

    def close(self) -> None:
        self._thread.shutdown()
        self._store = self._loading = None  # a store has no close(): dropping it closes it

    def _wait(self) -> None:
        if self._loading:
            self._loading.result()

    def _hand_over(self, bodies: list[bytes]) -> None:
        self._wait()
        self._opened()
        self._loading = self._thread.submit(self._load, bodies)

    def _opened(self) -> Store:
        if self._store is None:
            self._store = Store(self.folder)
        return self._store

    def _load(self, bodies: list[bytes]) -> None:
        # Lenient: every IRI and language tag was checked when its term was made.
        self._opened().bulk_load(b"".join([HEADER, *bodies]), RdfFormat.TURTLE, lenient=True)


def patch(base: Path, folder: Path, removed: Iterable[bytes], added: Iterable[bytes]) -> None:
    """A copy of `base`, by hard links, with some units' bodies taken out and put in."""
    Store.read_only(str(base)).backup(folder)
    store = Store(folder)
    for quad in quads_of(removed):
        store.remove(quad)
    store.load(b"".join([HEADER, *added]), RdfFormat.TURTLE, lenient=True)
    store.flush()  # or the next backup silently loses this update


def inventory(folder: Path) -> str:
    """Differs once a file of the generation is lost or written to, or Oxigraph's format may have changed."""
    names = sorted(os.listdir(folder)) if folder.is_dir() and os.access(folder, os.R_OK) else []
    stamps = {name: stamp_of(folder / name) for name in names if not name.startswith(("LOG", "LOCK"))}
    return json.dumps([pyoxigraph.__version__.split(".")[:2], stamps])


def switch_to(directory: DataDirectory, generation: str) -> None:
    if current_generation(directory) == generation:
        return
    link = directory.private / "store.new"
    link.unlink(missing_ok=True)
    link.symlink_to((directory.generations / generation).relative_to(directory.root))
    inherit(link)
    if directory.store.is_dir() and not directory.store.is_symlink():
        shutil.rmtree(directory.store)
    os.replace(link, directory.store)


def sweep(directory: DataDirectory, recent: list[str]) -> None:
    """Deletes unfinished generations, and old ones that nobody reads."""
    kept = {*recent[-_KEPT:], current_generation(directory)}
    for folder in own_folders(directory.generations):
        if folder.name not in kept and os.access(folder, os.R_OK):
            with suppress(AlreadyLocked), locked(folder):
                shutil.rmtree(folder, ignore_errors=True)
