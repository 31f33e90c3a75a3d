"""`reqs2ttl html fetch`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from converter.cli.options import Quiet
from converter.cli.output import count, print_findings, progress_bar, say
from converter.model.settings.fetch import MAX_MISSES, FetchSettings


def command(
    output: Annotated[Path, Option("--output", metavar="DIR", help="The folder to stage the pages in.")],
    urls: Annotated[list[str] | None, Argument(metavar="[URL]...", help="Pages to fetch.")] = None,
    url_list: Annotated[
        Path | None, Option("--urls", metavar="FILE", help="A list with one URL a line; - is stdin.")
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
    per_host: Annotated[
        int, Option(metavar="N", help="Requests at a time to one host.")
    ] = FetchSettings.per_host,
    delay: Annotated[
        float, Option(metavar="SECONDS", help="Least time between two requests to one host.")
    ] = FetchSettings.delay,
    retries: Annotated[
        int, Option(metavar="N", help="Further tries after 429, 5xx or no answer.")
    ] = FetchSettings.retries,
    timeout: Annotated[float, Option(metavar="SECONDS", help="For one request.")] = FetchSettings.timeout,
    max_size: Annotated[
        str, Option(metavar="SIZE", help="Refuse a larger page.")
    ] = f"{FetchSettings.max_size // 10**6}MB",
    user_agent: Annotated[
        str, Option(metavar="TEXT", help="How to introduce yourself to servers.")
    ] = FetchSettings.user_agent,
    ignore_robots: Annotated[
        bool, Option("--ignore-robots", help="Do not read robots.txt; for a site of your own.")
    ] = False,
    quiet: Quiet = False,
) -> None:
    """Download pages into a folder that the other commands read.

    A run resumes where the last one stopped, and fetches no page twice.

    \b
    Example:
      reqs2ttl html fetch --template 'https://forum.example.org/post?id={n}' --output staged
    """
    from converter.jobs.html.fetch import fetch
    from converter.model.amounts import bytes_of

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
            per_host=per_host,
            delay=delay,
            retries=retries,
            timeout=timeout,
            max_size=bytes_of(max_size, "--max-size"),
            user_agent=user_agent,
            ignore_robots=ignore_robots,
        )
    print_findings(report.findings, quiet)
    errors = sum(finding.severity == "error" for finding in report.findings)
    say(
        f"{count(report.fetched, 'page')} fetched, {report.unchanged:,} unchanged, "
        f"{report.skipped:,} staged before, {count(errors, 'error')}",
        quiet,
    )
    raise Exit(report.exit_code)
