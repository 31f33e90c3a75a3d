"""What changed in the requirements between two git revisions."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, NamedTuple

from converter.graph.build import open_build
from converter.jobs.build.requirements import unit_files
from converter.jobs.build.settings import AnyPath, code_settings, load_settings, source_key
from converter.jobs.diff.code import TaggedLine, code_and_tests, tagged_lines
from converter.jobs.diff.impact import Impact, descendants, impacts
from converter.jobs.workers import Workers
from converter.model.errors import EnvironmentFailure, InputError, UsageError
from converter.model.iris import DEFAULT_BASE_IRI
from converter.model.settings.code import CodeSettings
from converter.model.settings.repository import RepositorySettings
from converter.model.settings.requirements import RequirementSettings
from converter.model.settings.tables import read_table
from converter.requirements.changes import marked_changes, word_changes
from converter.requirements.files import File
from converter.requirements.find import FoundFiles, NoRequirements, find_files
from converter.requirements.identifiers import folded
from converter.requirements.shapes.items import item_in
from converter.sources.git.clone import UnknownRevision, start_clone
from converter.sources.git.trees import Tree, clone_in, fetch, open_tree
from converter.store.directory import DataDirectory, DataPath, current_generation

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


class _File(NamedTuple):
    requirement: str
    name: str  # the requirement's ID, or its part's
    file: File


@dataclass(frozen=True)
class _Revision:
    tree: Tree
    found: FoundFiles | None
    code: list[tuple[Tree, CodeSettings]]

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


def diff(
    old: str,
    new: str,
    source: AnyPath | None = None,
    *,
    data: DataPath = None,
    config: AnyPath | None = None,
    jobs: int | None = None,
    warn: Callable[[str], None] = lambda message: None,
    **options: object,
) -> list[Change]:
    """In the last build's sources, unless `source` or `config` is given. `options` are as for `build`."""
    directory = DataDirectory.at(data)
    if source or config or not current_generation(directory):
        loaded = load_settings(source, config, None, **options)
        sources, code = loaded.requirements, loaded.code
    else:
        with open_build(directory) as build:
            given = {key: value for key, value in options.items() if value}
            sources = [
                read_table(RequirementSettings, table | given, "diff")
                for table in build.requirement_settings()
            ]
            code = [read_table(CodeSettings, table, "diff") for table in build.code_settings()]
    changes: list[Change] = []
    unknown = []
    for settings in sources:
        revisions = replace(settings, ref=old), replace(settings, ref=new)
        try:
            changes += _diff_source(*revisions, code, directory, Workers(jobs), warn, len(sources) == 1)
        except UnknownRevision as error:
            unknown.append(f"{settings.name or settings.source}: {error}")
    if len(unknown) == len(sources):
        raise UsageError("\n".join(unknown) or "there is no [[requirements]] source to compare")
    return changes


def _diff_source(
    old: RequirementSettings,
    new: RequirementSettings,
    code: list[CodeSettings],
    directory: DataDirectory,
    workers: Workers,
    warn: Callable[[str], None],
    is_alone: bool,
) -> list[Change]:
    with ExitStack() as stack:
        cache = stack.enter_context(_fetched(new, directory, warn))
        before, after = (stack.enter_context(open_tree(each, cache)) for each in (old, new))
        if not is_alone and _holds_only_documents(after, new):
            return []
        own = next((each for each in code if each.source == new.source), code_settings(new))
        # The revisions are this repository's. Code in another is taken as it is now.
        elsewhere = [
            (stack.enter_context(open_tree(each, stack.enter_context(_fetched(each, directory, warn)))), each)
            for each in code
            if each.source != new.source
        ]
        then, now = (
            _revision(tree, settings, [(tree, replace(own, name=None)), *elsewhere] if own else elsewhere)
            for tree, settings in ((before, old), (after, new))
        )
        return _compare(then, now, workers)


def _holds_only_documents(tree: Tree, settings: RequirementSettings) -> bool:
    with suppress(NoRequirements):
        return find_files(tree, settings, DEFAULT_BASE_IRI, outlines=()).settings.documents_only
    return False


@contextmanager
def _fetched(
    settings: RepositorySettings, directory: DataDirectory, warn: Callable[[str], None]
) -> Iterator[Path]:
    """A cache of its own, so that the build's stays as it is."""
    with TemporaryDirectory(prefix="reqs2ttl-") as name:
        cache, built = Path(name), clone_in(directory.cache(source_key(settings)))
        start_clone(clone_in(cache), like=built)
        try:
            fetch(settings.source, cache, settings.timeout)
        except EnvironmentFailure as error:
            if not built.exists():
                raise EnvironmentFailure(f"{settings.source}: {error}") from None
            warn(f"comparing what the last build fetched, since the source cannot be reached: {error}")
        yield cache


def _revision(tree: Tree, settings: RequirementSettings, code: list[tuple[Tree, CodeSettings]]) -> _Revision:
    with suppress(NoRequirements):
        return _Revision(tree, find_files(tree, settings, DEFAULT_BASE_IRI), code)
    return _Revision(tree, None, code)


def _compare(old: _Revision, new: _Revision, workers: Workers) -> list[Change]:
    for file in new.found.items.files.values() if new.found else ():
        if file.conflict:
            raise InputError(file.conflict.message, path=file.conflict.path, line=file.conflict.line)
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
    changes = []
    for file, kind, words in changed:
        earlier, later = (each.get(file.requirement, Impact()) for each in (impacts_then, impacts_now))
        documents, requirements = (
            earlier.documents | later.documents,
            earlier.requirements | later.requirements,
        )
        tagged = code_and_tests(touched.get(file.requirement, ()))
        users = sorted(documents), sorted(requirements)
        changes.append(
            Change(
                file.name, file.file.language, kind, words, *users, file.file.path, file.file.line, *tagged
            )
        )
    return changes


def _is_same(old: File, new: File) -> bool:
    if old.excerpt and new.excerpt:
        return old.excerpt.markdown == new.excerpt.markdown
    return old.blob == new.blob
