"""Two revisions of one source, text by text."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from converter.jobs.build.requirements import unit_files
from converter.jobs.diff.code import TaggedLine, code_and_tests, tagged_lines
from converter.jobs.diff.impact import Impact, descendants, impacts
from converter.jobs.diff.outdated import Outdated, outdated_translations
from converter.jobs.workers import Workers
from converter.model.errors import InputError
from converter.model.iris import DEFAULT_BASE_IRI
from converter.model.settings.code import CodeSettings
from converter.model.settings.requirements import RequirementSettings
from converter.requirements.files import File
from converter.requirements.find import NoRequirements, find_files
from converter.requirements.found import FoundFiles
from converter.requirements.identifiers import folded
from converter.requirements.shapes.items import item_in
from converter.requirements.translations.changes import marked_changes, word_changes
from converter.sources.git.trees import Tree

Kind = Literal["added", "removed", "changed"]


@dataclass(frozen=True)
class Change:
    id: str
    language: str
    change: Kind
    words: str  # the text, with [-removed-] and {+added+} words marked
    documents: list[str]  # that include it, also through others
    requirements: list[str]  # that refer to it
    path: str  # in the new revision; of a removed text, in the old
    line: int
    code: list[str]  # path:line of each tag on it or on a requirement below it
    tests: list[str]
    outdated: list[str]  # the languages whose translation this makes outdated


class _File(NamedTuple):
    requirement: str
    name: str  # the requirement's ID, or its part's
    file: File


@dataclass(frozen=True)
class Revision:
    tree: Tree
    found: FoundFiles | None
    code: list[tuple[Tree, CodeSettings]]
    cache: Path

    def files(self) -> dict[tuple[str, str], _File]:
        files = (
            _File(unit.identifier, f"{unit.identifier}/{file.part}" if file.part else unit.identifier, file)
            for unit in (unit_files(self.tree, self.found) if self.found else ())
            for file in unit.files
            if not unit.is_document
        )
        return {(folded(each.name), each.file.language): each for each in files}

    def wording(self, place: _File | None) -> str:
        if place is None:
            return ""
        file = place.file
        text = item_in(file, file.excerpt or self.tree.content(file.path), place.name)
        keys = sorted(text.attributes.keys() - {"title"})
        return "\n".join(
            [text.content, *(f"{key}: {', '.join(map(str, text.attributes[key]))}" for key in keys)]
        )

    def impacts(self, identifiers: set[str], workers: Workers) -> dict[str, Impact]:
        return impacts(self.tree, self.found, identifiers, workers) if self.found and identifiers else {}

    def outdated(self, identifiers: set[str], workers: Workers) -> Outdated:
        if not (self.found and identifiers):
            return {}
        return outdated_translations(self.tree, self.found, identifiers, self.cache, workers)

    def touched(self, known: dict[str, Impact], workers: Workers) -> dict[str, set[TaggedLine]]:
        if not (self.found and known):
            return {}
        present = {each.requirement for each in self.files().values()}
        lines = tagged_lines(self.code, present)
        known = {name: impact for name, impact in known.items() if lines and name in present}
        families = descendants(self.tree, self.found, known, workers)
        return {
            top: {line for name in family for line in lines.get(name, ())} for top, family in families.items()
        }


def read_revision(
    tree: Tree, settings: RequirementSettings, code: list[tuple[Tree, CodeSettings]], cache: Path
) -> Revision:
    with suppress(NoRequirements):
        return Revision(tree, find_files(tree, settings, DEFAULT_BASE_IRI), code, cache)
    return Revision(tree, None, code, cache)


def compare(old: Revision, new: Revision, workers: Workers) -> list[Change]:
    for holder in new.found.items.files.values() if new.found else ():
        if holder.conflict:
            raise InputError(holder.conflict.message, path=holder.conflict.path, line=holder.conflict.line)
    old_files, new_files = old.files(), new.files()
    if not old_files and not new_files:
        raise InputError(
            "neither revision has requirements; `reqs2ttl build` shows which --pattern would fit"
        )
    changed: list[tuple[_File, Kind, str]] = []
    for key in sorted(old_files.keys() | new_files.keys()):
        was, now = old_files.get(key), new_files.get(key)
        if was and now and _is_same(was.file, now.file):
            continue
        before, after = "", new.wording(now)
        with suppress(InputError):  # to mend a broken file is a change like any other
            before = old.wording(was)
        kind: Kind = "changed" if was and now else "added" if now else "removed"
        if kind != "changed" or before.split() != after.split():
            changed.append((now or old_files[key], kind, marked_changes(word_changes(before, after))))
    # What depended on a removed requirement may have gone with it.
    impacts_then = old.impacts({file.requirement for file, kind, _ in changed if kind == "removed"}, workers)
    impacts_now = new.impacts({file.requirement for file, _, _ in changed}, workers)
    touched = old.touched(impacts_then, workers) | new.touched(impacts_now, workers)
    outdated = _made_outdated(old, new, [file for file, _, _ in changed], new_files.values(), workers)
    changes = []
    for file, kind, words in changed:
        earlier, later = (each.get(file.requirement, Impact()) for each in (impacts_then, impacts_now))
        documents, requirements = (
            earlier.documents | later.documents,
            earlier.requirements | later.requirements,
        )
        tagged = code_and_tests(touched.get(file.requirement, ()))
        users = sorted(documents), sorted(requirements)
        language, place = file.file.language, (file.file.path, file.file.line)
        behind = outdated.get((folded(file.name), language), [])
        changes.append(Change(file.name, language, kind, words, *users, *place, *tagged, behind))
    return changes


def _made_outdated(
    old: Revision, new: Revision, changed: list[_File], present: Iterable[_File], workers: Workers
) -> dict[tuple[str, str], list[str]]:
    """By the folded ID and the language of the changed text that causes it."""
    counts = Counter(file.requirement for file in present)
    translated = {file.requirement for file in changed if counts[file.requirement] > 1}
    # The old one first: the new one's history mostly goes on from it.
    before, after = old.outdated(translated, workers), new.outdated(translated, workers)
    texts = {(folded(file.name), file.file.language) for file in changed}
    caused = defaultdict(list)
    for name, language in sorted(after.keys() - before.keys()):
        # An original that is edited and then reverted is no change; the translation that followed it is.
        cause = after[name, language] if (name, after[name, language]) in texts else language
        caused[name, cause].append(language)
    return caused


def _is_same(old: File, new: File) -> bool:
    if old.excerpt and new.excerpt:
        return old.excerpt.markdown == new.excerpt.markdown
    return old.blob == new.blob
