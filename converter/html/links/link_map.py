"""Which links get which new address: a map by URL, or by label."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import unquote

from converter.html.links.extract import Link
from converter.html.links.lookup import Lookup
from converter.html.links.wildcards import WildcardRow, Wildcards, wildcard_row
from converter.html.urls import (
    UNKNOWN_SITE,
    carry_fragment,
    comparable,
    page_key,
    resolve,
    site_of,
    stays_on_page,
    without_fragment,
)
from converter.model.errors import InputError
from converter.model.text import one_line

URL_HEADER = ("old_url", "new_url")
LABEL_HEADER = ("Old", "New", "URL")

Rows = Iterable[tuple[int, Sequence[str]]]  # each with its line
Match = tuple[str, str, int]  # a link's new href and label, and the line of the map that says so
Steps = tuple[str, str, str]  # old, new, newer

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
    chain: Steps | None  # a link that a second run could change again
    has_fragments: bool = False  # in its old addresses
    tells_spellings_apart: bool = False  # it leads two spellings of a page to different places
    wildcards: Wildcards | None = None
    new_wildcards: Wildcards | None = None  # where those rows lead

    def match(self, link: Link, site: str | None, meant: Sequence[str] = ()) -> Match | None:
        """What becomes of a link on a page of this site. `meant` are other addresses of its target."""
        if self.by_label:
            if found := self.entries.get(_label_key(link.label)):
                line, _, href, label = found.split("\0")
                return href or link.href, label or link.label, int(line)
            return None
        if link.url is None or stays_on_page(link.href):
            return None
        urls = _spellings(link.url, site) if _NO_SITE in self.old_sites else [link.url]
        for url in (*urls, *meant) if meant else urls:
            for key, carries_fragment in self._keys(url) if site_of(url) in self.old_sites else ():
                if found := self.entries.get(key):
                    line, _, href, _ = found.split("\0")
                    return (
                        carry_fragment(link.href, href) if carries_fragment else href,
                        link.label,
                        int(line),
                    )
        if self.wildcards and (moved := self.wildcards.match(link.href, urls)):
            return carry_fragment(link.href, moved[0]), link.label, moved[1]
        return None

    def _keys(self, url: str) -> list[tuple[str, bool]]:
        """What a row may call this URL, best first, and whether that leaves the fragment out."""
        keys = [(page_key(url), True)]
        if self.tells_spellings_apart:
            keys.insert(0, (without_fragment(url), True))
        if self.has_fragments and "#" in url:
            fragment = comparable(url[url.index("#") :])
            keys[:0] = [(key + fragment, False) for key, _ in keys]
        return keys

    def leaves_behind(self, link: Link, site: str | None) -> bool:
        """Whether a link that matches no row still leads to the old site."""
        target_site = link.url and site_of(link.url)
        if not target_site or not (target_site == site or target_site in self.old_sites):
            return False
        if self.new_wildcards and self.new_wildcards.match(link.href, _spellings(link.url or "", site)):
            return False
        return not stays_on_page(link.href) and self.new_hrefs.get(link.href.partition("#")[0]) is None

    def unused(self, used_lines: Container[int]) -> list[MapEntry]:
        fields = (entry.split("\0") for entry in self.entries.values())
        unused = [MapEntry(int(line), *rest) for line, *rest in fields if int(line) not in used_lines]
        starred = (
            row for row in (self.wildcards.rows if self.wildcards else ()) if row.line not in used_lines
        )
        return sorted([*unused, *(MapEntry(row.line, row.old, row.new, "") for row in starred)])


def url_map(rows: Rows, base_url: str | None, has_addresses: bool = False) -> LinkMap:
    """`has_addresses` says that the pages have addresses of their own, which may be on any site."""
    entries: dict[str, str] = {}
    hrefs = []
    starred: list[WildcardRow] = []
    for line, (old, new) in rows:
        if not (old and new):
            raise InputError(f"the row has no {URL_HEADER[bool(old)]}", line=line)
        url = resolve(old, base_url or UNKNOWN_SITE)
        if url is None:
            raise InputError(f"{old!r} is not a URL", line=line)
        if "*" in old:
            starred.append(wildcard_row(line, old, url, new))
        else:
            _add(entries, comparable(url), line, old, new, "")
        hrefs.append(new)
    sites = frozenset(map(site_of, [*entries, *(row.url for row in starred)]))
    chain = _url_chain(entries, sites, has_addresses and _NO_SITE in sites)
    by_page = _by_page(entries)
    traits = any("#" in url for url in entries), not by_page.keys().isdisjoint(entries)
    link_map = LinkMap(False, Lookup(by_page), _without_fragments(hrefs), sites, chain, *traits)
    if not starred:
        return link_map
    targets = {url: WildcardRow(0, "", url, "") for row in starred if "*" in (url := resolve(row.new) or "")}
    link_map = replace(link_map, wildcards=Wildcards(starred), new_wildcards=Wildcards(targets.values()))
    return replace(link_map, chain=chain or _wildcard_chain(link_map, entries, starred, has_addresses))


def _wildcard_chain(
    link_map: LinkMap, entries: Mapping[str, str], starred: list[WildcardRow], has_addresses: bool
) -> Steps | None:
    """Maps an example of each new address again, and of each old one that a row with a star leads to."""
    exact = [(url, *entry.split("\0")[1:3]) for url, entry in entries.items()]
    rows = [*exact, *((row.url, row.old, row.new) for row in starred)]
    reached = Wildcards(
        {
            url: WildcardRow(number, "", url, "")
            for number, (old_url, _, new) in enumerate(rows)
            if "*" in new and (url := resolve(new, old_url))
        }.values()
    )
    for url, old, new in rows:
        example = new.replace("*", "x")
        for home in {url, *(f"https://{site}/" for site in link_map.old_sites if not site_of(example))}:
            target = resolve(example, home)
            site = site_of(target or "") if has_addresses else site_of(home)
            found = link_map.match(Link(example, target, ""), site)
            if found and resolve(found[0], home) != target:
                return old, example, found[0]
        example = url.replace("*", "x")
        if resolve(new, url) != url and (earlier := reached.match(example, [example])):
            return rows[earlier[1]][1], old, new
    return None


def label_map(rows: Rows) -> LinkMap:
    """An empty New or URL leaves that part of the link as it is."""
    entries: dict[str, str] = {}
    hrefs = []
    for line, (old, new, url) in rows:
        if not (old and (new or url)):
            raise InputError(f"the row has no {'New and no URL' if old else 'Old'}", line=line)
        _add(entries, _label_key(old), line, old, url, one_line(new))
        hrefs.append(url)
    return LinkMap(True, Lookup(entries), _without_fragments(hrefs), frozenset(), _label_chain(entries))


def _label_chain(entries: Mapping[str, str]) -> Steps | None:
    for entry in entries.values():
        _, old, href, label = entry.split("\0")
        if label and (second := entries.get(_label_key(label))):
            _, _, next_href, next_label = second.split("\0")
            if next_label not in ("", label) or next_href not in ("", href):
                return old, label, next_href if next_label in ("", label) else next_label
    return None


def _spellings(url: str, own_site: str | None) -> list[str]:
    """Rows that give only a path mean the page's own site."""
    is_own = own_site and own_site != _NO_SITE and site_of(url) == own_site
    return [url, UNKNOWN_SITE + url.split("/", 3)[3]] if is_own else [url]


def _by_page(entries: Mapping[str, str]) -> dict[str, str]:
    """A row stands for each spelling of its page, unless the map leads those to different places."""
    by_page: dict[str, str] = {}
    shared: list[tuple[str, str]] = []
    for url, entry in entries.items():
        key = page_key(url) + url[url.index("#") :] if "#" in url else page_key(url)
        if by_page.setdefault(key, entry) is not entry:
            shared.append((key, url))
    disputed = {key for key, url in shared if by_page[key].split("\0")[2] != entries[url].split("\0")[2]}
    firsts = {by_page.pop(key) for key in disputed}
    by_page |= {url: entry for url, entry in entries.items() if entry in firsts} if firsts else {}
    return by_page | {url: entries[url] for _, url in shared}


def _url_chain(entries: Mapping[str, str], sites: Container[str | None], on_any_site: bool) -> Steps | None:
    """Where a relative new address leads depends on the page, so it counts for each old one that ends so."""
    by_ending: dict[str, dict[tuple[str, bool], str]] = {}
    for key, entry in entries.items():
        _, old, href, _ = entry.split("\0")
        site = site_of(href.lower())
        # Most maps lead to another site, which spares resolving each new address.
        if (site is None or on_any_site or site.partition(":")[0] in sites or site in sites) and (
            url := not stays_on_page(href) and resolve(href)
        ):
            for ending in _endings_meant(href, page_key(url), on_any_site):
                by_ending.setdefault(ending, {})[href, "#" not in key] = old
    for key, entry in entries.items() if by_ending else ():
        page, mark, fragment = key.partition("#")
        newer = entry.split("\0")[2]
        for ending in _endings(page_key(page)):
            for (href, keeps_fragment), old in by_ending.get(ending, {}).items():
                if not mark:
                    is_changed = carry_fragment(href, newer) != href
                elif "#" in href:
                    is_changed = newer != href and unquote(href.partition("#")[2]) == unquote(fragment)
                else:
                    is_changed = newer != href and keeps_fragment
                if is_changed:
                    return old, href, newer
    return None


def _endings_meant(href: str, page: str, on_any_site: bool) -> list[str]:
    """How the old addresses end that a link to `href` may match. `^` stands for any site."""
    site, _, path = page.partition("/")
    if site == _NO_SITE:
        return [f"^/{path}" if href.startswith("/") else path if href.startswith("?") else f"/{path}"]
    return [page, *[f"{_NO_SITE}/{path}"] * on_any_site]


def _endings(page: str) -> list[str]:
    path = "/" + page.partition("/")[2]
    return [page, "^" + path, *(path[n:] for n, letter in enumerate(path) if letter in "/?")]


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
