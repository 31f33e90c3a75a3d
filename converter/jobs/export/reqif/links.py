"""Which links become relations. A tool may take each for a parent, and refuse a circle or a loose end."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from converter.graph.build import Build
from converter.graph.requirements import linked_pairs
from converter.model.vocabulary import DCTERMS, OSLC_RM, PARENT_LINKS, RQ

# The strongest first. Each is a name that requirements/relations.py reads back as the same term.
TYPE_NAMES = {
    OSLC_RM.decomposes: "Parent",
    OSLC_RM.satisfies: "Satisfies",
    OSLC_RM.elaborates: "Refines",
    DCTERMS.requires: "Requires",
    DCTERMS.relation: "Related",
    DCTERMS.references: "References",
}

Pair = tuple[str, str]  # the IRIs of source and target


class Links(NamedTuple):
    relations: list[tuple[str, str, str]]  # source, target and the name of the type
    listed: dict[str, list[str]]  # all others, by their source: "parent REQ-9"


def links_of_all(build: Build, ids: dict[str, str]) -> Links:
    """`ids` has each requirement's ID by its IRI."""
    names: dict[Pair, list[str]] = defaultdict(list)
    for term, name in TYPE_NAMES.items():
        for pair in linked_pairs(build, term):
            if term != DCTERMS.references or pair not in names:
                names[pair].append(name)
    parent_names = {TYPE_NAMES[term] for term in PARENT_LINKS}
    whole = [pair for pair in names if pair[1] in ids]
    parents = [pair for pair in whole if names[pair][0] in parent_names]
    # The parents settle which way a circle is cut, so that a mention never costs one its relation.
    rank = _ranks(parents, first=_ranks(whole, first=ids))
    links = Links([], defaultdict(list))
    for (source, target), own in names.items():
        if target in ids and rank[target] < rank[source]:
            links.relations.append((source, target, own.pop(0)))
        for name in own:
            links.listed[source].append(f"{name.lower()} {ids.get(target) or _id_in(target, source, ids)}")
    for source, url in linked_pairs(build, RQ.linksTo):
        links.listed[source].append(f"url {url}")
    return links


def _ranks(pairs: list[Pair], first: dict[str, int] | dict[str, str]) -> dict[str, int]:
    """Numbers the keys of `first`, in their order but with a target before its source, unless in a circle."""
    targets: dict[str, list[str]] = defaultdict(list)
    for source, target in pairs:
        targets[source].append(target)
    ranks: dict[str, int] = {}
    seen: set[str] = set()
    path: list[tuple[str, Iterator[str]]] = [("", iter(first))]
    while path:
        if following := next((each for each in path[-1][1] if each not in seen), None):
            seen.add(following)
            path.append((following, iter(targets[following])))
        elif finished := path.pop()[0]:
            ranks[finished] = len(ranks)
    return ranks


def _id_in(target: str, source: str, ids: dict[str, str]) -> str:
    """Of a requirement that does not exist: what its IRI has where the source's has the source's ID."""
    before, found, after = unquote(source).rpartition(ids[source])
    address = unquote(target)
    if found and address.startswith(before):
        return address.removeprefix(before).removesuffix(after)
    return address.partition("#")[0].rpartition("/")[2]
