"""Options that several commands share, so that each has one name and one meaning."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from converter.model.errors import UsageError

Namespaces = Annotated[
    list[str] | None,
    Option("--namespace", metavar="PREFIX=URI", help="Match this prefix by its URI. Repeatable."),
]


class RecordFormat(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


Data = Annotated[
    Path | None,
    Option(
        "--data", metavar="DIR", help="The data directory. Default: $REQS2TTL_DATA, else ./reqs2ttl-data."
    ),
]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Print only the data asked for, and errors.")]
Format = Annotated[
    RecordFormat | None, Option("--format", help="Default: a table on a terminal, CSV in a pipe.")
]
Jobs = Annotated[
    int | None, Option("--jobs", min=1, metavar="N", help="Worker processes. Default: one a core.")
]
Scheduler = Annotated[
    str | None, Option("--scheduler", metavar="ADDRESS", help="Do the work on this Dask cluster.")
]
Apply = Annotated[bool, Option("--apply", help="Write the changes. Without it, only preview them.")]


class IdPlace(StrEnum):
    NAME = "name"
    PREFIX = "prefix"
    CONTENT = "content"


Pattern = Annotated[
    list[str] | None,
    Option(
        "--pattern",
        metavar="PATTERN",
        help="Where requirements lie, such as 'docs/{id}.{lang}.md'. Without {id}, each file holds many. "
        "Repeatable.",
    ),
]
Exclude = Annotated[
    list[str] | None, Option("--exclude", metavar="GLOB", help="Files to leave out. Repeatable.")
]
Languages = Annotated[str | None, Option("--languages", metavar="en,de", help="Read only these languages.")]
IdFrom = Annotated[
    IdPlace | None,
    Option(
        "--id-from", help="Take IDs from file names, their numbered prefix, or front matter and self-links."
    ),
]
Config = Annotated[Path | None, Option("--config", metavar="FILE", help="The settings file.")]


def named_values(
    pairs: list[str] | None, option: str, form: str, *, verbatim: bool = False
) -> dict[str, str]:
    """The values of a repeatable NAME=VALUE option. A `verbatim` one keeps its spaces, and may be empty."""
    named: dict[str, str] = {}
    for pair in pairs or []:
        name, equals, value = pair.partition("=")
        name, value = name.strip(), value if verbatim else value.strip()
        # In //a[@b="c"], the name is missing.
        if not (name and equals and (value or verbatim)) or name.count("[") > name.count("]"):
            raise UsageError(f"{option} takes {form}, not {pair!r}")
        if named.setdefault(name, value) != value:
            raise UsageError(f"{option} names {name} twice")
    return named
