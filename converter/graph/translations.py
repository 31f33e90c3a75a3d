"""How a requirement stands in each language."""

from typing import NamedTuple

from converter.graph.subjects import Subject, language_order
from converter.model.vocabulary import RQ

STATUS_LABELS = {
    "current": "Current",
    "outdated": "May be out of date",
    "untranslated": "Untranslated",
    "missing": "Missing",
}


class LanguageState(NamedTuple):
    language: str
    status: str  # empty where history does not tell
    file: Subject | None

    @property
    def label(self) -> str:
        return STATUS_LABELS.get(self.status, "")


def translations(subject: Subject) -> list[LanguageState]:
    found = [
        LanguageState(
            file.value(RQ.language), file.value(RQ.translationStatus).partition("#")[2].lower(), file
        )
        for file in subject.sources()
    ]
    missing = sorted(subject.values(RQ.missingLanguage), key=language_order)
    return found + [LanguageState(language, "missing", None) for language in missing]
