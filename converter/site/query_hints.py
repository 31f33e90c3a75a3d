"""Help with an ID that is typed a little differently from how the graph has it."""

import re

from converter.graph.build import Build
from converter.graph.lookups import has_id
from converter.graph.places import ids_like

_STRING = re.compile(r""""([^"\n]{1,200})"|'([^'\n]{1,200})'""")
_IDS_NAMED = 8


def with_meant_id(build: Build, values: dict[str, str]) -> tuple[dict[str, str], list[str]]:
    """A bundled query's parameters with the one ID that `id` can mean, and what to tell the user."""
    typed = values.get("id")
    if not typed or has_id(build, typed):
        return values, []
    meant = ids_like(build, typed)
    if len(meant) == 1:
        return values | {"id": meant[0]}, [f"“{typed}” was taken as {meant[0]}."]
    return values, [_no_such_id(typed, meant)]


def hints_for_no_rows(build: Build, query: str) -> list[str]:
    code = re.sub(r"(?m)^\s*#.*", "", query)
    strings = dict.fromkeys("".join(found) for found in _STRING.findall(code)[:_IDS_NAMED])
    unknown = (typed for typed in strings if not has_id(build, typed))
    return [_no_such_id(typed, meant) for typed in unknown if (meant := ids_like(build, typed))]


def _no_such_id(typed: str, meant: list[str]) -> str:
    suggestion = f" Did you mean {' or '.join(meant[:_IDS_NAMED])}?" if meant else ""
    return f"Nothing has the ID “{typed}”.{suggestion}"
