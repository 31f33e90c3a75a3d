"""What the commands that read pages have in common: some options, and how they end."""

from dataclasses import fields
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

from typer import Context, Exit, Option

from converter.cli.output import count, print_findings, say
from converter.model.documents import DocumentSource
from converter.model.errors import ExitCode, UsageError

if TYPE_CHECKING:
    from converter.model.findings import Finding
    from converter.sources.results.plan import Written


class WritePolicy(StrEnum):
    APPEND = "append"
    UPDATE = "update"
    OVERWRITE = "overwrite"


Resources = Annotated[bool, Option("--resources", help="Also images, scripts, style sheets and other media.")]
OutputTable = Annotated[
    str | None, Option("--output-table", metavar="NAME", help="The table in the --output database.")
]


class Reporter:
    """Prints findings as they come, and ends with exit code 1 if one was an error."""

    def __init__(self, quiet: bool) -> None:
        self.quiet = quiet
        self.errors = 0

    def __call__(self, finding: "Finding") -> None:
        self.errors += finding.severity == "error"
        print_findings([finding], self.quiet)

    def tell_written(self, written: "Written") -> None:
        numbers = {name: getattr(written, name) for name in ("added", "replaced", "removed", "unchanged")}
        parts = [f"{count(number, written.noun)} {name}" for name, number in numbers.items() if number]
        summary = ", ".join(parts) or "Nothing to write"
        say(f"Preview: {summary}" if written.is_preview else summary, self.quiet)
        if written.is_preview:
            say("Nothing was written, since existing rows would change. To write, add --apply.", self.quiet)

    def finish(self) -> NoReturn:
        raise Exit(ExitCode.INPUT if self.errors else ExitCode.DONE)


def shared_options(context: Context, *more: str) -> dict[str, Any]:
    """The options that tell the source and the workers, and any `more`, as the jobs take them."""
    names = [*(field.name for field in fields(DocumentSource)), "jobs", "scheduler", *more]
    return {name: context.params[name] for name in names}


def require_output(context: Context, *names: str) -> None:
    for name in filter(context.params.get, names):
        raise UsageError(f"--{name.replace('_', '-')} needs --output")
