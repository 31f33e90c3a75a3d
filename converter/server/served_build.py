"""The build that a worker answers from, and following the newest one."""

import gc
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any, TypeVar

from converter.graph.build import Build, open_build
from converter.graph.sparql import evaluation_errors
from converter.model.errors import Reqs2ttlError
from converter.store.directory import DataDirectory, current_generation

T = TypeVar("T")
Derivation = tuple[Callable[..., Any], tuple[str, ...]]


class ServedBuild:
    def __init__(self, directory: DataDirectory, snapshot: Build) -> None:
        self.directory = directory
        self.snapshot = snapshot
        self.store = snapshot.store
        self.generation = snapshot.generation
        self.base_iri = snapshot.base_iri()
        self.digest = snapshot.digest()
        self.derivations: dict[Derivation, Any] = {}

    def derived(self, compute: Callable[..., T], *arguments: str) -> T:
        """`compute(build, *arguments)`, once for each build."""
        key = (compute, arguments)
        if key not in self.derivations:
            self.derivations[key] = compute(self, *arguments)
        result: T = self.derivations[key]
        return result


class BuildFollower:
    def __init__(self, directory: DataDirectory) -> None:
        self._directory = directory
        self._build: ServedBuild | None = None
        self._open = ExitStack()
        self._outdated: set[Derivation] = set()

    def newest(self) -> ServedBuild:
        self._release_if_replaced()
        if self._build is None:
            snapshot = self._open.enter_context(open_build(self._directory))
            self._build = ServedBuild(self._directory, snapshot)
        return self._build

    def catch_up(self, interrupted: Callable[[], object]) -> None:
        """For idle time: derives from a new build what visitors needed of the last, before they ask."""
        self._release_if_replaced()
        with suppress(Reqs2ttlError, OSError), evaluation_errors():  # the next request reports it
            while self._outdated and not interrupted():
                compute, arguments = self._outdated.pop()
                self.newest().derived(compute, *arguments)

    def _release_if_replaced(self) -> None:
        """An open generation cannot be deleted."""
        if self._build and self._build.generation != current_generation(self._directory):
            self._outdated.update(self._build.derivations)
            self._build = None
            gc.collect()  # a store closes only when it is dropped, and templates hold it in reference cycles
        if self._build is None:
            self._open.close()
