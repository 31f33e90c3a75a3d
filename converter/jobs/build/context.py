"""What the stages of a build share."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from converter.jobs.workers import Workers

Progress = Callable[[int, int | None], None]


@dataclass(frozen=True)
class BuildOptions:
    workers: Workers
    full: bool = False
    progress: Progress = lambda done, total: None


@dataclass(frozen=True)
class SourceContext:
    """What a build lends to the module that opens one source."""

    package: str  # its kind's folder
    base_iri: str
    cache: Path  # the source's own folder in the data directory; it may not exist yet
    workers: Workers
    checkpoint: bytes | None = None  # what the last run left, if that had these settings and no failure
    is_full: bool = False  # nothing that an earlier run worked out is to be trusted
    is_fetched: bool = False  # the cache has been brought up to date in this build
    label: str = ""  # tells sources of one kind apart that have no name: "", "2/", "3/" …
    kinds: frozenset[str] = frozenset()  # of all the build's sources
    requirement_ids: Callable[[], list[str]] = list  # of the sources that were read before this one
    outlines: list[Any] | None = None  # of the other sources of requirements, where this is one of several
