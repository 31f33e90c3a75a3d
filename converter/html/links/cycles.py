"""Cycles among linked documents, and a small set of documents that breaks them all.

Documents are numbers, and `links[n]` holds the targets of document n.
"""

from collections.abc import Iterator, Sequence
from heapq import heapify, heappop, heappush

Links = Sequence[Sequence[int]]

# Moving more links than this at each step of a long path would take quadratic time.
_MOST_LINKS_TO_BYPASS = 32
_STEPS_FOR_SECOND_THOUGHTS = 2_000_000


def groups(links: Links) -> Iterator[list[int]]:
    """The sets of documents that all reach each other, each after those that it links to.

    This is Tarjan's algorithm, without recursion.
    """
    finished = len(links) + 1
    low = [0] * len(links)  # 0: not seen yet; otherwise the lowest place on the stack that it reaches
    stack: list[int] = []
    for root in range(len(links)):
        if low[root]:
            continue
        stack.append(root)
        low[root] = 1
        path = [(root, 1, iter(links[root]))]
        while path:
            document, place, targets = path[-1]
            for target in targets:
                if not low[target]:
                    stack.append(target)
                    low[target] = len(stack)
                    path.append((target, len(stack), iter(links[target])))
                    break
                low[document] = min(low[document], low[target])
            else:
                path.pop()
                if low[document] < place:
                    low[path[-1][0]] = min(low[path[-1][0]], low[document])
                    continue
                group = stack[place - 1 :]
                del stack[place - 1 :]
                for member in group:
                    low[member] = finished
                yield group


def cycle_breakers(group: list[int], links: Links) -> set[int]:
    """Documents of the group without which it has no cycle.

    The smallest such set is NP-hard to find. This takes the steps that are always right, guesses the
    best-connected document where there is none, and at the end takes back guesses that proved needless.
    """
    if len(group) == 1:
        return set(group).intersection(links[group[0]])
    tangle = _Tangle(group, links)
    guesses = []
    tangle.simplify()
    ranking = [(-tangle.weight(document), document) for document in tangle.targets]
    heapify(ranking)
    while tangle.targets:
        rank, document = heappop(ranking)
        if document not in tangle.targets:
            continue
        if tangle.weight(document) < -rank:
            heappush(ranking, (-tangle.weight(document), document))
            continue
        guesses.append(document)
        tangle.remove(document)
        tangle.simplify()
    breakers = tangle.forced.union(guesses)
    free = set(group) - breakers
    for document in reversed(guesses):
        if not _may_return_to(document, links, free, _STEPS_FOR_SECOND_THOUGHTS // len(guesses)):
            breakers.remove(document)
            free.add(document)
    return breakers


def _may_return_to(start: int, links: Links, through: set[int], steps: int) -> bool:
    seen, waiting = {start}, [start]
    for document in waiting:
        steps -= len(links[document])
        if steps < 0 or start in links[document]:
            return True
        new = through.intersection(links[document]) - seen
        seen |= new
        waiting += new
    return False


class _Tangle:
    """What is left of a group's links while its documents are taken out."""

    def __init__(self, group: list[int], links: Links) -> None:
        members = set(group)
        self.targets = {document: members.intersection(links[document]) for document in group}
        self.sources: dict[int, set[int]] = {document: set() for document in group}
        for document, targets in self.targets.items():
            for target in targets:
                self.sources[target].add(document)
        self.forced: set[int] = set()
        self._changed = group.copy()

    def weight(self, document: int) -> int:
        return len(self.sources[document]) * len(self.targets[document])

    def remove(self, document: int) -> None:
        sources, targets = self.sources.pop(document) - {document}, self.targets.pop(document) - {document}
        for source in sources:
            self.targets[source].remove(document)
        for target in targets:
            self.sources[target].remove(document)
        self._changed += sources | targets

    def simplify(self) -> None:
        while self._changed:
            if (document := self._changed.pop()) not in self.targets:
                continue
            sources, targets = self.sources[document], self.targets[document]
            if document in targets:
                self.forced.add(document)
                self.remove(document)
            elif min(len(sources), len(targets)) <= 1 and self.weight(document) <= _MOST_LINKS_TO_BYPASS:
                # Every cycle through it also passes its one neighbour, which would break more of them.
                self.remove(document)
                for source in sources:
                    self.targets[source] |= targets
                for target in targets:
                    self.sources[target] |= sources
