"""What changed in the requirements between two git revisions."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal
from urllib.parse import unquote

from converter.jobs.catalogue import Catalogue, NoRequirements, catalogue, contents_of
from converter.jobs.executor import Workers, batched, map_batches
from converter.jobs.intake import source_key
from converter.jobs.kinds.requirements import load, units
from converter.model.errors import EnvironmentFailure, InputError, UsageError
from converter.model.iris import DEFAULT_BASE_IRI
from converter.model.revisions import Contents
from converter.model.settings.file import AnyPath, load_settings
from converter.model.settings.requirements import RequirementSettings
from converter.model.settings.tables import read_table
from converter.model.text import decode
from converter.model.vocabulary import DCTERMS, OSLC_RM, RQ
from converter.requirements.changes import marked_changes, word_changes
from converter.requirements.conventions import Conventions
from converter.requirements.files import Bundle
from converter.requirements.identifiers import folded, stem
from converter.requirements.text import read_text
from converter.requirements.triples import describe
from converter.sources.git.clone import UnknownRevision, start_clone
from converter.sources.git.trees import Tree, clone_in, fetch, open_tree
from converter.store.directory import DataDirectory, DataPath
from converter.store.snapshot import open_snapshot, published_generation

# Up to this many changed requirements, it pays to parse only the files that name one.
_MOST_SOUGHT = 200


@dataclass(frozen=True)
class Change:
    id: str
    language: str
    change: Literal["added", "removed", "changed"]
    words: str  # the text, with [-removed-] and {+added+} words marked
    documents: list[str]  # that include it, also through others
    requirements: list[str]  # that refer to it


@dataclass(frozen=True)
class _Revision:
    tree: Tree
    found: Catalogue | None

    def files(self) -> dict[tuple[str, str, str], tuple[str, str, str]]:
        """Folded (ID, part, language) → (ID, ID with its part, path)."""
        return {
            (folded(identifier), folded(part), language): (
                identifier,
                f"{identifier}/{part}".rstrip("/"),
                path,
            )
            for identifier, members in (self.found.requirements.items() if self.found else ())
            for path, language, part in members
        }

    def wording(self, name: str, path: str) -> str:
        content = self.tree.read([self.tree.blob(path)])[self.tree.blob(path)]
        if isinstance(content, InputError):
            raise InputError(content.message, path=path)
        text = read_text(content, path, name)
        properties = sorted((key, values) for key, values in text.properties.items() if key != "title")
        return "\n".join(
            [text.content, *(f"{key}: {', '.join(map(str, values))}" for key, values in properties)]
        )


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
    if source or config or not published_generation(directory):
        sources = list(load_settings(source, config, None, **options).requirements)
    else:
        with open_snapshot(directory) as snapshot:
            given = {key: value for key, value in options.items() if value}
            sources = [
                read_table(RequirementSettings, table | given, "diff")
                for table in snapshot.requirement_settings()
            ]
    changes: list[Change] = []
    unknown = []
    for settings in sources:
        try:
            changes += _diff_source(
                replace(settings, ref=old), replace(settings, ref=new), directory, Workers(jobs), warn
            )
        except UnknownRevision as error:
            unknown.append(f"{settings.name or settings.source}: {error}")
    if len(unknown) == len(sources):
        raise UsageError("\n".join(unknown) or "there is no [[requirements]] source to compare")
    return changes


def _diff_source(
    old: RequirementSettings,
    new: RequirementSettings,
    directory: DataDirectory,
    workers: Workers,
    warn: Callable[[str], None],
) -> list[Change]:
    with TemporaryDirectory(prefix="reqs2ttl-") as name:
        cache, built = Path(name), clone_in(directory.cache(source_key(new)))
        start_clone(clone_in(cache), like=built)
        try:
            fetch(new.source, cache, new.timeout)
        except EnvironmentFailure as error:
            if not built.exists():
                raise EnvironmentFailure(f"{new.source}: {error}") from None
            warn(f"comparing what the last build fetched, since the source cannot be reached: {error}")
        with open_tree(old.source, old.ref, cache) as before, open_tree(new.source, new.ref, cache) as after:
            return _compare(_revision(before, old), _revision(after, new), workers)


def _revision(tree: Tree, settings: RequirementSettings) -> _Revision:
    with suppress(NoRequirements):
        return _Revision(tree, catalogue(tree, settings, DEFAULT_BASE_IRI))
    return _Revision(tree, None)


def _compare(old: _Revision, new: _Revision, workers: Workers) -> list[Change]:
    old_files, new_files = old.files(), new.files()
    if not old_files and not new_files:
        raise InputError(
            "neither revision has requirements; `reqs2ttl build` shows which --pattern would fit"
        )
    changed: list[tuple[str, Change]] = []
    for key in sorted(old_files.keys() | new_files.keys()):
        was, now = old_files.get(key), new_files.get(key)
        if was and now and old.tree.blob(was[2]) == new.tree.blob(now[2]):
            continue
        before, after = old.wording(*was[1:]) if was else "", new.wording(*now[1:]) if now else ""
        if not (was and now and before.split() == after.split()):
            owner, name, _ = now or old_files[key]
            words = marked_changes(word_changes(before, after))
            changed.append(
                (
                    owner,
                    Change(
                        name,
                        key[2],
                        "changed" if was and now else "added" if now else "removed",
                        words,
                        [],
                        [],
                    ),
                )
            )
    affected = _affected(new, {owner for owner, _ in changed}, workers)
    for owner, (documents, requirements) in _affected(
        old, {o for o, c in changed if c.change == "removed"}, workers
    ).items():
        affected[owner][0].update(documents)
        affected[owner][1].update(requirements)
    return [
        replace(change, documents=sorted(affected[owner][0]), requirements=sorted(affected[owner][1]))
        for owner, change in changed
    ]


def _affected(
    revision: _Revision, identifiers: set[str], workers: Workers
) -> dict[str, tuple[set[str], set[str]]]:
    """ID → (documents, requirements) that depend on it."""
    affected: dict[str, tuple[set[str], set[str]]] = defaultdict(lambda: (set(), set()))
    if not revision.found or not identifiers:
        return affected
    tree, conventions = revision.tree, revision.found.conventions
    found = replace(revision.found, requirements=dict(_naming(tree, revision.found, identifiers)))
    batches = (
        load(tree, batch)
        for batch in batched((unit.payload for unit in units(tree, found, {}, {})), lambda _: 0)
    )
    users: dict[str, set[tuple[bool, str]]] = defaultdict(set)
    for edges in map_batches(_edges, conventions, batches, workers):
        for target, user in edges:
            users[target].add(user)
    for identifier in identifiers:
        documents, requirements = affected[identifier]
        pending = list(users[conventions.requirement_iri(conventions.shape.spelling(identifier))])
        requirements.update(name for is_document, name in pending if not is_document)
        while pending:
            is_document, name = pending.pop()
            if is_document and name not in documents:
                documents.add(name)
                pending += users[conventions.document_iri(name)]
    return affected


def _naming(
    tree: Tree, found: Catalogue, identifiers: set[str]
) -> Iterator[tuple[str, list[tuple[str, str, str]]]]:
    """The requirements that may refer to one of these."""
    if len(identifiers) > _MOST_SOUGHT:
        yield from found.requirements.items()
        return
    aliases = [alias for alias, meant in found.conventions.shape.exceptions.items() if meant in identifiers]
    names = {folded(stem(name, suffix=False)) for name in (*identifiers, *aliases)}
    owner_of = {
        path: identifier for identifier, members in found.requirements.items() for path, _, _ in members
    }
    for path, content in contents_of(tree, list(owner_of)):
        with suppress(InputError):
            text = folded(unquote(decode(content).text))
            if any(name in text for name in names):
                yield owner_of[path], found.requirements[owner_of[path]]


def _edges(
    conventions: Conventions, payloads: list[tuple[Bundle, Contents]]
) -> list[tuple[str, tuple[bool, str]]]:
    edges = []
    for bundle, contents in payloads:
        # A file that is broken elsewhere in that revision is no reason to withhold the comparison.
        with suppress(InputError):
            edges += [
                (target.value, (bundle.is_document, bundle.identifier))
                for _, predicate, target in describe(conventions, (bundle, contents)).triples
                if predicate in (DCTERMS.references, OSLC_RM.uses, RQ.includes)
            ]
    return edges
