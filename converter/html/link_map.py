"""Which links get which new address: a map by URL, or by label."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from unicodedata import normalize

from converter.html.links import Link
from converter.html.lookup import Lookup
from converter.html.tree import one_line
from converter.html.urls import UNKNOWN_SITE, carry_fragment, comparable, resolve, site_of, stays_on_page
from converter.model.errors import InputError

URL_HEADER = ("old_url", "new_url")
LABEL_HEADER = ("Old", "New", "URL")

Rows = Iterable[tuple[int, Sequence[str]]]  # each with its line
Match = tuple[str, str, int]  # a link's new href and label, and the line of the map that says so

_NO_SITE = site_of(UNKNOWN_SITE)


class MapEntry(NamedTuple):
    line: int
    old: str
    href: str
    label: str


@dataclass(frozen=True)
class LinkMap:
    by_label: bool
    entries: Lookup  # each the fields of a MapEntry, joined by NUL
    new_hrefs: Lookup
    old_sites: frozenset[str | None]
    is_repeatable: bool  # no link, once changed, can match another row

    def match(self, link: Link, site: str | None) -> Match | None:
        """What becomes of a link on a page of this site."""
        if self.by_label:
            if found := self.entries.get(_label_key(link.label)):
                line, _, href, label = found.split("\0")
                return href or link.href, label or link.label, int(line)
            return None
        if link.url is None or stays_on_page(link.href):
            return None
        for key, carries_fragment in _url_keys(link.url, site if _NO_SITE in self.old_sites else None):
            if found := self.entries.get(key):
                line, _, href, _ = found.split("\0")
                return carry_fragment(link.href, href) if carries_fragment else href, link.label, int(line)
        return None

    def leaves_behind(self, link: Link, site: str | None) -> bool:
        """Whether a link that matches no row still leads to the old site."""
        target_site = link.url and site_of(link.url)
        if not target_site or not (target_site == site or target_site in self.old_sites):
            return False
        return not stays_on_page(link.href) and self.new_hrefs.get(link.href.partition("#")[0]) is None

    def unused(self, used_lines: Container[int]) -> list[MapEntry]:
        fields = (entry.split("\0") for entry in self.entries.values())
        return sorted(MapEntry(int(line), *rest) for line, *rest in fields if int(line) not in used_lines)


def url_map(rows: Rows, base_url: str | None) -> LinkMap:
    entries: dict[str, str] = {}
    hrefs = []
    for line, (old, new) in rows:
        if not (old and new):
            raise InputError(f"the row has no {URL_HEADER[bool(old)]}", line=line)
        url = resolve(old, base_url or UNKNOWN_SITE)
        if url is None:
            raise InputError(f"{old!r} is not a URL", line=line)
        _add(entries, comparable(url), line, old, new, "")
        hrefs.append(new)
    sites = frozenset(map(site_of, entries))
    near = {None, *sites}
    old_pages = {key.partition("#")[0] for key in entries}
    # Most maps lead to another site, which spares resolving each new address.
    doubtful = (href for href in hrefs if _NO_SITE in sites or site_of(href.lower()) in near)
    is_repeatable = not any(_may_match(href, old_pages, base_url) for href in doubtful)
    return LinkMap(False, Lookup(entries), _without_fragments(hrefs), sites, is_repeatable)


def label_map(rows: Rows) -> LinkMap:
    """An empty New or URL leaves that part of the link as it is."""
    entries: dict[str, str] = {}
    hrefs, renamed = [], []
    for line, (old, new, url) in rows:
        if not (old and (new or url)):
            raise InputError(f"the row has no {'New and no URL' if old else 'Old'}", line=line)
        _add(entries, _label_key(old), line, old, url, one_line(new))
        hrefs.append(url)
        if _label_key(new) != _label_key(old):
            renamed.append(_label_key(new))
    return LinkMap(
        True, Lookup(entries), _without_fragments(hrefs), frozenset(), entries.keys().isdisjoint(renamed)
    )


def _url_keys(url: str, own_site: str | None) -> Iterator[tuple[str, bool]]:
    """What a row may call this URL, best first, and whether that leaves the fragment out."""
    url = comparable(url)
    yield url, False
    if "#" in url:
        yield url.partition("#")[0], True
    if own_site and own_site != _NO_SITE and site_of(url) == own_site:
        # Rows that give only a path mean the page's own site.
        yield from _url_keys(UNKNOWN_SITE + url.split("/", 3)[3], None)


def _may_match(href: str, old_pages: Container[str], base_url: str | None) -> bool:
    """Whether a row could match a link to this new address."""
    url = resolve(href, base_url or UNKNOWN_SITE) if href.startswith(("/", "http://", "https://")) else None
    if url is None:
        return True  # where it leads depends on the page
    return any(key in old_pages for key, _ in _url_keys(url, site_of(url)))


def _label_key(label: str) -> str:
    return normalize("NFC", one_line(label))


def _without_fragments(hrefs: list[str]) -> Lookup:
    return Lookup({href.partition("#")[0]: "" for href in hrefs})


def _add(entries: dict[str, str], key: str, line: int, old: str, href: str, label: str) -> None:
    entry = f"{line}\0{old}\0{href}\0{label}"
    if (first := entries.setdefault(key, entry)) is not entry:
        first_line, _, *values = first.split("\0")
        if values != [href, label]:
            raise InputError(f"this row contradicts line {first_line}: both are for {old!r}", line=line)
