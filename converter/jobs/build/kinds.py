"""How each kind of source joins a build.

`[[html]]` in the settings is read by `kinds/html.py`, and so on. Each such module has
`read(settings, workshop)`, a context manager that gives a `OpenSource`. An error raised by it, or by the
reading's units, fails that source alone.
"""

from dataclasses import dataclass
from pathlib import Path

from converter.jobs.workers import Workers


@dataclass(frozen=True)
class SourceContext:
    """What a build lends to one source."""

    base_iri: str
    cache: Path  # the source's own folder in the data directory; it may not exist yet
    workers: Workers
    checkpoint: bytes | None = (
        None  # the `OpenSource.checkpoint` of the last run, if that had these settings and no failure
    )
