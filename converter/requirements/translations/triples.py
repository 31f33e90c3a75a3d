"""What the graph says of how a file stands to its original."""

from unicodedata import normalize

from pyoxigraph import Literal, NamedNode

from converter.model.vocabulary import RDF, RQ
from converter.requirements.merge import Requirement, Translation
from converter.requirements.translations.changes import marked_changes, word_changes
from converter.requirements.translations.outdated import Freshness

_Facts = list[tuple[NamedNode, NamedNode | Literal]]

_STATUS = {Freshness.CURRENT: RQ.Current, Freshness.OUTDATED: RQ.Outdated, Freshness.UNKNOWN: None}
_WORST_FIRST = (RQ.Untranslated, RQ.Outdated, None, RQ.Current)


def status_subjects(
    source: NamedNode, translation: Translation, requirement: Requirement
) -> dict[NamedNode, _Facts]:
    """Of the file and its mismatches."""
    said: _Facts = []
    subjects = {source: said}
    if status := _status_with_parts(translation, requirement):
        said.append((RQ.translationStatus, status))
    if not translation.is_translated:
        said.append((RQ.contentLanguage, Literal(translation.language)))
    elif missed := translation.status.missed:
        was, now = missed.translated.text_beside(missed.now), missed.now.text_beside(missed.translated)
        said += [
            (RQ.earlierContent, Literal(was, language=missed.original)),
            (RQ.laterContent, Literal(now, language=missed.original)),
            (RQ.changedWords, Literal(marked_changes(word_changes(was, now)), language=missed.original)),
        ]
    if translation.item.is_placeholder:
        said.append((RQ.placeholder, Literal(True)))
    for number, (subject, own, original, path) in enumerate(translation.mismatches, 1):
        node = NamedNode(f"{source.value}/mismatch{number}")
        theirs = NamedNode(f"{node.value}/original")
        said.append((RQ.hasMismatch, node))
        subjects[node] = [
            (RDF.type, RQ.Mismatch),
            (RQ.differsIn, Literal(subject)),
            (RQ.text, Literal(own.text)),
            (RQ.line, Literal(own.line)),
            (RQ.differsFrom, theirs),
        ]
        subjects[theirs] = [
            (RQ.text, Literal(original.text)),
            (RQ.path, Literal(normalize("NFC", path))),
            (RQ.line, Literal(original.line)),
        ]
    return subjects


def _status_with_parts(translation: Translation, requirement: Requirement) -> NamedNode | None:
    """The worst of them."""
    of_parts = (each for part in requirement.parts.values() for each in part.translations)
    texts = [translation, *(each for each in of_parts if each.file.language == translation.file.language)]
    return min(map(_status, texts), key=_WORST_FIRST.index)


def _status(translation: Translation) -> NamedNode | None:
    return _STATUS[translation.status.status] if translation.is_translated else RQ.Untranslated
