"""Files and their past, as git hands them to the converter."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from converter.model.errors import InputError

UNCOMMITTED = 1 << 62
NO_TIME = -1
MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx")

# By git's hash: the content of a file now or earlier, or why it cannot be had.
Contents = dict[str, bytes | InputError]


class Version(NamedTuple):
    step: int  # the commit's place along first parents, from 1; 0 at the edge of a shallow clone
    time: int  # the committer's, in seconds since 1970
    blob: str
    is_minor: bool = False  # its commit says that the edit needs no translation

    @property
    def is_boundary(self) -> bool:
        return self.step == 0

    @property
    def is_dated(self) -> bool:
        return 0 < self.step < UNCOMMITTED and self.time != NO_TIME


def extend_lineage(lineage: str, step: int, time: str, blob: str, is_minor: bool) -> str:
    """A lineage is a file's versions, oldest first, in one string: cheap to store, compare and send."""
    return f"{lineage}{step},{time},{'m' * is_minor},{blob} "


def versions_of(lineage: str) -> list[Version]:
    fields = (version.split(",") for version in lineage.split())
    return [Version(int(step), int(time), blob, bool(minor)) for step, time, minor, blob in fields]


def lineage_blobs(lineage: str) -> list[str]:
    return [version.rpartition(",")[2] for version in lineage.split()]


class Files(Protocol):
    """The files of a commit or folder, as sources/git/trees.py gives them."""

    prefix: str
    commit: str | None
    branch: str | None
    remote: str | None
    submodules: dict[str, bool]

    def paths(self) -> list[str]: ...
    def blob(self, path: str) -> str: ...
    def read(self, blobs: Iterable[str], limit: int = ...) -> Contents: ...
    def content(self, path: str) -> bytes: ...
    def is_unfollowed_link(self, path: str) -> bool: ...
