"""Which commit of each source a build was made from, so that an export can serve as a baseline."""

import re
from typing import NamedTuple

from converter.graph.build import Build


class SourceCommit(NamedTuple):
    source: str  # without credentials
    name: str  # empty unless the settings give one
    commit: str
    reservation: str  # why the build may differ from that commit; empty if it does not

    def __str__(self) -> str:
        label = f"{self.name} ({self.source})" if self.name else self.source
        reservation = f", {self.reservation}" if self.reservation else ""
        return " ".join(f"Source {label} at commit {self.commit}{reservation}".split())


def baseline(build: Build) -> list[SourceCommit]:
    """A repository that is read for requirements and for code comes once."""
    found: dict[tuple[str, str], SourceCommit] = {}
    for each in map(SourceCommit._make, build.commits()):
        first = found.setdefault((each.source, each.commit), each)
        found[each.source, each.commit] = first._replace(reservation=first.reservation or each.reservation)
    return list(found.values())


def project_name(build: Build) -> str:
    """The names of the sources of requirements or, for want of them, of their folders or repositories."""
    names = (
        table.get("name") or re.sub(r"(?i).*[/:]|\.(?:git|bundle|reqifz?)$", "", table["source"].rstrip("/"))
        for table in build.requirement_settings()
    )
    return ", ".join(dict.fromkeys(filter(None, names))) or "Requirements"
