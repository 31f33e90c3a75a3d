"""A whole migration as one resumable call: create each document in order, then patch what had to wait."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any, Unpack

from converter.html.links.aliases import Aliases, aliases_of
from converter.html.links.extract import Link
from converter.html.links.order import LinkedPage, LinkGraph, alias_places, is_on, places_of, target_of
from converter.html.links.rewrite import rewrite
from converter.html.markup import markup_of
from converter.html.urls import address_of, carry_fragment, known, shown
from converter.jobs.html.migration_state import MigrationState, Recorded, open_state
from converter.jobs.html.order import Position, add_document, read_positions, steps_of
from converter.jobs.html.reading import html_source, placed
from converter.jobs.workers import Workers
from converter.jobs.workers.documents import OnFinding, log_finding
from converter.model.documents import Document, SourceKeywords
from converter.model.errors import InputError, UsageError
from converter.model.findings import Finding, unreadable

_UNDECODABLE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Post:
    """A document as the user's functions get it."""

    key: str
    html: str  # with the new URL in each link whose target has one
    old_url: str | None
    fields: dict[str, Any]  # a row's columns


@dataclass
class PageMigrationReport:
    created: int = 0
    patched: int = 0
    skipped: int = 0  # created by an earlier run
    failed: int = 0
    unmapped: int = 0  # links to the old site that lead to no created document


def migrate_pages(
    source: str | Path,
    create: Callable[[Post], str],
    update: Callable[[Post, str], object],
    *,
    state: str | Path,
    find: Callable[[Post], str | None] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    on_finding: OnFinding = log_finding,
    on_progress: Callable[[int, int | None], object] = lambda done, total: None,
    **source_options: Unpack[SourceKeywords],
) -> PageMigrationReport:
    """`create(post)` gives the new URL, and `update(post, new_url)` replaces what stands there.

    After an interruption, the same call goes on from the file `state`. If a `create` was under way,
    `find(post)` is asked for its new URL, or None if the target did not get it.
    """
    pages, graph = html_source(source, source_options), LinkGraph()
    with open_state(Path(state)) as stored:
        run = _Migration(
            stored, aliases_of(pages.options), create, update, find, on_finding, bool(pages.options.records)
        )
        for document, position in read_positions(pages, Workers(jobs, scheduler), run.tell, with_fields=True):
            if run.admit(document, position):
                add_document(graph, document, position, run.tell)
        keys = [graph.keys[step.number] for step in steps_of(graph, pages, run.tell)]
        for done, key in enumerate(keys, 1):
            run.attempt(run.load, key)
            on_progress(done, len(keys))
        for key in keys:
            run.attempt(run.patch, key)
        return run.report


@dataclass
class _Migration:
    state: MigrationState
    aliases: Aliases
    create: Callable[[Post], str]
    update: Callable[[Post, str], object]
    find: Callable[[Post], str | None] | None
    on_finding: OnFinding
    is_export: bool  # it may repeat a record, and is not the user's to mend
    report: PageMigrationReport = field(default_factory=PageMigrationReport)
    new_urls: dict[str, str] = field(default_factory=dict)  # by place
    by_alias: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # Documents of earlier runs are targets still, even if this run's source leaves them out.
        for earlier in self.state.created():
            self._learn(earlier)
        self.by_alias = self.state.aliases()

    def tell(self, finding: Finding) -> None:
        self.report.failed += finding.severity == "error"
        self.on_finding(finding)

    def admit(self, document: Document, position: Position) -> bool:
        earlier = self.state.recorded(document.key)
        if not self.state.set_aside(document.key, (document, position)):
            first, _ = self.state.take(document.key)
            if not self.is_export or (first.content, first.url) != (document.content, document.url):
                self.tell(
                    Finding("same-key", "error", document.key, None, "an earlier document has this key")
                )
            return False
        if earlier and earlier.old_url != position.address:
            raise UsageError(
                f"the state records {document.key} at another address ({known(earlier.old_url) or 'none'}). "
                "Use the earlier source and options, or another state file."
            )
        if earlier and earlier.new_url:
            self._learn_aliases(document, earlier.new_url)
        return True

    def attempt(self, step: Callable[[Document, Position], None], key: str) -> None:
        try:
            step(*self.state.take(key))
        except InputError as error:
            self.tell(unreadable(error, key))

    def load(self, document: Document, position: Position) -> None:
        earlier = self.state.recorded(document.key)
        if earlier and earlier.new_url:
            self.report.skipped += 1
            return
        post, links = self._post(document, position), self._links(position)
        begun = Recorded(document.key, position.address, None, None)
        if earlier and self.find and (found := self.find(post)):
            # What that copy links to is unknown, so it will be patched.
            self._finish(document, begun, found, None)
            self.report.skipped += 1
            return
        if earlier and not self.find:
            message = "an earlier run stopped while creating it, so the target may now have it twice"
            self.tell(Finding("in-doubt", "warning", document.key, None, message))
        self.state.record(begun)
        try:
            new_url = self.create(post)
        except InputError:
            self.state.forget(document.key)
            raise
        self._finish(document, begun, new_url, links)
        self.report.created += 1

    def _finish(self, document: Document, begun: Recorded, new_url: object, links: str | None) -> None:
        if not isinstance(new_url, str) or not new_url.strip():
            raise UsageError(f"the new URL of {begun.key} must be a string, not {new_url!r}")
        done = begun._replace(new_url=new_url.strip(), links=links)
        self.state.record(done)
        self._learn(done)
        self._learn_aliases(document, new_url.strip())

    def _learn_aliases(self, document: Document, new_url: str) -> None:
        for place in alias_places(document):
            if place not in self.by_alias:
                self.state.record_alias(place, new_url)
                self.by_alias[place] = new_url

    def _new_url(self, target: LinkedPage | None) -> str | None:
        places = target.places if target else ()
        return next(filter(None, (self.new_urls.get(p) or self.by_alias.get(p) for p in places)), None)

    def _learn(self, document: Recorded) -> None:
        for place in places_of(document.key, document.old_url):
            self.new_urls.setdefault(place, str(document.new_url))

    def patch(self, document: Document, position: Position) -> None:
        recorded = self.state.recorded(document.key)
        if not (recorded and recorded.new_url):
            return
        if recorded.links != (links := self._links(position)):
            self.update(self._post(document, position), recorded.new_url)
            self.state.record(recorded._replace(links=links))
            self.report.patched += 1
        old_sites = {place.partition("/")[0] for place in position.places} | self.aliases.sites
        for target in position.targets:
            if is_on(target, old_sites) and not self._new_url(target):
                self.report.unmapped += 1
                message = f"{shown(target.url)} has no new URL"
                self.tell(Finding("unmapped", "warning", document.key, None, message))

    def _links(self, position: Position) -> str:
        new_urls = sorted(set(filter(None, map(self._new_url, position.targets))))
        return sha256("\n".join(new_urls).encode()).hexdigest()[:16]

    def _post(self, document: Document, position: Position) -> Post:
        page = placed(document, self.aliases.base_url)

        def choose(link: Link) -> tuple[str, str] | None:
            new_url = self._new_url(target_of(link, self.aliases, address_of(page)))
            return (carry_fragment(link.href, new_url), link.label) if new_url else None

        text = _UNDECODABLE.sub("\ufffd", markup_of(document).text).removeprefix("\ufeff")
        html, _ = rewrite(page._replace(content=text), choose)
        return Post(document.key, str(html), known(position.address), document.fields or {})
