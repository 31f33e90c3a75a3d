"""Which translations may be out of date, replayed from the history of one requirement's files."""

from collections import defaultdict
from collections.abc import Callable
from enum import Enum
from typing import NamedTuple

from converter.model.revisions import Version


class Freshness(Enum):
    CURRENT = "current"
    OUTDATED = "outdated"
    UNKNOWN = "unknown"


class Wording(NamedTuple):
    """One version of a file, as far as a translator cares."""

    words: str  # without spacing, markup or link targets
    content: str
    language: str
    is_translated: bool
    is_placeholder: bool


class TranslationStatus(NamedTuple):
    status: Freshness
    missed: dict[str, Wording]  # other languages, as they were before the edits that this one lacks


def replay(
    histories: dict[str, list[Version]],
    wording_of: Callable[[str, str], Wording | None],
    source_language: str | None,
    accepted_at: int | None,
) -> dict[str, TranslationStatus]:
    """Each language's status. `wording_of(language, blob)` is None for a version that cannot be read."""
    steps: dict[int, dict[str, Version]] = defaultdict(dict)
    for language, versions in histories.items():
        for version in versions:
            steps[version.step][language] = version
    if accepted_at is not None:
        steps.setdefault(accepted_at, {})
    blobs: dict[str, str] = {}
    statuses: dict[str, TranslationStatus] = {}
    for step, versions_now in sorted(steps.items()):
        edited: dict[str, Wording] = {}
        created = [language for language in versions_now if language not in blobs]
        for language, version in versions_now.items():
            if language in blobs and len(histories) > 1:
                before, after = wording_of(language, blobs[language]), wording_of(language, version.blob)
                if after is None:
                    continue
                if before and before.words != after.words:
                    edited[language] = before
            blobs[language] = version.blob
        for language in statuses.keys() - edited.keys() if edited else ():
            is_placeholder = bool((now := wording_of(language, blobs[language])) and now.is_placeholder)
            if language != source_language:
                statuses[language] = _after_edits(language, is_placeholder, edited, statuses, source_language)
        for language in [*edited, *created]:
            is_known = (
                language in edited or language == source_language or not versions_now[language].is_boundary
            )
            statuses[language] = TranslationStatus(Freshness.CURRENT if is_known else Freshness.UNKNOWN, {})
        if step == accepted_at:
            statuses = {language: TranslationStatus(Freshness.CURRENT, {}) for language in statuses}
    return statuses


def _after_edits(
    language: str,
    is_placeholder: bool,
    edited: dict[str, Wording],
    statuses: dict[str, TranslationStatus],
    source_language: str | None,
) -> TranslationStatus:
    """How a file stands once others have been edited without it."""
    status, missed = statuses[language]
    for other, before in sorted(edited.items()):
        if source_language not in (None, other):
            continue
        # Filling in a TODO is translating, unless there was nothing to translate.
        lagged = not before.is_translated or (before.is_placeholder and not is_placeholder)
        other_status = Freshness.CURRENT if source_language else statuses[other].status
        if lagged or other_status is Freshness.OUTDATED:
            continue
        if other_status is Freshness.CURRENT:
            status, missed = Freshness.OUTDATED, {other: before} | missed
        elif status is Freshness.CURRENT:
            status = Freshness.UNKNOWN
    return TranslationStatus(status, missed)
