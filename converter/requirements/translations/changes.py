"""The words that differ between two texts."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from operator import itemgetter
from typing import Literal, NamedTuple

from converter.requirements.translations.words import UNSPACED

_CJK = rf"{UNSPACED}\u3000-\u303f\uff01-\uff0f\uff1a-\uff1f"
_PIECE = re.compile(rf"(?:[{_CJK}]|[^\s{_CJK}]+)\s*")
_MARKED = {"same": "%s", "removed": "[-%s-]", "added": "{+%s+}"}
# SequenceMatcher takes at least quadratic time, so longer stretches are first cut into shorter ones.
_MOST_PAIRS = 250_000


class WordChange(NamedTuple):
    kind: Literal["same", "removed", "added"]
    text: str  # with the white space that follows it


class Replacement(NamedTuple):
    """Either side may be empty."""

    old: slice
    new: slice


def word_changes(old: str, new: str) -> list[WordChange]:
    """Word by word, and in scripts without spaces character by character."""
    before, after = _PIECE.findall(old), _PIECE.findall(new)
    changes, done = [], 0
    for gone, come in replacements([word.strip() for word in before], [word.strip() for word in after]):
        changes += [
            WordChange("same", "".join(after[done : come.start])),
            WordChange("removed", "".join(before[gone])),
            WordChange("added", "".join(after[come])),
        ]
        done = come.stop
    changes.append(WordChange("same", "".join(after[done:])))
    return [change for change in changes if change.text]


def shortened(changes: list[WordChange], context: int = 8) -> list[WordChange]:
    """On one line, with long unchanged stretches cut. Changes stand apart where the script has spaces."""
    result: list[WordChange] = []
    for index, (kind, text) in enumerate(changes):
        pieces = _PIECE.findall(re.sub(r"\s+", " ", text))
        if kind == "same" and len(pieces) > 2 * context + 1:
            pieces = [*pieces[:context], "… ", *pieces[-context:]]
        line = "".join(pieces)
        following = changes[index + 1].text if index + 1 < len(changes) else ""
        neighbours = (result[-1].text[-1:] if result else "") + line[-1] + following[:1]
        is_joined = not line.endswith(" ") and re.search(f"[{_CJK}]", neighbours)
        result.append(WordChange(kind, line.rstrip() + ("" if is_joined or not following else " ")))
    return result


def marked_changes(changes: list[WordChange]) -> str:
    """One line in the manner of `git diff --word-diff`."""
    return "".join(
        _MARKED[kind] % text.rstrip() + " " * text.endswith(" ") for kind, text in shortened(changes)
    )


def replacements(old: Sequence[str], new: Sequence[str]) -> Iterator[Replacement]:
    """In order, the stretches in which two lists of words differ."""
    old_start, old_stop, new_start, new_stop = _without_common_ends(old, new, 0, len(old), 0, len(new))
    ends = [(old_stop, new_stop)]
    if (old_stop - old_start) * (new_stop - new_start) > _MOST_PAIRS:
        anchors = _anchors(old[old_start:old_stop], new[new_start:new_stop])
        ends[:0] = [(old_start + old_place, new_start + new_place) for old_place, new_place in anchors]
    for old_end, new_end in ends:
        if old[old_start:old_end] != new[new_start:new_end]:
            yield from _replacements_within(old, new, old_start, old_end, new_start, new_end)
        old_start, new_start = old_end, new_end


def _without_common_ends(
    old: Sequence[str], new: Sequence[str], old_start: int, old_end: int, new_start: int, new_end: int
) -> tuple[int, int, int, int]:
    while old_start < old_end and new_start < new_end and old[old_start] == new[new_start]:
        old_start, new_start = old_start + 1, new_start + 1
    while old_start < old_end and new_start < new_end and old[old_end - 1] == new[new_end - 1]:
        old_end, new_end = old_end - 1, new_end - 1
    return old_start, old_end, new_start, new_end


def _replacements_within(old: Sequence[str], new: Sequence[str], *bounds: int) -> Iterator[Replacement]:
    old_start, old_end, new_start, new_end = _without_common_ends(old, new, *bounds)
    if (old_end - old_start) * (new_end - new_start) > _MOST_PAIRS:
        yield Replacement(slice(old_start, old_end), slice(new_start, new_end))
        return
    matcher = SequenceMatcher(None, old[old_start:old_end], new[new_start:new_end])
    for operation, old_from, old_to, new_from, new_to in matcher.get_opcodes():
        if operation != "equal":
            yield Replacement(
                slice(old_start + old_from, old_start + old_to),
                slice(new_start + new_from, new_start + new_to),
            )


def _anchors(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """The places of the three-word phrases that each side has once: the longest series in the same order."""
    old_places, new_places = _unique_phrases(old), _unique_phrases(new)
    pairs = [(place, new_places[phrase]) for phrase, place in old_places.items() if phrase in new_places]
    ends: list[tuple[int, int]] = []  # of the best series of each length
    previous: dict[tuple[int, int], tuple[int, int] | None] = {}
    for pair in pairs:
        length = bisect(ends, pair[1], key=itemgetter(1))
        previous[pair] = ends[length - 1] if length else None
        ends[length : length + 1] = [pair]
    series, last = [], ends[-1] if ends else None
    while last:
        series.append(last)
        last = previous[last]
    return series[::-1]


def _unique_phrases(words: Sequence[str]) -> dict[tuple[str, ...], int]:
    phrases = list(zip(words, words[1:], words[2:], strict=False))
    counts = Counter(phrases)
    return {phrase: place for place, phrase in enumerate(phrases) if counts[phrase] == 1}
