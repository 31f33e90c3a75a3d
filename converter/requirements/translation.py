"""Which translations are out of date, replayed from the history of one requirement's texts."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from converter.model.revisions import Version
from converter.requirements.files import Accepted
from converter.requirements.proportion import Edit, answers
from converter.requirements.wording import Wording

# (language, blob) → that version, or None if it cannot be read
WordingOf = Callable[[str, str], Wording | None]


class Freshness(Enum):
    CURRENT = "current"
    OUTDATED = "outdated"
    UNKNOWN = "unknown"


class MissedEdits(NamedTuple):
    original: str  # its language
    translated: Wording  # the original as it was translated
    now: Wording


class TranslationStatus(NamedTuple):
    status: Freshness
    is_original: bool = False
    missed: MissedEdits | None = None


@dataclass
class _InStep:
    """A text and an original of it, when they last said the same."""

    own: Wording
    original: list[Wording]  # its last wording, after those from which that needed no translation

    def matches(self, original: Wording) -> bool:
        return any(each is original or each.words == original.words for each in reversed(self.original))


def replay(
    histories: Mapping[str, list[Version]],
    wording_of: WordingOf,
    source_language: str | None,
    accepted: Accepted,
) -> dict[str, TranslationStatus]:
    """Each language's status."""
    steps: dict[int, dict[str, tuple[Version, Wording]]] = defaultdict(dict)
    for language, versions in histories.items():
        for version in versions:
            if wording := wording_of(language, version.blob):
                # A merge may bring several versions.
                earlier = steps[version.step].get(language)
                steps[version.step][language] = (
                    earlier[0] if earlier and not earlier[0].is_minor else version,
                    wording,
                )
    originals, first_step = _originals(steps, source_language)
    texts = _Texts(originals)
    for step in sorted({*steps, *accepted.values()}):
        texts.advance(steps[step])
        for language in texts.now:
            if step in (accepted.get(language), accepted.get("")):
                texts.accept(language)
    # At the edge of a shallow clone, any language may have been first.
    is_certain = first_step > 0 or len(originals) == 1
    return {language: texts.status(language, is_certain) for language in texts.now}


def _originals(
    steps: Mapping[int, Mapping[str, tuple[Version, Wording]]], source_language: str | None
) -> tuple[list[str], int]:
    """The source language, else all that were first to have a text of their own; and the step of that."""
    first_texts: dict[str, int] = {}
    for step in sorted(steps):
        for language, (_, wording) in steps[step].items():
            if wording.is_own_text:
                first_texts.setdefault(language, step)
    if source_language in first_texts:
        return [source_language], first_texts[source_language]
    first = min(first_texts.values(), default=0)
    return [language for language, step in first_texts.items() if step == first], first


class _Texts:
    """The languages of one requirement, as history goes by."""

    def __init__(self, originals: list[str]) -> None:
        self.now: dict[str, Wording] = {}
        self._originals = originals
        self._in_step: dict[str, dict[str, _InStep]] = defaultdict(dict)  # by language and original
        self._unproven: set[str] = set()  # not edited since the edge of a shallow clone

    def advance(self, versions: Mapping[str, tuple[Version, Wording]]) -> None:
        before = self.now
        self.now = before | {language: wording for language, (_, wording) in versions.items()}
        edited = {
            language
            for language in versions
            if language not in before or before[language].words != self.now[language].words
        }
        # An original's edit asks for nothing where it is itself a translation.
        harmless = {
            language
            for language in edited.intersection(before, self._originals)
            if versions[language][0].is_minor or self._missed(language, before)
        }
        self._unproven -= edited
        self._unproven |= {language for language in edited if versions[language][0].is_boundary}
        for language in self.now:
            for original in self._originals:
                if original != language and original in self.now:
                    self._follow(language, original, before, edited, original in harmless)

    def _follow(
        self,
        language: str,
        original: str,
        before: dict[str, Wording],
        edited: Collection[str],
        harmless: bool,
    ) -> None:
        own, theirs = self.now[language], self.now[original]
        last = self._in_step[language].get(original)
        if last is None or self._is_translating(language, original, before, edited):
            last = _InStep(own, [theirs])
        elif last.matches(theirs):
            last.own = own
            last.original = [theirs] if language in edited else [*last.original, theirs]
        elif harmless and last.matches(before[original]):
            last = _InStep(own, [*last.original, theirs])
        elif language in edited and answers(
            Edit(last.own.words, own.words), Edit(last.original[-1].words, theirs.words), original in edited
        ):
            last = _InStep(own, [theirs])
        self._in_step[language][original] = last

    def _is_translating(
        self, language: str, original: str, before: dict[str, Wording], edited: Collection[str]
    ) -> bool:
        """One of the two was a TODO or a copy, and is written from the other."""
        if language in edited and not before[language].is_own_text:
            return True
        return original in edited and not before[original].is_own_text and before[language].is_own_text

    def accept(self, language: str) -> None:
        self._unproven.discard(language)
        for original in self._in_step[language]:
            self._in_step[language][original] = _InStep(self.now[language], [self.now[original]])

    def _missed(self, language: str, texts: dict[str, Wording]) -> MissedEdits | None:
        for original, last in self._in_step[language].items():
            if not last.matches(texts[original]):
                return MissedEdits(original, last.original[-1], texts[original])
        return None

    def status(self, language: str, is_certain: bool) -> TranslationStatus:
        is_original = language in self._originals
        if missed := self._missed(language, self.now):
            if is_certain:
                return TranslationStatus(Freshness.OUTDATED, is_original, missed)
        elif language not in self._unproven or not self._in_step[language]:
            return TranslationStatus(Freshness.CURRENT, is_original)
        return TranslationStatus(Freshness.UNKNOWN, is_original)
