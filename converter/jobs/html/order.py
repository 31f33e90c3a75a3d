"""`html order`: the waves in which to load a source's documents."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Unpack

from converter.html.links.aliases import Aliases, aliases_of
from converter.html.links.order import (
    LinkedPage,
    LinkGraph,
    Step,
    alias_places,
    load_order,
    places_of,
    targets_of,
)
from converter.html.markup import HTML_SUFFIXES
from converter.html.urls import address_of, shown
from converter.jobs.html.reading import html_source, placed
from converter.jobs.workers import Workers
from converter.jobs.workers.documents import OnFinding, log_finding, map_documents
from converter.model.credentials import redact
from converter.model.documents import Document, SourceKeywords
from converter.model.errors import UsageError
from converter.model.findings import Finding
from converter.sources.base import Source


class OrderRecord(NamedTuple):
    document: str
    wave: int
    patch: bool


class Position(NamedTuple):
    """Where a document stands among the others."""

    address: str | None
    places: list[str]
    targets: list[LinkedPage]


def order(
    source: str | Path,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    on_finding: OnFinding = log_finding,
    **source_options: Unpack[SourceKeywords],
) -> list[OrderRecord]:
    """Every readable document, by wave. One with `patch` links to its own wave or a later one."""
    pages, graph = html_source(source, source_options), LinkGraph()
    for document, position in read_positions(pages, Workers(jobs, scheduler), on_finding):
        add_document(graph, document, position, on_finding)
    steps = steps_of(graph, pages, on_finding)
    for key, url in graph.unresolved():
        on_finding(Finding("unresolved", "warning", key, None, f"{shown(url)} leads to no document"))
    return [OrderRecord(graph.keys[number], wave, patch) for number, wave, patch in steps]


def read_positions(
    pages: Source, workers: Workers, on_finding: OnFinding, *, with_fields: bool = False
) -> Iterator[tuple[Document, Position]]:
    are_rows = pages.has_rows
    options = pages.options
    if are_rows and not (options.url_column or options.url_template or options.fetch):
        raise UsageError("to tell which row a link leads to, give --url-column or --url-template")
    documents = pages.documents(HTML_SUFFIXES, with_fields=with_fields)
    return map_documents(_position, (aliases_of(options), are_rows), documents, workers, on_finding)


def _position(context: tuple[Aliases, bool], document: Document) -> Position:
    aliases, is_row = context
    address = None if is_row and not document.url else address_of(document)
    targets = targets_of(placed(document, aliases.base_url), aliases)
    return Position(address, places_of(document.key, address), targets)


def add_document(graph: LinkGraph, document: Document, position: Position, on_finding: OnFinding) -> None:
    key = document.key
    if (earlier := graph.add(key, position.places, position.targets, alias_places(document))) is not None:
        other = "an earlier record of this key" if earlier == key else earlier
        message = f"{other} has the same address, and links to it lead there"
        on_finding(Finding("same-address", "warning", key, None, message))


def steps_of(graph: LinkGraph, pages: Source, on_finding: OnFinding) -> list[Step]:
    links = graph.links()
    graph.sites |= aliases_of(pages.options).sites
    if len(links) > 1 and not any(links):
        message = (
            "no document links to another; if some should, check --base-url, --url-template and --url-alias"
        )
        on_finding(Finding("no-links", "warning", redact(pages.options.source), None, message))
    return load_order(links)
