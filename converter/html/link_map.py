"""Which links get which new address: a map by URL, or by label."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from unicodedata import normalize

from converter.html.links import Link
from converter.html.tree import one_line
from converter.html.urls import (
    UNKNOWN_SITE,
    carry_fragment,
    comparable,
    known,
    resolve,
    site_of,
    stays_on_page,
)
from converter.model.errors import InputError

URL_HEADER = ("old_url", "new_url")
LABEL_HEADER = ("Old", "New", "URL")

Rows = Iterable[tuple[int, Sequence[str]]]  # each with its line


class Target(NamedTuple):
    """A row of the map."""

    old: str
    href: str
    label: str
    line: int


Match = tuple[str, str, int]  # a link's new href and label, and the line of the map that says so


@dataclass(frozen=True)
class LinkMap:
    by_label: bool
    targets: dict[str, Target]
    old_sites: frozenset[str | None]
    new_hrefs: frozenset[str]

    def match(self, link: Link, site: str | None) -> Match | None:
        """What becomes of a link on a page of this site."""
        if self.by_label:
            row = self.targets.get(_label_key(link.label))
            return (row.href or link.href, row.label or link.label, row.line) if row else None
        if link.url is None or stays_on_page(link.href):
            return None
        url = comparable(link.url)
        found = self._find(url, link)
        if found is None and None in self.old_sites and site and site_of(url) == site:
            # Rows that give only a path mean the page's own site.
            found = self._find(UNKNOWN_SITE + url.split("/", 3)[3], link)
        return found

    def _find(self, url: str, link: Link) -> Match | None:
        if found := self.targets.get(url):
            return found.href, link.label, found.line
        if "#" in url and (found := self.targets.get(url.partition("#")[0])):
            return carry_fragment(link.href, found.href), link.label, found.line
        return None

    def is_repeatable(self, base_url: str | None) -> bool:
        """False if a link, once changed, could match another row."""
        if self.by_label:
            seconds = (self.targets.get(_label_key(first.label)) for first in self.targets.values())
            return all(
                second in (None, first) for first, second in zip(self.targets.values(), seconds, strict=True)
            )
        for href in self.new_hrefs:
            if not href.startswith(("/", "http://", "https://")):
                return False  # where it leads depends on the page
            if None in self.old_sites or href[0] == "/" or site_of(href.lower()) in self.old_sites:
                url = resolve(href, base_url or UNKNOWN_SITE)
                if self.match(Link(href, url, ""), url and site_of(url)):
                    return False
        return True

    def leaves_behind(self, link: Link, site: str | None) -> bool:
        """Whether a link without a target still leads to the old site."""
        if link.url is None or stays_on_page(link.href):
            return False
        if link.href in self.new_hrefs or link.href.partition("#")[0] in self.new_hrefs:
            return False
        target_site = site_of(link.url)
        return target_site is not None and (target_site == site or target_site in self.old_sites)


def url_map(rows: Rows, base_url: str | None) -> LinkMap:
    targets: dict[str, Target] = {}
    for line, (old, new) in rows:
        if not (old and new):
            raise InputError(f"the row has no {URL_HEADER[bool(old)]}", line=line)
        url = resolve(old, base_url or UNKNOWN_SITE)
        if url is None:
            raise InputError(f"{old!r} is not a URL", line=line)
        _add(targets, comparable(url), Target(old, new, "", line))
    sites = frozenset(site_of(url) if known(url) else None for url in targets)
    return LinkMap(False, targets, sites, frozenset(target.href for target in targets.values()))


def label_map(rows: Rows) -> LinkMap:
    """An empty New or URL leaves that part of the link as it is."""
    targets: dict[str, Target] = {}
    for line, (old, new, url) in rows:
        if not (old and (new or url)):
            raise InputError(f"the row has no {'New and no URL' if old else 'Old'}", line=line)
        _add(targets, _label_key(old), Target(old, url, one_line(new), line))
    return LinkMap(True, targets, frozenset(), frozenset(target.href for target in targets.values()))


def _label_key(label: str) -> str:
    return normalize("NFC", one_line(label))


def _add(targets: dict[str, Target], key: str, target: Target) -> None:
    first = targets.setdefault(key, target)
    if first is not target and (first.href, first.label) != (target.href, target.label):
        message = f"this row contradicts line {first.line}: both are for {target.old!r}"
        raise InputError(message, line=target.line)
