from enum import StrEnum
from typing import Annotated

from typer import Argument, Option

from converter.cli.options import Config, Data, Exclude, IdFrom, Jobs, Languages, Pattern, Quiet, RecordFormat
from converter.cli.output import printable, say


class ChangeFormat(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"
    MARKDOWN = "markdown"


def command(
    old: Annotated[
        str,
        Argument(
            metavar="OLD", help="A branch, tag or commit; or OLD...NEW, to compare from their merge base."
        ),
    ],
    new: Annotated[str | None, Argument(metavar="[NEW]", help="The revision to compare OLD with.")] = None,
    source: Annotated[
        str | None,
        Option("--source", metavar="SOURCE", help="The repository. Default: that of the last build."),
    ] = None,
    pattern: Pattern = None,
    exclude: Exclude = None,
    languages: Languages = None,
    id_from: IdFrom = None,
    config: Config = None,
    format: Annotated[
        ChangeFormat | None,
        Option("--format", help="Default: a table on a terminal, CSV in a pipe. markdown is for a comment."),
    ] = None,
    data: Data = None,
    jobs: Jobs = None,
    quiet: Quiet = False,
) -> None:
    """List what changed between two git revisions.

    Gives each added, removed or changed text, its changed words, the translations that it makes outdated,
    and what depends on it. The data directory stays as it is.

    \b
    Example:
      reqs2ttl diff main...my-branch --format markdown
    """
    from dataclasses import astuple, fields

    from converter.cli.records import print_records
    from converter.jobs.diff import diff
    from converter.jobs.diff.compare import Change
    from converter.jobs.diff.summary import diff_summary

    changes = diff(
        old,
        new,
        source,
        data=data,
        config=config,
        jobs=jobs,
        warn=lambda message: say(message, quiet),
        pattern=pattern,
        exclude=exclude,
        languages=languages,
        id_from=id_from and id_from.value,
    )
    if format is ChangeFormat.MARKDOWN:
        print(printable(diff_summary(changes)), end="")
    else:
        columns = [field.name for field in fields(Change)]
        print_records(columns, map(astuple, changes), RecordFormat(format) if format else None)
