"""What a worker is given to convert one requirement or document."""

from collections.abc import Mapping
from typing import NamedTuple

from converter.model.errors import InputError
from converter.model.revisions import lineage_blobs, versions_of
from converter.requirements.shapes.excerpt import Excerpt

# A language, or "" for all → the step at which the settings declare it up to date
Accepted = dict[str, int]


class Entry(NamedTuple):
    identifier: str
    line: int
    end_line: int


class Listing(NamedTuple):
    """The items of a file that holds many."""

    entries: tuple[Entry, ...]
    other_ids: int  # how many more it has that do not count: see ItemFile
    # Of a file that is no text, such as ReqIF: its outline, with an include tag at each entry's line.
    markdown: str = ""


class File(NamedTuple):
    path: str
    language: str  # the one that its place promises
    part: str  # "" for a requirement's or document's own file
    blob: str  # git's hash of the content; "" for a file whose content is not wanted
    lineage: str  # see model/revisions.py; "" without history
    # Of an item among many. Its `blob` and `lineage` then name its own versions: see item_history.py.
    excerpt: Excerpt | None = None
    listing: Listing | None = None  # of the document that such a file is

    @property
    def line(self) -> int:
        return self.excerpt.line if self.excerpt else 1

    def key(self, blob: str) -> str:
        """Of a version among the contents. Two files may have an item's version at different lines."""
        return f"{blob} {self.path}" if self.excerpt else blob


class KeptPast(NamedTuple):
    """What an earlier build made of a requirement's versions up to a step: see past.py."""

    step: int = -1
    state: bytes = b""


class UnitFiles(NamedTuple):
    identifier: str
    is_document: bool
    files: list[File]
    accepted: Accepted
    scope: str = ""
    past: KeptPast | None = None  # None where none is kept for the next build either

    def blobs_to_read(self, file: File) -> list[str]:
        """The last version that the kept past covers, and all later ones."""
        blobs = lineage_blobs(file.lineage)
        if not self.past:
            return blobs
        covered = sum(version.step <= self.past.step for version in versions_of(file.lineage))
        return blobs[max(covered - 1, 0) :]


# By `File.key`: each version of a unit's files that is needed, or why it cannot be had.
Versions = Mapping[str, bytes | Excerpt | InputError]
