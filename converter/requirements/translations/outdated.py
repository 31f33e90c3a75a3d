"""Which translations are out of date, replayed from the history of one requirement's texts."""

from collections import defaultdict
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, replace
from enum import Enum
from typing import NamedTuple

from converter.model.revisions import Version
from converter.requirements.files import Accepted
from converter.requirements.translations.proportion import WordEdit, answers
from converter.requirements.translations.wording import Wording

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


class _Arrival(NamedTuple):
    """What one step along first parents brings in one language."""

    wording: Wording
    is_minor: bool


@dataclass
class _InStep:
    """A text and an original of it, when they last said the same."""

    own: Wording
    original: list[Wording]  # its last wording, after those from which only minor edits led there
    before_clearing: "_InStep | None" = None  # what a revert of the text's last catching up brings back
    owed: Wording | None = None  # while it lags: the original before the minor edits that came last

    def matches(self, original: Wording) -> bool:
        return any(each is original or each.words == original.words for each in reversed(self.original))

    def is_answered(self, own: Wording, original: Wording, together: bool) -> bool:
        """A row's text and cells count apart: a column is often changed in all languages at once."""
        translated = self.original[-1]
        texts = (
            WordEdit(self.own.text_words, own.text_words),
            WordEdit(translated.text_words, original.text_words),
        )
        cells = (
            WordEdit(self.own.cell_words, own.cell_words),
            WordEdit(translated.cell_words, original.cell_words),
        )
        cells_agree = own.cell_words == original.cell_words
        return answers(*texts, together) and (cells_agree or answers(*cells, together))


class Replay:
    """The languages of one requirement, as history goes by. It can be stored, and go on later."""

    def __init__(self, source_language: str | None) -> None:
        self._source_language = source_language
        self._first_texts: dict[str, int] = {}  # the step at which a language first had a text of its own
        self._originals: list[str] = []
        self._in_step: dict[str, dict[str, _InStep]] = defaultdict(dict)  # by language and original
        self._unproven: set[str] = set()  # not edited since the edge of a shallow clone
        self._step = -1
        self._before: dict[str, Wording] = {}
        self._edited: set[str] = set()
        self._now: dict[str, Wording] = {}

    def follow(
        self,
        histories: Mapping[str, list[Version]],
        wording_of: WordingOf,
        is_translated: Callable[[str, Wording], bool],
        accepted: Accepted,
    ) -> dict[str, TranslationStatus]:
        """Each language's status. Of several originals that a text lags behind, the first is named."""
        steps: dict[int, dict[str, _Arrival]] = defaultdict(dict)
        for language, versions in histories.items():
            for step, _, blob, is_minor in versions:
                if step <= self._step or not (wording := wording_of(language, blob)):
                    continue
                earlier = steps[step].get(language)  # a merge may bring several versions
                steps[step][language] = _Arrival(wording, is_minor and (not earlier or earlier.is_minor))
                is_first = language not in self._first_texts and not wording.item.is_placeholder
                if is_first and is_translated(language, wording):
                    self._first_texts[language] = step
        self._originals = self._found_originals()
        for step in sorted({*steps, *(step for step in accepted.values() if step > self._step)}):
            self._advance(step, steps[step])
            for language in self._now if accepted else ():
                if step in (accepted.get(language), accepted.get("")):
                    self._accept(language)
        return {language: self._status(language) for language in self._now}

    def has_lasting_originals(self, languages: Container[str]) -> bool:
        """No later version of these languages can make another one the original."""
        if self._source_language in languages:
            return self._source_language in self._first_texts
        return bool(self._originals)

    def _found_originals(self) -> list[str]:
        if self._source_language in self._first_texts:
            return [self._source_language]
        first = min(self._first_texts.values(), default=0)
        return [language for language, step in self._first_texts.items() if step == first]

    def _advance(self, step: int, arrivals: Mapping[str, _Arrival]) -> None:
        self._step, before = step, self._now
        self._before, self._now = before, before | {tag: each.wording for tag, each in arrivals.items()}
        self._edited = {
            tag for tag in arrivals if tag not in before or before[tag].words != self._now[tag].words
        }
        self._unproven = self._unproven - self._edited if step else self._edited
        # An edit asks for no translation where it says so, or is itself one.
        harmless = {
            tag
            for tag in self._edited.intersection(before, self._originals)
            if arrivals[tag].is_minor or self._missed(tag, before)
        }
        for original in filter(self._now.__contains__, self._originals):
            for language in self._now if original in self._edited else self._edited:
                if language != original:
                    self._in_step[language][original] = self._paired(language, original, original in harmless)

    def _paired(self, language: str, original: str, is_harmless: bool) -> _InStep:
        own, theirs = self._now[language], self._now[original]
        last, is_edited = self._in_step[language].get(original), language in self._edited
        if last is None or self._is_translating(language, original):
            return _InStep(own, [theirs])
        is_together, earlier = original in self._edited, last.before_clearing
        if last.matches(theirs) or (is_harmless and last.matches(self._before[original])):
            if earlier and is_edited and not is_together and own.words == earlier.own.words:
                return earlier
            originals = [theirs] if is_edited and not is_harmless else [*last.original, theirs]
            return _InStep(own, originals, earlier)
        if is_together:
            last = replace(last, owed=(last.owed or self._before[original]) if is_harmless else None)
        if is_edited and last.is_answered(own, last.owed or theirs, is_together):
            return _InStep(own, [theirs], _InStep(self._before[language], last.original))
        return last

    def _is_translating(self, language: str, original: str) -> bool:
        """One of the two was a TODO or a copy, and is written from the other."""
        if self._had_text(language):
            return original in self._edited and not self._had_text(original)
        return language in self._edited

    def _had_text(self, language: str) -> bool:
        has_begun = self._first_texts.get(language, self._step) < self._step
        return has_begun and not self._before[language].item.is_placeholder

    def _accept(self, language: str) -> None:
        self._unproven.discard(language)
        for original in self._in_step[language]:
            self._in_step[language][original] = _InStep(self._now[language], [self._now[original]])

    def _missed(self, language: str, texts: dict[str, Wording]) -> MissedEdits | None:
        for original, last in self._in_step[language].items():
            if not last.matches(texts[original]):
                return MissedEdits(original, last.original[-1], texts[original])
        return None

    def _status(self, language: str) -> TranslationStatus:
        is_original = language in self._originals
        if missed := self._missed(language, self._now):
            # At the edge of a shallow clone, any language may have been first.
            if len(self._originals) == 1 or self._first_texts[missed.original] > 0:
                return TranslationStatus(Freshness.OUTDATED, is_original, missed)
        elif language not in self._unproven or not self._in_step[language]:
            return TranslationStatus(Freshness.CURRENT, is_original)
        return TranslationStatus(Freshness.UNKNOWN, is_original)
