"""`reqs2ttl site`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from converter.cli.options import Data, Jobs, Quiet
from converter.cli.output import count, print_findings, say


def command(
    folder: Annotated[Path, Argument(metavar="DIR", help="Where the site goes. It is made if need be.")],
    include: Annotated[
        list[str] | None,
        Option("--include", metavar="html|xml", help="Also publish HTML pages or XML records. Repeatable."),
    ] = None,
    jobs: Jobs = None,
    data: Data = None,
    quiet: Quiet = False,
) -> None:
    """Write the pages of `serve` as a static site.

    It works from disk and on any static host. A second run rewrites only what changed, and removes only
    files that it wrote.

    \b
    Example:
      reqs2ttl site public
    """
    from converter.jobs.site import write_site

    report = write_site(folder, include=include or (), jobs=jobs, data=data)
    print_findings(report.findings, quiet)
    for kind in report.left_out:
        say(f"The [[{kind}]] sources stay out, since a site is public. --include {kind} adds them.", quiet)
    others = f"{report.unchanged:,} unchanged, {report.removed:,} removed"
    say(f"{count(report.written, 'file')} written, {others}. Open {report.start_page}", quiet)
