"""The third stage: an ID's items in all languages → one requirement."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from converter.model.errors import InputError
from converter.model.findings import Finding
from converter.model.languages import named_language, primary
from converter.model.revisions import UNCOMMITTED, Version, versions_of
from converter.requirements.conventions import Conventions
from converter.requirements.detection import real_language
from converter.requirements.files import File, UnitFiles
from converter.requirements.identifiers import folded
from converter.requirements.item import Item
from converter.requirements.translation import Freshness, TranslationStatus, Wording, replay

# Links and markers that were typed so that they did not work: to mend them is no edit.
_NO_WORDING = re.compile(r"\(https?://\S+\)|[\[\]`]|(?<!\S)[*#]++|\*++(?!\S)")


# (file, one of its blobs, ID) → the item. Raises InputError where that version does not give it.
Split = Callable[[File, str, str], Item]


class Translation(NamedTuple):
    file: File
    item: Item
    language: str  # what the text really is in
    versions: list[Version]
    status: TranslationStatus | None = None  # a document has none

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


def merge(unit: UnitFiles, split: Split, conventions: Conventions) -> Requirement:
    by_part: dict[str, list[File]] = {}
    for file in unit.files:
        by_part.setdefault(folded(file.part), []).append(file)
    parts, findings = {}, []
    for part, files in sorted(by_part.items()):
        identifier = f"{unit.identifier}/{files[0].part}" if part else unit.identifier
        translations = _translations(identifier, files, split, conventions)
        if not unit.is_document:
            translations = _with_statuses(translations, split, unit.accepted_at, conventions)
        parts[part] = Requirement(identifier, unit.is_document, translations)
        for each in translations:
            findings += each.item.findings
            if len(translations) > 1 and each.status and each.status.status is Freshness.UNKNOWN:
                findings += _missing_history(each, conventions)
    own = parts.pop("").translations if "" in parts else []
    present = {each.file.language for each in own}
    missing = () if unit.is_document else tuple(tag for tag in conventions.languages if tag not in present)
    return Requirement(unit.identifier, unit.is_document, own, parts, missing, findings)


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
    translations: list[Translation], split: Split, accepted_at: int | None, conventions: Conventions
) -> list[Translation]:
    by_language = {translation.file.language: translation for translation in translations}
    known: dict[tuple[str, str], Wording | None] = {}

    def wording_of(language: str, blob: str) -> Wording | None:
        if (language, blob) not in known:
            known[language, blob] = _wording(by_language[language], blob, split, conventions)
        return known[language, blob]

    histories = {language: each.versions for language, each in by_language.items() if each.file.lineage}
    statuses = replay(histories, wording_of, conventions.source_language, accepted_at)
    # A file that git has never seen may be new, or moved, or a link.
    unknown = TranslationStatus(Freshness.UNKNOWN, {})
    return [each._replace(status=statuses.get(each.file.language, unknown)) for each in translations]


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


def _wording(translation: Translation, blob: str, split: Split, conventions: Conventions) -> Wording | None:
    file, language, identifier = translation.file, translation.language, translation.item.id
    item = translation.item if blob == file.blob else _earlier_item(file, blob, identifier, split)
    if item is None:
        return None
    if blob != file.blob:
        language = _language_of(item, file, conventions)
    plain = _NO_WORDING.sub("", item.content)
    # An ID before the title is a label, which changes with a renumbering or when it becomes a link.
    first, *rest = plain.split() or [""]
    label = first.rstrip(":")
    is_label = conventions.shape.in_series(label) or (
        label[-1:].isdigit() and folded(label) == folded(identifier)
    )
    words = "".join(rest[rest[:1] in ([":"], ["-"], ["–"], ["—"]) :] if is_label else [first, *rest])
    return Wording(words, item.content, language, language == file.language, item.is_placeholder)


def _language_of(item: Item, file: File, conventions: Conventions) -> str:
    for matcher, language in conventions.fixed_languages:
        if matcher.match(file.path):
            return language
    if file.excerpt and file.excerpt.language:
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
