"""`html fetch`: download pages into a staged folder."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from converter.model.amounts import seconds_of
from converter.model.credentials import redact
from converter.model.errors import InputError, UsageError
from converter.model.findings import Finding, unreadable
from converter.model.settings.fetch import MAX_MISSES, FetchSettings
from converter.sources.http.addresses import Address, parse_address
from converter.sources.http.client import Client
from converter.sources.http.event_loop import event_loop
from converter.sources.http.sitemaps import ListedUrls, SitemapWalk, read_list
from converter.sources.http.stage import open_stage
from converter.sources.http.staging import FetchReport, Staging
from converter.sources.http.template import NumberedCrawl, Template


def fetch(
    urls: str | Iterable[str] = (),
    *,
    output: str | os.PathLike[str],
    url_list: str | os.PathLike[str] | None = None,
    template: str | None = None,
    start: int = 1,
    end: int | None = None,
    max_misses: int = MAX_MISSES,
    refresh: str | float | None = None,
    progress: Callable[[int, int | None], None] = lambda done, total: None,
    **settings: Any,
) -> FetchReport:
    """Stages what is not staged yet. A URL that fails is a finding of the report, and stops no other.

    `url_list` is the path or URL of a list or sitemap.
    `refresh` is an age such as "7d", or seconds. `settings` are the fields of FetchSettings.
    """
    if not (urls or url_list or template):
        raise UsageError("name what to fetch: URLs, --urls FILE or --template")
    if not template and (start, end, max_misses) != (1, None, MAX_MISSES):
        raise UsageError("--start, --end and --max-misses are for --template")
    chosen = FetchSettings(**settings)
    age = seconds_of(refresh, "--refresh") if isinstance(refresh, str) else refresh
    numbered = Template(template, start, end, max_misses) if template else None
    listed = _listed(url_list)
    addresses = chain(_named([urls] if isinstance(urls, str) else urls), listed.pages)
    report = FetchReport()
    with open_stage(Path(output)) as stage, event_loop() as run:
        client = run(Client.open(chosen))
        try:
            staging = Staging(client, stage, age, report, progress)
            run(staging.visit_all(addresses))
            sitemaps = SitemapWalk(client, listed.sitemaps)
            while sitemaps.has_more():
                run(staging.visit_all(run(sitemaps.next_pages())))
            if numbered:
                run(NumberedCrawl(numbered, staging).run())
        finally:
            run(client.close())
    report.findings.sort(key=lambda finding: (finding.path, finding.line or 0))
    return report


def _named(urls: Iterable[str]) -> Iterator[Address | Finding]:
    for url in urls:
        try:
            yield parse_address(url)
        except InputError as error:
            yield unreadable(error, redact(url)[:200])


def _listed(path: str | os.PathLike[str] | None) -> ListedUrls:
    if path is None:
        return ListedUrls()
    if "://" in str(path):
        return ListedUrls(sitemaps=[*_named([str(path)])])
    if str(path) == "-":
        return read_list(sys.stdin.buffer.read(), "stdin")
    try:
        return read_list(Path(path).read_bytes(), str(path))
    except (FileNotFoundError, IsADirectoryError):
        raise UsageError(f"--urls: there is no file {path}") from None
