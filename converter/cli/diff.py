from typing import Annotated

from typer import Argument, Option

from converter.cli.options import Config, Data, Exclude, Format, IdFrom, Jobs, Languages, Pattern, Quiet
from converter.cli.output import say


def command(
    old: Annotated[str, Argument(metavar="OLD", help="A branch, tag or commit.")],
    new: Annotated[str, Argument(metavar="NEW", help="Another.")],
    source: Annotated[
        str | None,
        Option("--source", metavar="SOURCE", help="The repository. Default: that of the last build."),
    ] = None,
    pattern: Pattern = None,
    exclude: Exclude = None,
    languages: Languages = None,
    id_from: IdFrom = None,
    config: Config = None,
    format: Format = None,
    data: Data = None,
    jobs: Jobs = None,
    quiet: Quiet = False,
) -> None:
    """List what changed between two git revisions.

    Gives each added, removed or changed text, its changed words, and the documents and requirements that
    depend on it. The published build stays as it is.

    Example: reqs2ttl diff v1.0 main
    """
    from dataclasses import astuple, fields

    from converter.cli.records import print_records
    from converter.jobs.diff import Change, diff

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
    print_records([field.name for field in fields(Change)], map(astuple, changes), format)
