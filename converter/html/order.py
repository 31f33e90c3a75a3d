"""The waves in which documents can be loaded, so that each one's targets have their new URLs already."""

from collections.abc import Iterable
from typing import NamedTuple

from converter.html.cycles import Links, cycle_breakers, groups
from converter.html.links import Link, links_of
from converter.html.urls import page_key, resolve, stays_on_page
from converter.model.documents import Document


class Step(NamedTuple):
    number: int  # the document's position in the source
    wave: int  # from 1
    patch: bool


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


def target_of(link: Link) -> str | None:
    return None if link.url is None or stays_on_page(link.href) else page_key(link.url)


def targets_of(document: Document) -> list[str]:
    return list(dict.fromkeys(filter(None, map(target_of, links_of(document)))))


class LinkGraph:
    """Collects documents, and keeps of each only its key and numbers for its links."""

    def __init__(self) -> None:
        self.keys: list[str] = []
        self._numbers: dict[str, int] = {}  # of places
        self._owners: dict[int, int] = {}
        self._targets: list[tuple[int, ...]] = []

    def add(self, key: str, places: Iterable[str], targets: Iterable[str]) -> str | None:
        """The key of an earlier document at one of these places, if any. Links keep leading to it."""
        own = len(self.keys)
        self.keys.append(key)
        self._targets.append(tuple(map(self._number, targets)))
        owners = [self._owners.setdefault(self._number(place), own) for place in places]
        return next((self.keys[owner] for owner in owners if owner != own), None)

    def _number(self, place: str) -> int:
        return self._numbers.setdefault(place, len(self._numbers))

    def links(self) -> Links:
        owners = self._owners
        return [tuple(owners[place] for place in places if place in owners) for places in self._targets]
