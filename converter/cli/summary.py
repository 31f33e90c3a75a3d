"""How `build` and `status` describe a source."""

from converter.cli.output import count
from converter.jobs.build.kinds import KINDS
from converter.store.last_run import SourceReport


def source_line(source: SourceReport) -> str:
    line = f"{source.name or source.source}: {count(source.units, KINDS[source.kind].noun)}"
    if source.documents:
        line += f", {count(source.documents, 'document')}"
    if source.failure:
        return f"{line} kept from an earlier build"
    return (
        line
        + (f" at {source.commit[:12]}" if source.commit else "")
        + (f" ({source.note})" if source.note else "")
    )
