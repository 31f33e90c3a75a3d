"""`reqs2ttl xml undo`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from converter.cli.options import Apply, Quiet
from converter.cli.output import count, say
from converter.cli.reporting import Reporter


def command(
    journal: Annotated[Path, Argument(metavar="JOURNAL", help="The journal that --apply wrote.")],
    source: Annotated[
        str | None,
        Option("--source", metavar="SOURCE", help="The URL with its password, or where the files are now."),
    ] = None,
    apply: Apply = False,
    quiet: Quiet = False,
) -> None:
    """Take back an `xml migrate`, `html relink` or `html text`.

    Restores the documents that nobody has changed since, and names the others. A journal holds no
    password: give it in $REQS2TTL_DB_PASSWORD or with --source.

    \b
    Example:
      reqs2ttl xml undo reqs2ttl-journals/preferences-1a2b3c4d-1.journal --apply
    """
    from converter.jobs.rewrite.undo import undo

    reporter = Reporter(quiet)
    report = undo(journal, source=source, apply=apply, on_finding=reporter)
    say(
        f"{count(report.restored, 'document')} {'restored' if apply else 'to restore'}, "
        f"{report.as_before:,} as before already, {report.left:,} left alone.",
        quiet,
    )
    if not apply:
        say("This is a preview, and nothing was written. Add --apply to write it.", quiet)
    reporter.finish()
