"""The translator's list: how each text stands, and what its original has done since."""

from collections.abc import Iterator
from typing import NamedTuple

from pyoxigraph import Literal

from converter.graph.build import Build
from converter.graph.requirements import translations
from converter.graph.subjects import Subject
from converter.model.vocabulary import DCTERMS, RQ
from converter.requirements.translations.changes import WordChange, word_changes

MISMATCH = '{what} is "{value}" at {path}:{line}, but "{originalValue}" at {originalPath}:{originalLine}'


class TextStatus(NamedTuple):
    id: str  # of the requirement or part
    language: str
    status: str  # empty where history does not tell
    path: str = ""
    line: str = ""
    was: str = ""  # of an outdated text: the original as it was translated
    now: str = ""
    words: str = ""
    mismatches: str = ""  # one a line


def has_translations(build: Build) -> bool:
    """Whether there are several languages, and anything is known of how they stand."""
    tags = "SELECT DISTINCT ?language { ?file rq:language|rq:missingLanguage ?language } LIMIT 2"
    known = "SELECT ?file { { ?file rq:translationStatus ?any } UNION { ?file rq:hasMismatch ?any } } LIMIT 1"
    return len(build.column(tags)) > 1 and bool(build.column(known))


def text_statuses(requirement: Subject) -> Iterator[TextStatus]:
    """In each language, and then those of its parts."""
    for subject in [requirement, *requirement.linked(DCTERMS.hasPart)]:
        for language, status, file in translations(subject):
            if not file:
                yield TextStatus(subject.name, language, status)
                continue
            place = file.value(RQ.path), file.value(RQ.line) or "1"
            missed = map(file.value, (RQ.earlierContent, RQ.laterContent, RQ.changedWords))
            mismatches = "\n".join(mismatches_of(file))
            yield TextStatus._make([subject.name, language, status, *place, *missed, mismatches])


def missed_edits(item: Subject, file: Subject) -> dict[str, list[WordChange]]:
    """What the original has done since this text was written, by the original's language."""
    today = item.texts(RQ.hasContent) | file.texts(RQ.laterContent)
    earlier = file.texts(RQ.earlierContent)
    return {language: word_changes(text, today.get(language, "")) for language, text in earlier.items()}


def mismatched(build: Build, language: str) -> set[str]:
    """The requirements of which a text in this language, or a part's, disagrees with its original."""
    query = f"""SELECT ?item ?whole {{ ?file rq:hasMismatch ?any ; rq:language {Literal(language)} .
        ?item rq:hasSource ?file OPTIONAL {{ ?whole dcterms:hasPart ?item }} }}"""
    return {whole or item for item, whole in build.select(query)}


def mismatches_of(file: Subject) -> list[str]:
    return [_described(each, file.value(RQ.path)) for each in file.linked(RQ.hasMismatch)]


def _described(mismatch: Subject, path: str) -> str:
    (original,) = mismatch.linked(RQ.differsFrom)
    return MISMATCH.format(
        what=mismatch.value(RQ.differsIn),
        value=mismatch.value(RQ.text),
        path=path,
        line=mismatch.value(RQ.line),
        originalValue=original.value(RQ.text),
        originalPath=original.value(RQ.path),
        originalLine=original.value(RQ.line),
    )
