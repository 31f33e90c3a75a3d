"""`reqs2ttl html fetch`"""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from converter.cli.fetch_options import POLITENESS
from converter.cli.options import Quiet
from converter.cli.output import count, print_findings, progress_bar, say
from converter.cli.source_options import with_options
from converter.model.settings.fetch import MAX_MISSES


@with_options(*POLITENESS)
def command(
    output: Annotated[Path, Option("--output", metavar="DIR", help="The folder for the pages.")],
    urls: Annotated[list[str] | None, Argument(metavar="[URL]...", help="Pages to fetch.")] = None,
    url_list: Annotated[
        str | None, Option("--urls", metavar="FILE|URL", help="A sitemap, or one URL a line; - is stdin.")
    ] = None,
    template: Annotated[
        str | None, Option(metavar="URL", help="A URL in which {n} counts up until the pages end.")
    ] = None,
    start: Annotated[int, Option(metavar="N", help="The template's first number.")] = 1,
    end: Annotated[int | None, Option(metavar="N", help="Its last number, whatever the gaps.")] = None,
    max_misses: Annotated[
        int, Option(metavar="N", help="Without --end, stop after this many numbers with no page.")
    ] = MAX_MISSES,
    refresh: Annotated[
        str | None, Option(metavar="AGE", help="Ask again about what is older than this: 0, 12h, 7d.")
    ] = None,
    quiet: Quiet = False,
    **settings: Any,
) -> None:
    """Download pages into a folder that the other commands read.

    A run resumes where the last one stopped, and fetches no page twice.

    \b
    Example:
      reqs2ttl html fetch --template 'https://forum.example.org/post?id={n}' --output staged
    """
    from converter.jobs.html.fetch import fetch

    with progress_bar("Fetching", quiet) as progress:
        report = fetch(
            urls or (),
            output=output,
            url_list=url_list,
            template=template,
            start=start,
            end=end,
            max_misses=max_misses,
            refresh=refresh,
            progress=progress,
            **settings,
        )
    print_findings(report.findings, quiet)
    errors = sum(finding.severity == "error" for finding in report.findings)
    say(
        f"{count(report.fetched, 'page')} fetched, {report.unchanged:,} unchanged, "
        f"{report.skipped:,} staged before, {count(errors, 'error')}",
        quiet,
    )
    raise Exit(report.exit_code)
