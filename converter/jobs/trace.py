"""`trace`: which code and tests cover each requirement."""

from collections.abc import Callable

from converter.graph.build import open_build
from converter.graph.tracing import Trace, Tracing
from converter.model.errors import UsageError
from converter.store.directory import DataDirectory, DataPath

_NAMED = 10


def trace(
    id: str | None = None, *, data: DataPath = None, warn: Callable[[str], None] = lambda message: None
) -> list[Trace]:
    """Every requirement of the newest build. With `id`: that one first, then all above it, then all below."""
    with open_build(DataDirectory.at(data)) as build:
        if (last := build.last_build()) and last.report.exit_code:
            warn("the last build had errors, so some of this may be missing or old. See `reqs2ttl check`.")
        tracing = Tracing(build)
        if id is None:
            traces = list(tracing.all())
        else:
            traces = [each for iri in _chosen(tracing, id) for each in tracing.tree(iri)]
        if ambiguous := tracing.index.ambiguous_tags(each.iri for each in traces):
            warn(
                f"ambiguous tags, which count for no requirement: {ambiguous:,}. `reqs2ttl check` lists them."
                " The setting `code.scopes` says which feature a folder's tags mean."
            )
        return traces


def _chosen(tracing: Tracing, identifier: str) -> list[str]:
    """Several only where sources share the very ID."""
    iris = tracing.named(identifier)
    names = sorted({item.identifier for item in map(tracing.index.item, iris) if item})
    if not names:
        raise UsageError(f"there is no requirement {identifier!r}. `reqs2ttl trace` lists them all.")
    if len(names) > 1:
        more = f" and {len(names) - _NAMED} more" if len(names) > _NAMED else ""
        raise UsageError(f"{identifier!r} is ambiguous. Name one of {', '.join(names[:_NAMED])}{more}.")
    return iris
