"""What the stages of a build share."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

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
