"""Whether one text's edit is large enough to answer another's."""

import re
from collections import Counter
from math import ceil
from typing import NamedTuple
from unicodedata import combining, normalize

from converter.requirements.translations.changes import replacements
from converter.requirements.translations.words import UNSPACED, Words

_LEAST_SHARE = 1 / 3
_CHARACTERS_A_WORD = 3  # in a script without spaces
_UNSPACED = re.compile(f"[{UNSPACED}]")


class WordEdit(NamedTuple):
    before: Words
    after: Words

    @property
    def added(self) -> set[str]:
        return set(self.after) - set(self.before)

    @property
    def removed(self) -> set[str]:
        return set(self.before) - set(self.after)


class Demand(NamedTuple):
    """What it takes to answer an edit: so many edited words, and no dropped number without a new one."""

    words: int
    dropped_numbers: set[str]
    new_numbers: set[str]


def answers(own: WordEdit, original: WordEdit, together: bool) -> bool:
    """Both edits are all that changed since the texts were last in step.

    Where one commit edits them `together`, a respelling in one answers a respelling in the other.
    """
    if own.before == own.after:
        return original.before == original.after
    demand, stated = demand_of(original, together), bare_numbers(set(own.after))
    if demand.dropped_numbers & stated and not demand.new_numbers & stated:
        return False
    # HTTP → HTTPS would pass for a respelling, but for the original's having it too.
    return _size(own, original.added) >= demand.words


def demand_of(original: WordEdit, together: bool) -> Demand:
    words = ceil(_LEAST_SHARE * _size(original, set() if together else None))
    dropped, new = bare_numbers(original.removed), bare_numbers(original.added)
    return Demand(words, dropped, new) if dropped and new else Demand(words, set(), set())


def reworded_words(edit: WordEdit) -> int:
    """Respellings do not count."""
    return _size(edit, set())


def is_respelling(edit: WordEdit) -> bool:
    """Or no edit at all."""
    return reworded_words(edit) == 0


def bare_numbers(words: set[str]) -> set[str]:
    """Without separators, which differ between languages."""
    return {word.replace(",", "").replace(".", "") for word in words if word[-1].isdecimal()}


def _size(edit: WordEdit, meant: set[str] | None) -> int:
    """In words. With `meant`, a respelling counts only if it gives one of those."""
    size = 0
    for gone, come in replacements(edit.before, edit.after):
        old, new = edit.before[gone], edit.after[come]
        if meant is not None and len(old) == len(new):
            pairs = zip(old, new, strict=True)
            old = new = tuple(now for was, now in pairs if now in meant or not _is_respelt(was, now))
        elif meant is not None and "".join(old) == "".join(new) and "".join(new).isalpha():
            continue
        size += max(_length(old), _length(new))
    return size


def _length(words: Words) -> int:
    characters = sum(1 for word in words if _UNSPACED.match(word))
    return len(words) - characters + ceil(characters / _CHARACTERS_A_WORD)


def _is_respelt(old: str, new: str) -> bool:
    """A letter or two are off. The first is not: a negation may be as little as `ein` → `kein`."""
    old, new = _without_accents(old), _without_accents(new)
    if not (old.isalpha() and new.isalpha()) or old[0] != new[0]:
        return False
    before, after = Counter(old), Counter(new)
    return ((before - after) + (after - before)).total() <= 2


def _without_accents(word: str) -> str:
    return "".join(character for character in normalize("NFD", word) if not combining(character))
