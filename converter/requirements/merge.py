"""The third stage: an ID's items in all languages → one requirement."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import NamedTuple

from converter.model.errors import InputError
from converter.model.findings import Finding
from converter.model.languages import named_language, primary
from converter.model.revisions import UNCOMMITTED, Version, versions_of
from converter.requirements.conventions import Conventions
from converter.requirements.files import Accepted, File, UnitFiles
from converter.requirements.identifiers import folded
from converter.requirements.item import Item
from converter.requirements.languages.detection import real_language
from converter.requirements.translations.mismatch import Mismatch, mismatches
from converter.requirements.translations.outdated import Freshness, Replay, TranslationStatus
from converter.requirements.translations.past import Past, Wordings
from converter.requirements.translations.rewording import (
    ChildHistory,
    Rewording,
    child_history,
    has_parents,
    last_rewording,
)
from converter.requirements.translations.wording import Wording

_UNKNOWN = TranslationStatus(Freshness.UNKNOWN)

# (file, one of its blobs, ID) → the item. Raises InputError where that version does not give it.
Split = Callable[[File, str, str], Item]
# By a part's folded name, or "" for the requirement's own texts
Pasts = dict[str, Past]


class Translation(NamedTuple):
    file: File
    item: Item
    language: str  # what the text really is in
    versions: list[Version]
    status: TranslationStatus = _UNKNOWN  # as a document's always is
    mismatches: Sequence[Mismatch] = ()
    rewording: Rewording | None = None  # only of the text that speaks for the requirement
    as_child: ChildHistory | None = None  # only of one text that names its parents

    @property
    def is_translated(self) -> bool:
        return self.language == self.file.language


@dataclass(frozen=True)
class Requirement:
    """Or a document, or a part of a requirement."""

    identifier: str
    is_document: bool
    translations: list[Translation]  # in the order of their languages
    parts: dict[str, "Requirement"] = field(default_factory=dict)  # by folded name
    missing_languages: tuple[str, ...] = ()
    findings: Sequence[Finding] = ()
    pasts: Pasts | None = None  # for the next build


def translations_by_part(
    unit: UnitFiles, split: Split, conventions: Conventions
) -> dict[str, list[Translation]]:
    """By a part's folded name, in their order, and still without statuses."""
    by_part: dict[str, list[File]] = {}
    for file in unit.files:
        by_part.setdefault(folded(file.part), []).append(file)
    return {
        part: _translations(
            f"{unit.identifier}/{files[0].part}" if part else unit.identifier, files, split, conventions
        )
        for part, files in sorted(by_part.items())
    }


def merge(
    unit: UnitFiles,
    by_part: dict[str, list[Translation]],
    split: Split,
    conventions: Conventions,
    earlier: Pasts | None,
) -> Requirement:
    parts, findings = {}, []
    pasts: Pasts = {}
    for part, translations in by_part.items():
        identifier = translations[0].item.id
        if not unit.is_document:
            past = earlier[part] if earlier else Past()
            translations, later = _with_statuses(translations, split, unit, past, conventions)
            pasts |= {part: later} if later else {}
            translations = _with_mismatches(translations, conventions)
        parts[part] = Requirement(identifier, unit.is_document, translations)
        for each in translations:
            findings += each.item.findings
            if len(translations) > 1 and not unit.is_document and each.status.status is Freshness.UNKNOWN:
                findings += _missing_history(each, conventions)
    own = parts.pop("").translations if "" in parts else []
    present = {each.file.language for each in own}
    missing = () if unit.is_document else tuple(tag for tag in conventions.languages if tag not in present)
    kept = pasts if len(pasts) == len(by_part) else None
    return Requirement(unit.identifier, unit.is_document, own, parts, missing, findings, kept)


def _translations(
    identifier: str, files: list[File], split: Split, conventions: Conventions
) -> list[Translation]:
    translations: list[Translation] = []
    for file in sorted(files, key=lambda file: (file.language, file.path)):
        if translations and translations[-1].file.language == file.language:
            message = f"{translations[-1].file.path} and {file.path} are both {identifier} in {file.language}"
            raise InputError(message + ": rename or remove one", path=file.path)
        item = split(file, file.blob, identifier)
        language = _language_of(item, file, conventions)
        translations.append(Translation(file, item, language, _versions(file, item, split)))
    return translations


def text_per_language(translations: list[Translation]) -> list[Translation]:
    """For each language the one file that speaks for it: a text in its proper place beats a stray one."""
    chosen: dict[str, Translation] = {}
    for translation in translations:
        if translation.item.content and (translation.is_translated or translation.language not in chosen):
            chosen[translation.language] = translation
    return [chosen[language] for language in sorted(chosen)]


def _with_statuses(
    translations: list[Translation], split: Split, unit: UnitFiles, past: Past, conventions: Conventions
) -> tuple[list[Translation], Past | None]:
    """And their past, if the unit keeps one."""
    by_language = {translation.file.language: translation for translation in translations}

    def read(language: str, blob: str) -> Wording | None:
        file, item = by_language[language].file, by_language[language].item
        version = item if blob == file.blob else _earlier_item(file, blob, item.id, split)
        return Wording(version, conventions.shape) if version else None

    def is_translated(language: str, wording: Wording) -> bool:
        now, item = by_language[language], wording.item
        if item is now.item or (item.prose, item.first("lang")) == (now.item.prose, now.item.first("lang")):
            return now.is_translated
        return _language_of(item, now.file, conventions) == language

    is_alone = len(translations) == 1  # then it cannot fall behind
    tags = sorted(by_language, key=lambda tag: tag != conventions.default_language)
    # A file that git has never seen may be new, or moved, or a link.
    histories = {tag: by_language[tag].versions for tag in tags if by_language[tag].file.lineage}
    followed = {tag: versions[-1:] for tag, versions in histories.items()} if is_alone else histories
    wordings, replay = Wordings(read, past), past.replay or Replay(conventions.source_language)
    statuses = replay.follow(followed, wordings.of, is_translated, unit.accepted)
    translations = [each._replace(status=statuses.get(each.file.language, _UNKNOWN)) for each in translations]
    translations = _with_rewordings(translations, wordings, unit.accepted, conventions)
    return translations, wordings.past(histories, None if is_alone else replay) if unit.past else None


def _with_rewordings(
    translations: list[Translation], wordings: Wordings, accepted: Accepted, conventions: Conventions
) -> list[Translation]:
    """Between a parent and a child only the originals count: to translate changes nothing."""
    if not any(len(each.versions) > 1 or has_parents(each.item) for each in translations):
        return translations
    leading = conventions.default_language
    known = sorted(
        (each for each in translations if each.file.lineage and not each.file.part),
        key=lambda each: (not each.status.is_original, bool(each.status.missed), each.language != leading),
    )
    marked = {each.file.language: each for each in translations}
    if known and len(known[0].versions) > 1:
        tag = known[0].file.language
        rewording = last_rewording(
            known[0].versions, partial(wordings.digest, tag), partial(wordings.of, tag)
        )
        marked[tag] = marked[tag]._replace(rewording=rewording)
    if child := next((each for each in known if has_parents(each.item)), None):
        tag = child.file.language
        reviewed = None
        if step := accepted.get(""):
            then = next((each for each in child.versions[::-1] if each.step <= step), child.versions[0])
            reviewed = then._replace(step=step, time=conventions.accepted_times.get(step, then.time))
        history = child_history(child.versions, partial(wordings.of, tag), reviewed)
        marked[tag] = marked[tag]._replace(as_child=history)
    return list(marked.values())


def _versions(file: File, item: Item, split: Split) -> list[Version]:
    versions = versions_of(file.lineage)
    if versions and versions[-1].blob == file.blob:
        return versions
    # A checkout may differ from its commit in line ends alone.
    committed = versions and _earlier_item(file, versions[-1].blob, item.id, split)
    if committed and committed.markdown == item.markdown:
        return versions
    return [*versions, Version(UNCOMMITTED, 0, file.blob)]


def _earlier_item(file: File, blob: str, identifier: str, split: Split) -> Item | None:
    try:
        return split(file, blob, identifier)
    except InputError:
        return None


def _with_mismatches(translations: list[Translation], conventions: Conventions) -> list[Translation]:
    """Each text is held against its original. Where history names several or none, the leading one counts."""
    leading = (conventions.source_language, conventions.default_language)
    texts = [each for each in translations if each.is_translated and not each.item.is_placeholder]
    if len(texts) < 2:
        return translations
    original = min(
        texts,
        key=lambda each: (
            each.language != leading[0],
            not each.status.is_original,
            each.language != leading[1],
        ),
    )
    found = {
        each.file.language: mismatches(each.item, original.item, original.file.path)
        for each in texts
        if each is not original
    }
    return [
        each._replace(mismatches=own) if (own := found.get(each.file.language)) else each
        for each in translations
    ]


def _language_of(item: Item, file: File, conventions: Conventions) -> str:
    for matcher, language in conventions.fixed_languages:
        if matcher.match(file.path):
            return language
    # What is left of a file without its items is too little to tell.
    if file.listing or (file.excerpt and file.excerpt.language):
        return file.language
    # A `lang` that repeats the folder is often copied along with a text that nobody translated.
    stated = _stated_language(item.first("lang")) if item.attributes else None
    if stated and primary(stated) != primary(file.language):
        return stated
    if conventions.language_check:
        return real_language(item.prose, file.language, conventions.known_languages)
    return file.language


_stated_language = cache(named_language)


def _missing_history(translation: Translation, conventions: Conventions) -> list[Finding]:
    """Worded alike for all files, so that it is shown once."""
    causes = {
        folder: "a submodule's history is not read"
        for folder in conventions.submodules
        if translation.file.path.startswith(folder)
    }
    if translation.versions[0].is_boundary:
        causes["."] = "the clone is shallow (`git fetch --unshallow` mends that)"
    source = f" (source {conventions.source_name})" if conventions.source_name else ""
    return [
        Finding(
            "no-history", "warning", folder, None, f"outdated translations cannot be found: {cause}{source}"
        )
        for folder, cause in causes.items()
    ]
