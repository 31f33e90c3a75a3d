"""The build that a worker answers from, and following the newest one."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, TypeVar

from converter.store.directory import DataDirectory
from converter.store.snapshot import Snapshot, open_snapshot, published_generation

T = TypeVar("T")


class ServedBuild:
    def __init__(self, directory: DataDirectory, snapshot: Snapshot) -> None:
        self.directory = directory
        self.snapshot = snapshot
        self.store = snapshot.store
        self.generation = snapshot.generation
        self.base_iri = snapshot.base_iri()
        self.digest = snapshot.digest()
        self._derived: dict[object, Any] = {}

    def derived(self, compute: Callable[..., T], *arguments: str) -> T:
        """`compute(build, *arguments)`, once for each build."""
        key = (compute, arguments)
        if key not in self._derived:
            self._derived[key] = compute(self, *arguments)
        result: T = self._derived[key]
        return result


class BuildFollower:
    def __init__(self, directory: DataDirectory) -> None:
        self._directory = directory
        self._build: ServedBuild | None = None
        self._open = ExitStack()

    def newest(self) -> ServedBuild:
        self.release_if_replaced()
        if self._build is None:
            snapshot = self._open.enter_context(open_snapshot(self._directory))
            self._build = ServedBuild(self._directory, snapshot)
        return self._build

    def release_if_replaced(self) -> None:
        """An open generation cannot be deleted."""
        if self._build is None or self._build.generation != published_generation(self._directory):
            self._build = None
            self._open.close()
