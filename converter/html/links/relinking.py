"""What a link map does to one document, and the report of it."""

import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from converter.html.links.aliases import Aliases
from converter.html.links.extract import Link
from converter.html.links.link_map import LinkMap, Match
from converter.html.links.mentions import AddressMention
from converter.html.links.rewrite import Elsewhere, rewrite
from converter.html.urls import address_of, placed, resolve, site_of
from converter.model.documents import Document, Rewritten

_SITE_ALONE = re.compile(r"(?:\w+:)?//[^/?#]+")

# The used lines of the map; the numbers of changed links, unmapped ones and mentions elsewhere; the records.
Details = tuple[list[int], int, int, int, list[tuple[Any, ...]]]


@dataclass(frozen=True)
class Relinking:
    link_map: LinkMap
    aliases: Aliases
    resources: bool
    is_listed: bool  # whether anyone wants the records


def relinked(context: Relinking, document: Document) -> Rewritten:
    page = _Page(context, document)
    labels = context.is_listed or context.link_map.by_label
    content, is_changed = rewrite(page.document, page.choose, context.resources, page.elsewhere, labels)
    changed, unmapped, outside = page.changed, len(page.records) - page.changed, page.named_outside_links()
    details: Details = page.used, changed, unmapped, outside, page.records if context.is_listed else []
    return Rewritten(
        content if is_changed else None, details if page.used or page.records or outside else None
    )


def lines_for(context: Relinking, document: Document) -> list[int | None]:
    """For each address, the line of the map that would change it."""
    page = _Page(context, document)
    lines: list[int | None] = []

    def note(link: Link) -> None:
        found = page.match(link)
        lines.append(found[2] if found and found[:2] != (link.href, link.label) else None)

    def note_mention(mention: AddressMention) -> None:
        if mention.ampersand:
            note(page.link_of(mention))

    elsewhere = page.elsewhere and page.elsewhere._replace(choose=note_mention)
    rewrite(page.document, note, context.resources, elsewhere)
    return lines


class _Page:
    def __init__(self, context: Relinking, document: Document) -> None:
        self._context, self._map = context, context.link_map
        self.document = placed(document, context.aliases.base_url)
        self._address = address_of(self.document)
        self._site = site_of(self._address)
        self.used: list[int] = []
        self.records: list[tuple[Any, ...]] = []
        self.changed = 0
        self._hrefs: list[str] = []

    @property
    def elsewhere(self) -> Elsewhere | None:
        if not self._context.resources:
            return None
        sites = {*self._map.old_sites, self._site, *self._context.aliases.sites}
        return Elsewhere(sorted(filter(None, sites)), self._choose_for)

    def named_outside_links(self) -> int:
        """A rough count that costs little, for a run that does not look at each."""
        if self._context.resources:
            return 0
        content, hrefs = self.document.content or "", " ".join(self._hrefs)
        text = content if isinstance(content, str) else content.decode("latin-1")
        count = 0
        for site in self._map.old_sites:
            if site and site in text:
                count += max(text.count(site) - hrefs.count(site), 0)
        return count

    def match(self, link: Link) -> Match | None:
        aliases = self._context.aliases
        meant = aliases.addresses_meant(link.url, self._address) if aliases.templates and link.url else ()
        return self._map.match(link, self._site, meant)

    def choose(self, link: Link) -> tuple[str, str] | None:
        self._hrefs.append(link.href)
        return self._noted(link, self.match(link))

    def _noted(self, link: Link, found: Match | None) -> tuple[str, str] | None:
        if found is None:
            if self._is_left_behind(link):
                self.records.append(("unmapped", self.document.key, link.href, link.label, None, None, None))
            return None
        href, label, line = found
        self.used.append(line)
        if href != link.href or label != link.label:
            self.changed += 1
            self.records.append(("changed", self.document.key, link.href, link.label, href, label, line))
        return href, label

    def _is_left_behind(self, link: Link) -> bool:
        aliases = self._context.aliases
        site = site_of(link.url or "") if aliases.templates else None
        return self._map.leaves_behind(link, site if site and site in aliases.sites else self._site)

    def link_of(self, mention: AddressMention) -> Link:
        """Its label says where it stands."""
        address = mention.address
        is_bare = not address.lower().startswith(("/", "http:", "https:"))
        url = resolve(f"//{unquote(address)}" if is_bare else address, self._address)
        return Link(address, url, f"({mention.place})")

    def _choose_for(self, mention: AddressMention) -> str | None:
        link = self.link_of(mention)
        found = self.match(link)
        # On a line by itself, a relative address would be mere text.
        is_safe = mention.ampersand and not (found and mention.place == "line" and "//" not in found[0])
        if found and _SITE_ALONE.fullmatch(link.href):
            # Programs add a path to a site's address, so it must not gain a slash.
            found = found[0].removesuffix("/") or "/", *found[1:]
        if is_safe or not found:
            chosen = self._noted(link, found)
            return chosen[0] if chosen and chosen[0] != link.href else None
        href, _, line = found
        self.used.append(line)
        if href != link.href:
            self.records.append(("unmapped", self.document.key, link.href, link.label, href, None, line))
        return None
