"""When a requirement's words last changed, and when it last took its parents into account.

A unit never sees another, so each states its own side and the query `suspect-links` compares them.
What counts as an edit, and as an answer to one, is what counts for a translation.
"""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from converter.model.revisions import Version
from converter.requirements.item import Item
from converter.requirements.relations import leads_to_parent
from converter.requirements.translations.proportion import (
    Demand,
    WordEdit,
    bare_numbers,
    demand_of,
    is_respelling,
    reworded_words,
)
from converter.requirements.translations.wording import Wording

# A blob → that version, or None if it cannot be read
WordingAt = Callable[[str], Wording | None]
DigestAt = Callable[[str], bytes | None]  # of its words

# `doorstop clear` renews it.
_DOORSTOP_STAMP = re.compile(r"(?m)^ *- [\w.-]+: [\w=-]{20,}$")
_MOST_PERIODS = 20  # so many rewordings of a child answer whatever came before them


class Rewording(NamedTuple):
    last: Version
    same_before: list[tuple[int, int]]  # from which step and until which it had its present words already
    demand: Demand


class ChildPeriod(NamedTuple):
    """The time from one of a child's rewordings to the next."""

    start: Version
    end: Version | None
    words_since: int  # how many of its words differ by now


class ChildHistory(NamedTuple):
    periods: list[ChildPeriod]
    numbers: set[str]  # in its present text


def last_rewording(versions: list[Version], digest_at: DigestAt, wording_at: WordingAt) -> Rewording | None:
    """It reads backwards, and no further than it must."""
    # An item's version is named by its digest, and after an @ by its file's.
    has_revert = len({version.blob.partition("@")[0] for version in versions}) < len(versions)
    last, same_before = None, []
    present = set()  # the words as they are, and those from which only a minor edit led there
    following: Version | None = None
    is_following_same = True
    for version in reversed(versions):
        if not (words := digest_at(version.blob)):
            continue
        if not following or (is_following_same and following.is_minor):
            present.add(words)
        is_following_same = words in present
        if last and following and is_following_same:
            same_before.append((version.step, following.step))
        elif not last and not is_following_same:
            last = following
            if not has_revert:
                break
        following = version
    demand = last_demand(versions, digest_at, wording_at) if last else None
    return Rewording(last, same_before[::-1], demand) if last and demand else None


def last_demand(versions: list[Version], digest_at: DigestAt, wording_at: WordingAt) -> Demand | None:
    """What it takes to answer the last edit that was not minor."""
    for later, earlier in pairwise(each for each in reversed(versions) if digest_at(each.blob)):
        if not later.is_minor and digest_at(later.blob) != digest_at(earlier.blob):
            before, after = wording_at(earlier.blob), wording_at(later.blob)
            return demand_of(WordEdit(before.words, after.words), together=True) if before and after else None
    return None


def has_parents(item: Item) -> bool:
    return any(map(leads_to_parent, (*(link.kind for link in item.links), *item.attributes)))


def child_history(versions: list[Version], wording_at: WordingAt, accepted: Version | None) -> ChildHistory:
    """Back to its first version, its acceptance, or the last change to how it names its parents."""
    readable = ((version, wording) for version in reversed(versions) if (wording := wording_at(version.blob)))
    current = next(readable, None)
    present = current[1].words if current else ()
    periods: list[ChildPeriod] = []
    end = None
    while current:
        (start, wording), earlier = current, next(readable, None)
        is_first = not earlier or _parents(earlier[1].item) != _parents(wording.item)
        if accepted and accepted.step >= start.step:
            start, is_first = accepted, True
        if is_first or (earlier and not is_respelling(WordEdit(earlier[1].words, wording.words))):
            periods.append(
                ChildPeriod(start, end, reworded_words(WordEdit(wording.words, present)) if end else 0)
            )
            end = start
        current = None if is_first or len(periods) == _MOST_PERIODS else earlier
    return ChildHistory(periods[::-1], bare_numbers(set(present)))


def _parents(item: Item) -> set[object]:
    links = {(link.target, link.revision) for link in item.links if leads_to_parent(link.kind)}
    cells = {value for key, values in item.attributes.items() if leads_to_parent(key) for value in values}
    return {*links, *cells, *_DOORSTOP_STAMP.findall(item.markdown)}
