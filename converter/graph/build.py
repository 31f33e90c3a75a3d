"""Opening the current build, also while the next one runs."""

import fcntl
import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from pyoxigraph import NamedNode, Store

from converter.graph.subjects import Subject
from converter.model.errors import EnvironmentFailure, UsageError
from converter.model.findings import Finding
from converter.model.vocabulary import PREFIXES
from converter.store.directory import ABOUT_FILE, FINDINGS_FILE, DataDirectory, current_generation

if TYPE_CHECKING:
    from converter.graph.last_build import LastBuild

T = TypeVar("T")
Derivation = tuple[Callable[..., Any], tuple[str, ...]]


class Build:
    """One build's graph. It never changes."""

    def __init__(self, directory: DataDirectory, folder: Path) -> None:
        try:
            self.store = Store.read_only(str(folder))
        except (OSError, RuntimeError) as error:
            raise EnvironmentFailure(f"the store is damaged; `reqs2ttl build` mends it ({error})") from None
        self.directory, self.folder, self.generation = directory, folder, folder.name
        self._about = json.loads((folder / ABOUT_FILE).read_bytes())
        self.base_iri: str = self._about["base_iri"]
        self.digest: str = self._about["digest"]  # equal for two builds with the same .ttl files
        self.derivations: dict[Derivation, Any] = {}

    def derived(self, compute: Callable[..., T], *arguments: str) -> T:
        """`compute(build, *arguments)`, once for each build."""
        key = (compute, arguments)
        if key not in self.derivations:
            self.derivations[key] = compute(self, *arguments)
        result: T = self.derivations[key]
        return result

    def select(self, query: str) -> Iterator[Any]:
        """The rows of a query of our own, as tuples of strings. An unbound value is the empty one."""
        solutions: Any = self.store.query(query, prefixes=PREFIXES)
        return (
            tuple([term.value if term is not None else "" for term in solution]) for solution in solutions
        )

    def column(self, query: str) -> list[str]:
        return [value for (value,) in self.select(query)]

    def subject(self, iri: str) -> Subject:
        return Subject(self.store, iri)

    def has_subject(self, iri: str) -> bool:
        try:
            return any(True for _ in self.store.quads_for_pattern(NamedNode(iri), None, None))
        except ValueError:
            return False

    def check_settings(self) -> dict[str, Any]:
        """The [check] table that the build had."""
        return dict(self._about["check"])

    def requirement_settings(self) -> list[dict[str, Any]]:
        """The [[requirements]] tables that the build had, without credentials."""
        return list(self._about["requirements"])

    def commits(self) -> list[list[str]]:
        """A row for each source in git: see baseline.py. Empty if the build did not record them."""
        return list(self._about.get("commits", ()))

    def code_settings(self) -> list[dict[str, Any]]:
        """Likewise, its [[code]] tables."""
        return list(self._about.get("code", ()))

    def catalog_version(self) -> int:
        """0 if the build wrote no catalog."""
        return int(self._about.get("catalog", 0))

    def unread_sources(self) -> list[str] | None:
        """Those that no build has read yet. None if the build did not record it."""
        unread: list[str] | None = self._about.get("unread")
        return unread

    def findings(self) -> list[Finding]:
        """What the conversion of the units found, such as unreadable front matter."""
        return [Finding(**finding) for finding in json.loads((self.folder / FINDINGS_FILE).read_bytes())]

    def last_build(self) -> "LastBuild | None":
        """How the last run went. It may be later than this build, having left the graph as it was."""
        from converter.graph.last_build import last_build

        return last_build(self.directory)


@contextmanager
def open_build(directory: DataDirectory) -> Iterator[Build]:
    """The newest build. Later builds leave its files alone until the block ends."""
    while generation := current_generation(directory):
        folder = directory.generations / generation
        try:
            handle = os.open(folder, os.O_RDONLY)
        except FileNotFoundError:
            if current_generation(directory) == generation:
                break
            continue
        try:
            fcntl.flock(handle, fcntl.LOCK_SH)
            # A build may have swept it away before the lock was granted.
            if current_generation(directory) == generation:
                yield Build(directory, folder)
                return
        finally:
            os.close(handle)
    raise UsageError(f"there is no build in {directory.root}. Run `reqs2ttl build`, or name another --data.")
