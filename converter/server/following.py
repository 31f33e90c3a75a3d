"""Following the newest build, inside a worker."""

import gc
from collections.abc import Callable
from contextlib import ExitStack, suppress

from converter.graph.build import Build, Derivation, open_build
from converter.graph.sparql import evaluation_errors
from converter.model.errors import Reqs2ttlError
from converter.store.directory import DataDirectory, current_generation


class BuildFollower:
    def __init__(self, directory: DataDirectory) -> None:
        self._directory = directory
        self._build: Build | None = None
        self._open = ExitStack()
        self._outdated: set[Derivation] = set()

    def newest(self) -> Build:
        self._release_if_replaced()
        if self._build is None:
            self._build = self._open.enter_context(open_build(self._directory))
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
