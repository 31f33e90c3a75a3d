"""Reading the published store, also while a build runs."""

import fcntl
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pyoxigraph import Store

from converter.model.errors import EnvironmentFailure, UsageError
from converter.model.findings import Finding
from converter.store.directory import ABOUT_FILE, FINDINGS_FILE, DataDirectory, current_generation


@dataclass(frozen=True)
class Build:
    """One build's graph. It never changes."""

    store: Store
    folder: Path

    @property
    def generation(self) -> str:
        return self.folder.name

    def _about(self) -> Any:
        return json.loads((self.folder / ABOUT_FILE).read_bytes())

    def base_iri(self) -> str:
        return str(self._about()["base_iri"])

    def digest(self) -> str:
        """Equal for two builds with the same .ttl files."""
        return str(self._about()["digest"])

    def check_settings(self) -> dict[str, Any]:
        """The [check] table that the build had."""
        return dict(self._about()["check"])

    def requirement_settings(self) -> list[dict[str, Any]]:
        """The [[requirements]] tables that the build had, without credentials."""
        return list(self._about()["requirements"])

    def unread_sources(self) -> list[str] | None:
        """Those that no build has read yet. None if the build did not record it."""
        unread: list[str] | None = self._about().get("unread")
        return unread

    def findings(self) -> list[Finding]:
        """What the conversion of the units found, such as unreadable front matter."""
        return [Finding(**finding) for finding in json.loads((self.folder / FINDINGS_FILE).read_bytes())]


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
                yield read_generation(folder)
                return
        finally:
            os.close(handle)
    raise UsageError(f"there is no build in {directory.root}. Run `reqs2ttl build`, or name another --data.")


def read_generation(folder: Path) -> Build:
    try:
        return Build(Store.read_only(str(folder)), folder)
    except (OSError, RuntimeError) as error:
        raise EnvironmentFailure(f"the store is damaged; `reqs2ttl build` mends it ({error})") from None
