"""`html relink`: give the links that a map names their new addresses."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from hashlib import file_digest
from pathlib import Path
from typing import Literal, NamedTuple, Unpack

from converter.html.links.aliases import aliases_of
from converter.html.links.link_map import LABEL_HEADER, URL_HEADER, LinkMap, label_map, url_map
from converter.html.links.mentions import names_a_site
from converter.html.links.relinking import Details, Relinking, lines_for, relinked
from converter.html.markup import HTML_SUFFIXES
from converter.jobs.html.reading import html_source
from converter.jobs.rewrite import Chain, Rewrite, RewriteCounts, rewrite_documents
from converter.jobs.workers import Workers
from converter.jobs.workers.documents import OnFinding, log_finding
from converter.model.documents import SourceKeywords
from converter.model.errors import InputError, UsageError
from converter.model.findings import Finding
from converter.sources.dataset.map_headers import header_or_values, is_address, named_columns, old_and_new
from converter.sources.dataset.maps import MapRow, read_map
from converter.sources.dataset.source import DatasetSource

_PLACES_NAMED = 30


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
    elsewhere: int = 0  # without `resources`: how often an old site is named outside links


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
    **source_options: Unpack[SourceKeywords],
) -> RelinkReport:
    """Only previews, unless given `output` for a changed copy or `apply` to change the source."""
    pages = html_source(source, source_options)
    has_addresses = bool(pages.options.url_column or pages.options.url_template) or not pages.is_writable
    link_map = read_link_map(Path(map), pages.options.base_url, has_addresses)
    if resources and link_map.by_label:
        raise UsageError("--resources needs a map by URL, since only links have labels")
    with open(map, "rb") as file:
        digest = repr(
            [
                file_digest(file, "sha256").hexdigest(),
                pages.options.base_url,
                resources,
                *pages.options.url_alias,
            ]
        )
    used: set[int] = set()
    changed = unmapped = elsewhere = 0

    def take(key: str, details: Details) -> None:
        nonlocal changed, unmapped, elsewhere
        lines, changes, left, outside, records = details
        elsewhere += outside
        used.update(lines)
        changed += changes
        unmapped += left
        if on_record:
            for record in records:
                on_record(RelinkRecord._make(record))

    context = Relinking(link_map, aliases_of(pages.options), resources, is_listed=on_record is not None)
    chain = link_map.chain and Chain(str(map), link_map.chain, lines_for)
    documents = rewrite_documents(
        pages,
        Rewrite(relinked, context, HTML_SUFFIXES, digest, chain, Path(map)),
        output=Path(output) if output else None,
        replace=replace,
        apply=apply,
        journal=Path(journal) if journal else None,
        workers=Workers(jobs, scheduler),
        on_details=take,
        on_finding=on_finding,
        on_progress=on_progress,
    )
    if resources and isinstance(pages, DatasetSource) and (finding := _other_places(pages, link_map)):
        on_finding(finding)
    # A resumed run does not see which rows the first one used.
    unused = [] if documents.done_before else link_map.unused(used)
    if on_record:
        for line, old, href, label in unused:
            old_href, old_label = (None, old) if link_map.by_label else (old, None)
            on_record(RelinkRecord("unused", None, old_href, old_label, href or None, label or None, line))
    return RelinkReport(documents, changed, unmapped, len(unused), elsewhere)


def _other_places(pages: DatasetSource, link_map: LinkMap) -> Finding | None:
    """An export is imported as a whole, so what it has outside --column matters too."""
    places = pages.other_places(partial(names_a_site, [site for site in link_map.old_sites if site]))
    if not places:
        return None
    named = [f"{options} ({count:,})" for options, count in places.most_common(_PLACES_NAMED)]
    if len(places) > _PLACES_NAMED:
        named.append(f"and {len(places) - _PLACES_NAMED:,} more")
    message = f"other places name the old site too, and each needs a run of its own: {'; '.join(named)}"
    return Finding("other-columns", "warning", pages.options.source, None, message)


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
