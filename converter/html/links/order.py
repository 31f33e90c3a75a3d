"""The waves in which documents can be loaded, so that each one's targets have their new URLs already."""

from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from converter.html.links.aliases import Aliases
from converter.html.links.cycles import Links, cycle_breakers, groups
from converter.html.links.extract import Link, links_of
from converter.html.urls import address_of, page_key, resolve, site_of, stays_on_page
from converter.model.documents import Document


class Step(NamedTuple):
    number: int  # the document's position in the source
    wave: int  # from 1
    patch: bool


class LinkedPage(NamedTuple):
    url: str  # without its fragment
    places: tuple[str, ...]  # where its document may be, likeliest first


def load_order(links: Links) -> list[Step]:
    """By wave, and within a wave in the order of the source.

    A document comes after all its targets. One that is to be patched comes after those outside its cycles.
    """
    awaited = list(links)
    for group in groups(links):
        members = set(group)
        for breaker in cycle_breakers(group, links):
            awaited[breaker] = [target for target in links[breaker] if target not in members]
    waves = [0] * len(links)
    for (number,) in groups(awaited):
        waves[number] = 1 + max((waves[target] for target in awaited[number]), default=0)
    return [
        Step(number, waves[number], any(waves[target] >= waves[number] for target in links[number]))
        for number in sorted(range(len(links)), key=waves.__getitem__)
    ]


def places_of(key: str, address: str | None) -> list[str]:
    """Where links find a document: at its address and, if that is a redirect's end, at the URL fetched."""
    urls = [address, resolve(key) if key.startswith(("http://", "https://")) else None]
    return list(dict.fromkeys(page_key(url) for url in urls if url))


def alias_places(document: Document) -> list[str]:
    return [page_key(url) for url in map(resolve, document.aliases) if url]


def target_of(link: Link, aliases: Aliases, page_address: str) -> LinkedPage | None:
    if link.url is None or stays_on_page(link.href):
        return None
    url = link.url.partition("#")[0]
    return LinkedPage(url, tuple(map(page_key, [url, *aliases.addresses_meant(url, page_address)])))


def targets_of(document: Document, aliases: Aliases) -> list[LinkedPage]:
    address = address_of(document)
    targets = (target_of(link, aliases, address) for link in links_of(document))
    return list({target.places: target for target in targets if target}.values())


def is_on(target: LinkedPage, sites: Container[str | None]) -> bool:
    """Whether a link leads to one of these sites, or has the form of an alias."""
    return len(target.places) > 1 or site_of(target.url) in sites


class LinkGraph:
    """Collects documents, and keeps of each only its key and numbers for its links."""

    def __init__(self) -> None:
        self.keys: list[str] = []
        self.sites: set[str | None] = set()  # of the documents' own addresses
        self._numbers: dict[LinkedPage, int] = {}
        self._owners: dict[str, int] = {}  # by place
        self._by_alias: dict[str, int] = {}
        self._targets: list[tuple[int, ...]] = []

    def add(
        self, key: str, places: Sequence[str], targets: Iterable[LinkedPage], aliases: Iterable[str] = ()
    ) -> str | None:
        """The key of an earlier document at one of these places, if any. Links keep leading to it."""
        own = len(self.keys)
        self.keys.append(key)
        self.sites.update(place.partition("/")[0] for place in places)
        self._targets.append(
            tuple(self._numbers.setdefault(target, len(self._numbers)) for target in targets)
        )
        owners = [self._owners.setdefault(place, own) for place in places]
        for place in aliases:
            self._by_alias.setdefault(place, own)
        return next((self.keys[owner] for owner in owners if owner != own), None)

    def _owner(self, target: LinkedPage) -> int | None:
        """A document's own address wins over another's alias."""
        owners = (self._owners.get(place, self._by_alias.get(place)) for place in target.places)
        return next((owner for owner in owners if owner is not None), None)

    def links(self) -> Links:
        owners = list(map(self._owner, self._numbers))
        found = ((owners[number] for number in numbers) for numbers in self._targets)
        return [tuple(dict.fromkeys(owner for owner in each if owner is not None)) for each in found]

    def unresolved(self) -> Iterator[tuple[str, str]]:
        """Each document's key with each URL on the documents' own sites that leads to none of them."""
        lost = {
            number: target.url
            for target, number in self._numbers.items()
            if is_on(target, self.sites) and self._owner(target) is None
        }
        for key, numbers in zip(self.keys, self._targets, strict=True):
            yield from ((key, lost[number]) for number in numbers if number in lost)
