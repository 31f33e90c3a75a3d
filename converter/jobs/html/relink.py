"""`html relink`: give the links that a map names their new addresses."""

from collections.abc import Callable
from dataclasses import dataclass
from hashlib import file_digest
from pathlib import Path
from typing import Any, Literal, NamedTuple

from converter.html.link_map import LABEL_HEADER, URL_HEADER, LinkMap, label_map, url_map
from converter.html.links import Link
from converter.html.markup import HTML_SUFFIXES
from converter.html.rewrite import rewrite
from converter.html.urls import address_of, site_of
from converter.jobs.html.reading import html_source, placed
from converter.jobs.rewrite import Chain, Rewrite, RewriteCounts, rewrite_documents
from converter.jobs.workers import Workers
from converter.jobs.workers.documents import OnFinding, log_finding
from converter.model.documents import Document, Rewritten
from converter.model.errors import InputError, UsageError
from converter.sources.dataset.map_headers import header_or_values, is_address, named_columns, old_and_new
from converter.sources.dataset.maps import MapRow, read_map


class RelinkRecord(NamedTuple):
    status: Literal["changed", "unmapped", "unused"]
    document: str | None  # None for an unused row of the map
    href: str | None
    label: str | None
    new_href: str | None
    new_label: str | None
    map_line: int | None


@dataclass(frozen=True)
class RelinkReport:
    documents: RewriteCounts
    changed: int  # links
    unmapped: int  # links to the old site that no row names
    unused: int  # rows of the map


@dataclass(frozen=True)
class _Relinking:
    link_map: LinkMap
    base_url: str | None
    resources: bool
    is_listed: bool  # whether anyone wants the records


# One document's used lines of the map, its numbers of changed and unmapped links, and its records.
_Details = tuple[list[int], int, int, list[tuple[Any, ...]]]


def relink(
    source: str | Path,
    map: str | Path,
    *,
    output: str | Path | None = None,
    replace: bool = False,
    apply: bool = False,
    resources: bool = False,
    journal: str | Path | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    on_record: Callable[[RelinkRecord], object] | None = None,
    on_finding: OnFinding = log_finding,
    on_progress: Callable[[int, int | None], object] = lambda done, total: None,
    **source_options: Any,
) -> RelinkReport:
    """Only previews, unless given `output` for a changed copy or `apply` to change the source."""
    pages = html_source(source, source_options)
    has_addresses = bool(pages.options.url_column or pages.options.url_template) or not pages.is_writable
    link_map = read_link_map(Path(map), pages.options.base_url, has_addresses)
    if resources and link_map.by_label:
        raise UsageError("--resources needs a map by URL, since only links have labels")
    with open(map, "rb") as file:
        digest = repr([file_digest(file, "sha256").hexdigest(), pages.options.base_url, resources])
    used: set[int] = set()
    changed = unmapped = 0

    def take(key: str, details: _Details) -> None:
        nonlocal changed, unmapped
        lines, changes, left, records = details
        used.update(lines)
        changed += changes
        unmapped += left
        if on_record:
            for record in records:
                on_record(RelinkRecord._make(record))

    context = _Relinking(link_map, pages.options.base_url, resources, is_listed=on_record is not None)
    chain = link_map.chain and Chain(str(map), link_map.chain, _lines_for)
    documents = rewrite_documents(
        pages,
        Rewrite(_relink, context, HTML_SUFFIXES, digest, chain, Path(map)),
        output=Path(output) if output else None,
        replace=replace,
        apply=apply,
        journal=Path(journal) if journal else None,
        workers=Workers(jobs, scheduler),
        on_details=take,
        on_finding=on_finding,
        on_progress=on_progress,
    )
    # A resumed run does not see which rows the first one used.
    unused = [] if documents.done_before else link_map.unused(used)
    if on_record:
        for line, old, href, label in unused:
            old_href, old_label = (None, old) if link_map.by_label else (old, None)
            on_record(RelinkRecord("unused", None, old_href, old_label, href or None, label or None, line))
    return RelinkReport(documents, changed, unmapped, len(unused))


def read_link_map(path: Path, base_url: str | None, has_addresses: bool = False) -> LinkMap:
    try:
        header, rows = _header_and_rows(path)
        rows.reverse()
        # Each row is freed once it is taken, which keeps the peak of a large map down.
        taken = (rows.pop() for _ in range(len(rows)))
        return url_map(taken, base_url, has_addresses) if header == URL_HEADER else label_map(taken)
    except InputError as error:
        raise InputError(error.message, path=str(path), line=error.line) from None


def _header_and_rows(path: Path) -> tuple[tuple[str, ...], list[MapRow]]:
    rows = read_map(path)
    if (by_label := named_columns(rows, LABEL_HEADER)) is not None:
        return LABEL_HEADER, by_label
    found = old_and_new(rows, URL_HEADER)
    if found.doubtful:
        raise header_or_values(found.doubtful[0])
    if not found.header and not is_address(found.rows[0].cells[0]):
        message = f"the map needs a header, such as {','.join(URL_HEADER)} or {','.join(LABEL_HEADER)}"
        raise InputError(message, line=found.rows[0].line)
    return URL_HEADER, found.rows


def _lines_for(context: _Relinking, document: Document) -> list[int | None]:
    """For each link, the line of the map that would change it."""
    document = placed(document, context.base_url)
    site = site_of(address_of(document))
    lines: list[int | None] = []

    def note(link: Link) -> None:
        found = context.link_map.match(link, site)
        lines.append(found[2] if found and found[:2] != (link.href, link.label) else None)

    rewrite(document, note, context.resources)
    return lines


def _relink(context: _Relinking, document: Document) -> Rewritten:
    link_map = context.link_map
    document = placed(document, context.base_url)
    site = site_of(address_of(document))
    used: list[int] = []
    records: list[tuple[Any, ...]] = []
    changed = 0

    def choose(link: Link) -> tuple[str, str] | None:
        nonlocal changed
        found = link_map.match(link, site)
        if found is None:
            if link_map.leaves_behind(link, site):
                records.append(("unmapped", document.key, link.href, link.label, None, None, None))
            return None
        href, label, line = found
        used.append(line)
        if href != link.href or label != link.label:
            changed += 1
            records.append(("changed", document.key, link.href, link.label, href, label, line))
        return href, label

    content, is_changed = rewrite(document, choose, context.resources)
    details: _Details = used, changed, len(records) - changed, records if context.is_listed else []
    return Rewritten(content if is_changed else None, details if used or records else None)
