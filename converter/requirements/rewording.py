"""When a requirement's words last changed, and when it last took its parents into account.

A unit never sees another, so each states its own side and the query `suspect-links` compares them.
What counts as an edit is what counts for a translation.
"""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

from converter.model.revisions import Version
from converter.requirements.item import Item
from converter.requirements.proportion import Edit, is_respelling
from converter.requirements.relations import leads_to_parent
from converter.requirements.wording import Wording

# A blob → that version, or None if it cannot be read
WordingAt = Callable[[str], Wording | None]

# `doorstop clear` renews it.
_DOORSTOP_STAMP = re.compile(r"(?m)^ *- [\w.-]+: [\w=-]{20,}$")


class Rewording(NamedTuple):
    last: Version
    same_before: list[tuple[int, int]]  # from which step and until which it had its present words already


def last_rewording(versions: list[Version], digest_at: Callable[[str], bytes | None]) -> Rewording | None:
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
    return Rewording(last, same_before[::-1]) if last else None


def has_parents(item: Item) -> bool:
    return any(map(leads_to_parent, (*(link.kind for link in item.links), *item.attributes)))


def last_in_step(versions: list[Version], wording_at: WordingAt) -> Version:
    """The last version that changed more than spelling, or how it names its parents; else the first."""
    readable = ((version, wording) for version in reversed(versions) if (wording := wording_at(version.blob)))
    for (version, after), (_, before) in pairwise(readable):
        if _parents(before.item) != _parents(after.item) or not is_respelling(
            Edit(before.words, after.words)
        ):
            return version
    return versions[0]


def _parents(item: Item) -> set[object]:
    links = {(link.target, link.revision) for link in item.links if leads_to_parent(link.kind)}
    cells = {value for key, values in item.attributes.items() if leads_to_parent(key) for value in values}
    return {*links, *cells, *_DOORSTOP_STAMP.findall(item.markdown)}
