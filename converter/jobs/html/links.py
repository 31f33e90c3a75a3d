"""`html links`: every link of a source."""

from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple, Unpack

from converter.html.links.extract import links_of
from converter.html.markup import HTML_SUFFIXES
from converter.html.urls import known
from converter.jobs.html.reading import html_source, placed
from converter.jobs.workers import Workers
from converter.jobs.workers.documents import OnFinding, log_finding, map_source
from converter.model.documents import Document, SourceKeywords


class LinkRecord(NamedTuple):
    document: str
    href: str
    url: str | None  # None if the href is no URL, or is relative to an unknown address
    label: str


def extract_links(
    source: str | Path,
    *,
    resources: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    on_finding: OnFinding = log_finding,
    **source_options: Unpack[SourceKeywords],
) -> Iterator[LinkRecord]:
    """Streams the links in the order of the source. With `resources`, also images, scripts and the like."""
    pages = html_source(source, source_options)
    context = pages.options.base_url, resources
    results = map_source(_links, context, pages, HTML_SUFFIXES, Workers(jobs, scheduler), on_finding)
    rows = chain.from_iterable(records for _, records in results)
    return map(partial(tuple.__new__, LinkRecord), rows)  # twice as fast as `_make`


def _links(context: tuple[str | None, bool], document: Document) -> list[tuple[str, str, str | None, str]]:
    base_url, resources = context
    links = links_of(placed(document, base_url), resources)
    return [(document.key, href, known(url), label) for href, url, label in links]
