"""The options that several `html` commands share, and the summary of what they wrote."""

import shlex
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

from typer import Option

from converter.cli.output import count, say
from converter.model.errors import UsageError

if TYPE_CHECKING:
    from converter.sources.outputs import Written


class WritePolicy(StrEnum):
    APPEND = "append"
    UPDATE = "update"
    OVERWRITE = "overwrite"


Resources = Annotated[bool, Option("--resources", help="Also images, scripts, style sheets and other media.")]
OutputTable = Annotated[
    str | None, Option("--output-table", metavar="NAME", help="The table in the --output database.")
]


def require_output(**options: object) -> None:
    for name in filter(options.get, options):
        raise UsageError(f"--{name.replace('_', '-')} needs --output")


def tell_written(written: "Written", quiet: bool) -> None:
    numbers = {name: getattr(written, name) for name in ("added", "replaced", "removed", "unchanged")}
    parts = [f"{count(number, 'row')} {name}" for name, number in numbers.items() if number]
    if written.skipped:
        parts.append(f"{count(written.skipped, 'page')} parsed before")
    if written.files:
        parts = [
            f"{count(written.files, 'file')} written" if written.files > 1 else f"Wrote {written.last_file}"
        ]
    summary = ", ".join(parts) or "Nothing to write"
    if written.is_preview:
        summary = f"Preview: {summary}\nExisting rows would change, so nothing was written. Add --apply."
    elif written.journal:
        summary += f"\nTo undo: reqs2ttl xml undo {shlex.quote(str(written.journal))} --apply"
    say(summary, quiet)
