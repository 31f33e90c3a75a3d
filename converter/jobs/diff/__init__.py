"""What changed in the requirements between two git revisions."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from converter.graph.build import open_build
from converter.jobs.build.settings import AnyPath, code_settings, load_settings, source_key
from converter.jobs.diff.compare import Change, compare, read_revision
from converter.jobs.workers import Workers
from converter.model.errors import EnvironmentFailure, UsageError
from converter.model.iris import DEFAULT_BASE_IRI
from converter.model.settings.code import CodeSettings
from converter.model.settings.repository import RepositorySettings
from converter.model.settings.requirements import RequirementSettings
from converter.model.settings.tables import read_table
from converter.requirements.find import NoRequirements, find_files
from converter.sources.git.ancestry import merge_base
from converter.sources.git.clone import UnknownRevision, start_clone
from converter.sources.git.trees import Tree, clone_in, fetch, is_plain_folder, open_tree
from converter.store.directory import DataDirectory, DataPath, current_generation


class _Range(NamedTuple):
    old: str
    new: str
    from_merge_base: bool = False


def diff(
    old: str,
    new: str | None = None,
    source: AnyPath | None = None,
    *,
    data: DataPath = None,
    config: AnyPath | None = None,
    jobs: int | None = None,
    warn: Callable[[str], None] = lambda message: None,
    **options: object,
) -> list[Change]:
    """In the last build's sources, unless `source` or `config` is given. `options` are as for `build`.

    `old` alone may be `OLD...NEW`, which compares NEW with the merge base of the two.
    """
    revisions = _revisions(old, new)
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
        try:
            changes += _diff_source(
                settings, revisions, code, directory, Workers(jobs), warn, len(sources) == 1
            )
        except UnknownRevision as error:
            unknown.append(f"{settings.name or settings.source}: {error}")
    if len(unknown) == len(sources):
        raise UsageError("\n".join(unknown) or "there is no [[requirements]] source to compare")
    return changes


def _revisions(old: str, new: str | None) -> _Range:
    """As `git diff` reads them."""
    first, dots, second = old.partition("..." if "..." in old else "..")
    if bool(dots) == (new is not None) or ".." in (new or second):
        raise UsageError("name two revisions, as OLD NEW, or as OLD...NEW to compare from their merge base")
    return _Range(old, new) if new is not None else _Range(first or "HEAD", second or "HEAD", dots == "...")


def _diff_source(
    settings: RequirementSettings,
    revisions: _Range,
    code: list[CodeSettings],
    directory: DataDirectory,
    workers: Workers,
    warn: Callable[[str], None],
    is_alone: bool,
) -> list[Change]:
    old, new = replace(settings, ref=revisions.old), replace(settings, ref=revisions.new)
    with ExitStack() as stack:
        cache = stack.enter_context(_fetched(new, directory, warn))
        if revisions.from_merge_base:
            repository = Path(new.source) if is_plain_folder(new.source) else clone_in(cache)
            base, tip = (merge_base(repository, name, revisions.new) for name in revisions[:2])
            old, new = replace(old, ref=base), replace(new, ref=tip)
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
            read_revision(
                tree, each, [(tree, replace(own, name=None)), *elsewhere] if own else elsewhere, cache
            )
            for tree, each in ((before, old), (after, new))
        )
        return compare(then, now, workers)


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
