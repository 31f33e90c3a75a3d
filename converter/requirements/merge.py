"""The files of one requirement, part or document, read and set side by side by language."""

import re
from functools import cache
from typing import NamedTuple

from converter.model.errors import InputError
from converter.model.languages import named_language, primary
from converter.model.revisions import UNCOMMITTED, Version, versions_of
from converter.requirements.conventions import Conventions
from converter.requirements.detection import real_language
from converter.requirements.files import File
from converter.requirements.identifiers import folded
from converter.requirements.text import Text, read_text
from converter.requirements.translation import Freshness, TranslationStatus, Wording, replay

# Links and markers that were typed so that they did not work: to mend them is no edit.
_NO_WORDING = re.compile(r"\(https?://\S+\)|[\[\]`]|(?<!\S)[*#]++|\*++(?!\S)")


class Translation(NamedTuple):
    file: File
    text: Text
    language: str  # what the text really is in
    versions: list[Version]

    @property
    def is_translated(self) -> bool:
        return self.language == self.file.language


def read_translations(
    identifier: str, files: list[File], contents: dict[str, bytes], conventions: Conventions
) -> list[Translation]:
    """In the order of their languages."""
    translations: list[Translation] = []
    for file in sorted(files, key=lambda file: (file.language, file.path)):
        if translations and translations[-1].file.language == file.language:
            message = f"{translations[-1].file.path} and {file.path} are both {identifier} in {file.language}"
            raise InputError(message + ": rename or remove one", path=file.path)
        text = read_text(contents[file.blob], file.path, identifier)
        language = _language_of(text, file, conventions)
        translations.append(Translation(file, text, language, _versions(file, text, identifier, contents)))
    return translations


def text_per_language(translations: list[Translation]) -> list[Translation]:
    """For each language the one file that speaks for it: a text in its proper place beats a stray one."""
    chosen: dict[str, Translation] = {}
    for translation in translations:
        if translation.text.content and (translation.is_translated or translation.language not in chosen):
            chosen[translation.language] = translation
    return [chosen[language] for language in sorted(chosen)]


def statuses(
    identifier: str,
    translations: list[Translation],
    contents: dict[str, bytes],
    accepted_at: int | None,
    conventions: Conventions,
) -> dict[str, TranslationStatus]:
    by_language = {translation.file.language: translation for translation in translations}
    known: dict[tuple[str, str], Wording | None] = {}

    def wording_of(language: str, blob: str) -> Wording | None:
        if (language, blob) not in known:
            known[language, blob] = _wording(identifier, by_language[language], blob, contents, conventions)
        return known[language, blob]

    histories = {language: each.versions for language, each in by_language.items() if each.file.lineage}
    # A file that git has never seen may be new, or moved, or a link.
    unknown = dict.fromkeys(by_language, TranslationStatus(Freshness.UNKNOWN, {}))
    return unknown | replay(histories, wording_of, conventions.source_language, accepted_at)


def _versions(file: File, text: Text, identifier: str, contents: dict[str, bytes]) -> list[Version]:
    versions = versions_of(file.lineage)
    if versions and versions[-1].blob == file.blob:
        return versions
    # A checkout may differ from its commit in line ends alone.
    committed = versions and _earlier_text(identifier, file, versions[-1].blob, contents)
    if committed and committed.markdown == text.markdown:
        return versions
    return [*versions, Version(UNCOMMITTED, 0, file.blob)]


def _earlier_text(identifier: str, file: File, blob: str, contents: dict[str, bytes]) -> Text | None:
    try:
        return read_text(contents[blob], file.path, identifier) if blob in contents else None
    except InputError:
        return None


def _wording(
    identifier: str, translation: Translation, blob: str, contents: dict[str, bytes], conventions: Conventions
) -> Wording | None:
    file, language = translation.file, translation.language
    text = translation.text if blob == file.blob else _earlier_text(identifier, file, blob, contents)
    if text is None:
        return None
    if blob != file.blob:
        language = _language_of(text, file, conventions)
    plain = _NO_WORDING.sub("", text.content)
    # An ID before the title is a label, which changes with a renumbering or when it becomes a link.
    first, *rest = plain.split() or [""]
    label = first.rstrip(":")
    is_label = conventions.shape.in_series(label) or (
        label[-1:].isdigit() and folded(label) == folded(identifier)
    )
    words = "".join(rest[rest[:1] in ([":"], ["-"], ["–"], ["—"]) :] if is_label else [first, *rest])
    return Wording(words, text.content, language, language == file.language, text.is_placeholder)


def _language_of(text: Text, file: File, conventions: Conventions) -> str:
    for matcher, language in conventions.fixed_languages:
        if matcher.match(file.path):
            return language
    # A `lang` that repeats the folder is often copied along with a text that nobody translated.
    stated = _stated_language(text.first("lang")) if text.properties else None
    if stated and primary(stated) != primary(file.language):
        return stated
    if conventions.language_check:
        return real_language(text.prose, file.language, conventions.known_languages)
    return file.language


_stated_language = cache(named_language)
