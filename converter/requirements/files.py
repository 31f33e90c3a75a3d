"""What a worker is given to convert one requirement or document."""

from typing import NamedTuple


class File(NamedTuple):
    path: str
    language: str  # the one that its place promises
    part: str  # "" for a requirement's or document's own file
    blob: str  # git's hash of the content; "" for a file whose content is not wanted
    lineage: str  # see model/revisions.py; "" without history
    shape: str = "file"  # a row of shapes.SHAPES


class UnitFiles(NamedTuple):
    identifier: str
    is_document: bool
    files: list[File]
    accepted_at: int | None
