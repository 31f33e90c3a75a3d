"""A [[requirements]] source in a build."""

import pickle
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache, partial
from hashlib import blake2b
from importlib import import_module
from itertools import chain

from converter.jobs.build.context import SourceContext
from converter.jobs.workers.fingerprint import code_fingerprint
from converter.jobs.workers.head_start import head_start
from converter.model.credentials import redact
from converter.model.errors import InputError
from converter.model.findings import Finding
from converter.model.revisions import Contents, lineage_blobs
from converter.model.settings.requirements import RequirementSettings
from converter.model.units import DOCUMENTS_FOLDER, Description, FailedUnit, OpenSource, Unit
from converter.requirements.conventions import Conventions
from converter.requirements.detection import load_model
from converter.requirements.files import File, UnitFiles
from converter.requirements.find import FoundFiles, find_files, wanted_paths
from converter.requirements.identifiers import folded, stem
from converter.requirements.patterns import is_markdown
from converter.requirements.survey import survey
from converter.sources.git.history import History, open_history
from converter.sources.git.trees import CommitTree, Tree, fetch, open_tree

# A file's size is not known before it is read. Weighed so, a batch is about 50 ms of work.
_WEIGHT = 4000
# Looking up this many requirements one by one takes about as long as listing them all.
_MOST_LOOKUPS = 30


@dataclass(frozen=True)
class _Checkpoint:
    commit: str
    cache_key: tuple[str | None, ...]
    conventions: Conventions
    consulted: frozenset[str]


@contextmanager
def open_source(settings: RequirementSettings, context: SourceContext) -> Iterator[OpenSource]:
    with ExitStack() as stack:
        with head_start(_slow_loads(settings) if not context.cache.exists() else []):
            fetch(settings.source, context.cache, settings.timeout)
        tree = stack.enter_context(open_tree(settings, context.cache))
        whole = cache(partial(find_files, tree, settings, context.base_iri))
        with head_start([] if context.checkpoint else [whole]):
            walked_by = code_fingerprint("converter.sources.git") + tree.prefix
            walk = open_history(tree, context.cache, walked_by) if tree.commit else None
            history = stack.enter_context(walk) if walk else None
        accepted = _accepted_steps(settings, history)
        cache_key = (
            tree.branch,
            redact(tree.remote or ""),
            history.cache_key if history else None,
            repr(accepted),
        )
        checkpoint = pickle.loads(context.checkpoint) if context.checkpoint else None
        edited = None
        if checkpoint and checkpoint.cache_key == cache_key and history and isinstance(tree, CommitTree):
            edited = _edited_part(tree, history, checkpoint, settings)
        found = edited or whole()
        paths = [path for members in found.requirements.values() for path, _, _ in members]
        lineages = history.lineages(paths if edited else None) if history else {}
        # A folder, a symbolic link or an ID in the content can change a unit without a commit to its files.
        is_traceable = isinstance(tree, CommitTree) and not tree.has_links and settings.id_from == "name"
        checkpoint = _Checkpoint(str(tree.commit), cache_key, found.conventions, found.consulted)
        is_checkout = tree.commit and not tree.folder.is_relative_to(context.cache)
        passed_over = ", ".join(found.conventions.layout.passed_over)
        unknown = () if edited else _unknown_accepted(found, settings)
        yield OpenSource(
            context=found.conventions,
            units=chain(_unread_documents(found), unknown, units(tree, found, lineages, accepted)),
            describe=_describe,
            load=partial(load, tree),
            total=len(found.requirements) + len(found.documents),
            commit=tree.commit,
            note=", ".join(found.conventions.languages)
            + (f"; not taken for a language: {passed_over}" if passed_over else "")
            + ("; a local clone, not fetched" if is_checkout else ""),
            scope=[("", identifier) for identifier in found.requirements] if edited else None,
            checkpoint=pickle.dumps(checkpoint) if is_traceable else None,
        )


def _slow_loads(settings: RequirementSettings) -> list[Callable[[], object]]:
    """What a first build will need. Loaded during the clone, it is there for all the workers."""
    modules = ["converter.requirements.convert", "turbohtml"]
    steps: list[Callable[[], object]] = [partial(import_module, name) for name in modules]
    return [*steps, partial(import_module, "py3langid"), load_model] if settings.language_check else steps


def units(
    tree: Tree, found: FoundFiles, lineages: dict[str, str], accepted: dict[str, int]
) -> Iterator[Unit]:
    for folder, members_of in (("", found.requirements), (DOCUMENTS_FOLDER, found.documents)):
        for identifier, members in members_of.items():
            files = [
                # Of an included file that is not Markdown, only the path goes into the graph.
                File(
                    path,
                    language,
                    part,
                    "" if folder and not is_markdown(path) else tree.blob(path),
                    lineages.get(path, ""),
                )
                for path, language, part in members
            ]
            accepted_at = accepted.get(folded(identifier)) if accepted else None
            facts = "\0".join([str(accepted_at), *map("\0".join, files)])
            bundle = UnitFiles(identifier, bool(folder), files, accepted_at)
            yield Unit(
                identifier,
                blake2b(facts.encode(), digest_size=16).digest(),
                bundle,
                _WEIGHT * len(files),
                folder,
            )


def _unread_documents(found: FoundFiles) -> Iterator[FailedUnit]:
    for path in found.unread:
        finding = Finding(
            "unreadable", "error", path, None, "the document is too large, not text, or a Git LFS pointer"
        )
        yield FailedUnit(
            found.conventions.document_place(path)[0], finding, DOCUMENTS_FOLDER, only_if_known=True
        )


def _unknown_accepted(found: FoundFiles, settings: RequirementSettings) -> Iterator[FailedUnit]:
    """A mistyped ID fails the build, but holds nothing back: its requirement may just have been deleted."""
    known = set(map(folded, found.requirements)) if settings.accepted else set()
    for identifier in settings.accepted:
        if folded(identifier) not in known:
            key = f"accepted.{identifier}"
            message = "there is no such requirement: correct or remove this setting"
            yield FailedUnit(key, Finding("unknown-id", "error", key, None, message))


def load(tree: Tree, bundles: list[UnitFiles]) -> list[tuple[UnitFiles, Contents]]:
    wanted = [_needed_blobs(bundle) for bundle in bundles]
    contents = tree.read(blob for blobs in wanted for blob in blobs)
    return [
        (bundle, {blob: contents[blob] for blob in blobs})
        for bundle, blobs in zip(bundles, wanted, strict=True)
    ]


def _needed_blobs(bundle: UnitFiles) -> list[str]:
    """Earlier versions matter only where one language can fall behind another."""
    first = 0 if len(bundle.files) > 1 and not bundle.is_document else -1
    return [
        blob
        for file in bundle.files
        if file.blob
        for blob in (file.blob, *lineage_blobs(file.lineage)[first:])
    ]


def _describe(conventions: Conventions, payload: tuple[UnitFiles, Contents]) -> Description:
    # A run with nothing new does not pay for the Markdown parser.
    from converter.requirements.convert import describe

    try:
        return describe(conventions, payload)
    except (ValueError, ArithmeticError, LookupError, RecursionError) as error:
        # Whatever a library makes of one odd file, the other requirements are still built.
        paths = ", ".join(file.path for file in payload[0].files)
        raise InputError(f"cannot be converted: {error!r:.200}", path=paths) from None


def _edited_part(
    tree: CommitTree, history: History, checkpoint: _Checkpoint, settings: RequirementSettings
) -> FoundFiles | None:
    """The requirements edited since the last run, provided that nothing else can have changed."""
    conventions, layout = checkpoint.conventions, checkpoint.conventions.layout
    edited = history.edited_since(checkpoint.commit)
    if edited is None or len(edited) > _MOST_LOOKUPS:
        return None
    edited = {
        path for path in wanted_paths(list(edited), settings) if is_markdown(path) or layout.place(path)
    }
    places = [layout.place(path) for path in edited if not layout.subfolders(path)]
    names = {stem(place[0], suffix=False) for place in places if place}
    nearby = sorted({path for name in names for path in history.paths_containing(name)})
    if len(nearby) > 1000 or any(path.count("/") > 1 and layout.subfolders(path) for path in nearby):
        return None
    paths = wanted_paths(tree.paths(nearby), settings) if nearby else []
    found = survey(paths, layout, conventions.default_language, settings.languages)
    requirements = {
        identifier: members
        for identifier, members in found.members.items()
        if any(path in edited for path, _, _ in members)
    }
    covered = {path for members in requirements.values() for path, _, _ in members}
    if not edited <= covered or edited & checkpoint.consulted:
        return None
    return FoundFiles(conventions, requirements, checkpoint.consulted)


def _accepted_steps(settings: RequirementSettings, history: History | None) -> dict[str, int]:
    steps = {name: history.step_of(name) if history else None for name in set(settings.accepted.values())}
    accepted = {}
    for identifier, name in settings.accepted.items():
        if (step := steps[name]) is None:
            raise InputError(f"accepted.{identifier}: {name} is no commit on the branch that is built")
        accepted[folded(identifier)] = step
    return accepted
