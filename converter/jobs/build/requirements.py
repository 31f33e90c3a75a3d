"""A [[requirements]] source in a build."""

import pickle
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cache, partial
from hashlib import blake2b
from importlib import import_module
from itertools import chain
from typing import Any

from converter.jobs.build.accepted import accepted_steps, accepted_times, unknown_accepted
from converter.jobs.build.checkpoint import Checkpoint, checkpoint_of, edited_part, touched_items
from converter.jobs.build.context import SourceContext
from converter.jobs.build.items import ItemUnits
from converter.jobs.build.pasts import KeptPasts
from converter.jobs.workers.fingerprint import code_fingerprint
from converter.jobs.workers.head_start import head_start
from converter.model.credentials import redact
from converter.model.errors import InputError
from converter.model.findings import Finding, unreadable
from converter.model.settings.requirements import RequirementSettings
from converter.model.units import DOCUMENTS_FOLDER, FailedUnit, OpenSource, Unit
from converter.requirements.conventions import Conventions
from converter.requirements.files import Accepted, File, UnitFiles, Versions
from converter.requirements.found import FoundFiles
from converter.requirements.identifiers import folded
from converter.requirements.item_history import ItemHistory
from converter.requirements.languages.detection import load_model
from converter.requirements.languages.unknown_codes import unknown_code_findings
from converter.requirements.layout.patterns import is_markdown
from converter.requirements.layout.places import documents_at
from converter.requirements.splitter import Splitter
from converter.sources.git.history import open_history
from converter.sources.git.trees import CommitTree, Tree, fetch, open_tree

# A file's size is not known before it is read. Weighed so, a batch is about 50 ms of work.
_WEIGHT = 4000
_WEIGHT_OF_BYTE = 10  # once it is read, with all its versions


@contextmanager
def open_source(settings: RequirementSettings, context: SourceContext) -> Iterator[OpenSource]:
    with ExitStack() as stack:
        with ExitStack() as meanwhile:

            def load_ahead() -> None:
                meanwhile.enter_context(head_start(_slow_loads(settings, is_first)))

            is_first = not context.cache.exists()
            if is_first:
                load_ahead()
                fetch(settings.source, context.cache, settings.timeout)
            elif not context.is_fetched:
                fetch(settings.source, context.cache, settings.timeout, on_news=load_ahead)
            opened = _list_units(
                stack.enter_context(open_tree(settings, context.cache)), settings, context, stack
            )
        yield opened


def _list_units(
    tree: Tree, settings: RequirementSettings, context: SourceContext, stack: ExitStack
) -> OpenSource:
    last: Checkpoint | None = pickle.loads(context.checkpoint) if context.checkpoint else None
    inventories = last.items.inventories if last else {}
    splitter = Splitter(tree.read, settings.item_shapes, settings.id_regex, inventories, settings.reqif)

    @cache
    def find_all() -> FoundFiles:
        from converter.requirements.find import find_files

        return find_files(tree, settings, context.base_iri, splitter, context.outlines)

    with head_start([] if last else [find_all]):
        walked_by = code_fingerprint("converter.sources.git") + tree.prefix
        walk = open_history(tree, context.cache, walked_by) if tree.commit else None
        history = stack.enter_context(walk) if walk else None
    accepted = accepted_steps(settings, history)
    cache_key = tree.branch, redact(tree.remote or ""), history.cache_key if history else None, repr(accepted)
    last = last if last and last.holds(cache_key, history) else None

    edited = None
    is_unaffected = last and last.is_traceable and last.outlines == context.outlines
    if last and is_unaffected and history and isinstance(tree, CommitTree):
        edited = edited_part(tree, history, last, splitter)
    found = edited or find_all()
    paths = [path for members in found.requirements.values() for path, _, _ in members]
    lineages = history.lineages(paths if edited else None) if history else {}
    past = (
        ItemHistory(splitter, history.all_files, dict(last.items.lineages) if last else {})
        if history
        else None
    )
    items = ItemUnits(found.items, found.settings.leading_language, lineages, past, settings.languages)
    touched = touched_items(found, items, last) if last and not edited else None
    holders = items.holders(touched)
    items.trace(holders)
    documents = None if touched is None else items.documents_with(holders)

    # None stands for all the source's units.
    scope = [("", identifier) for identifier in found.requirements] if edited else None
    if touched is not None:
        scope = [("", identifier) for identifier in touched | holders.keys()]
        scope += [(DOCUMENTS_FOLDER, identifier) for identifier in (*found.documents, *(documents or ()))]
    if last and edited:
        checkpoint = replace(last, commit=str(tree.commit))
    else:
        checkpoint = checkpoint_of(tree, found, items, cache_key, context.outlines)
    is_checkout = tree.commit and not tree.folder.is_relative_to(context.cache)
    conventions = replace(
        found.conventions,
        history=settings.name or context.label,
        accepted_times=accepted_times(accepted, history) if context.outlines else {},
    )
    pasts = (
        KeptPasts(stack.enter_context(history.database), conventions, context.is_full) if history else None
    )
    return OpenSource(
        context=conventions,
        units=chain(
            _unread_documents(found),
            () if edited else unknown_accepted(found, settings),
            units(tree, found, lineages, accepted),
            items.requirements(holders, accepted),
            items.documents(documents),
        ),
        prepare=(partial(_run_stage, "read_texts"), partial(_run_stage, "merge_texts")),
        describe=partial(_run_stage, "describe_merged"),
        load=partial(load, tree, items=items, pasts=pasts),
        size_of=_weight,
        keep=pasts.keep if pasts else None,
        total=len(found.requirements) + len(found.documents) + len(holders) + len(found.items.documents),
        commit=tree.commit,
        has_uncommitted=tree.has_uncommitted([*paths, *found.items.files]),
        note=found.summary + ("; a local clone, not fetched" if is_checkout else ""),
        remarks=[*unknown_code_findings(found.conventions.layout, settings.languages), *found.items.doubts],
        scope=scope,
        checkpoint=pickle.dumps(checkpoint) if checkpoint.is_traceable or checkpoint.items.files else None,
    )


def _slow_loads(settings: RequirementSettings, is_first: bool) -> list[Callable[[], object]]:
    """What the build will need. Loaded while git works, it is there for all the workers."""
    modules = ["markdown_it", "turbohtml.detect", "converter.requirements.convert"]
    modules += ["converter.requirements.find"] if is_first else []
    steps: list[Callable[[], object]] = [partial(import_module, name) for name in modules]
    if is_first and settings.language_check:
        steps += [partial(import_module, "py3langid"), load_model]
    return steps


def units(
    tree: Tree, found: FoundFiles, lineages: dict[str, str], accepted: dict[str, Accepted]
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
            accepted_at = accepted.get(folded(identifier), {}) if accepted else {}
            facts = "\0".join([str(accepted_at), *("\0".join(file[:5]) for file in files)])
            bundle = UnitFiles(identifier, bool(folder), files, accepted_at)
            yield Unit(
                identifier,
                blake2b(facts.encode(), digest_size=16).digest(),
                bundle,
                _WEIGHT * len(files),
                folder,
            )


def unit_files(tree: Tree, found: FoundFiles) -> list[UnitFiles]:
    """Of each requirement and document in one revision, without their past."""
    items = ItemUnits(found.items, found.settings.leading_language)
    whole = [unit.payload for unit in units(tree, found, {}, {})]
    return [*whole, *items.requirement_files(items.holders()), *items.document_files()]


def _unread_documents(found: FoundFiles) -> Iterator[FailedUnit]:
    for error in found.items.unread:
        # If it was a file of many requirements, nothing tells which should keep their triples.
        for key in documents_at(str(error.path)):
            yield FailedUnit(
                key, unreadable(error, key), DOCUMENTS_FOLDER, only_if_known=True, fails_source=True
            )
    for path in found.other_files.unread:
        finding = Finding(
            "unreadable", "error", path, None, "the document is too large, not text, or a Git LFS pointer"
        )
        yield FailedUnit(
            found.conventions.document_place(path)[0], finding, DOCUMENTS_FOLDER, only_if_known=True
        )


def load(
    tree: Tree, bundles: list[UnitFiles], items: ItemUnits | None = None, pasts: KeptPasts | None = None
) -> list[tuple[UnitFiles, Versions]]:
    bundles = list(map(pasts.attach, bundles)) if pasts else bundles
    wanted = [_needed_blobs(bundle) for bundle in bundles]
    contents = tree.read(blob for blobs in wanted for blob in blobs)
    return [
        (bundle, {blob: contents[blob] for blob in blobs} | (items.earlier_excerpts(bundle) if items else {}))
        for bundle, blobs in zip(bundles, wanted, strict=True)
    ]


def _weight(payload: tuple[UnitFiles, Versions]) -> int:
    return _WEIGHT_OF_BYTE * sum([len(each) for each in payload[1].values() if isinstance(each, bytes)])


def _needed_blobs(bundle: UnitFiles) -> list[str]:
    """A requirement's earlier versions tell whether a translation, or a child, has fallen behind."""
    first = -1 if bundle.is_document else 0
    return [
        blob
        for file in bundle.files
        if file.blob and not file.excerpt and not (file.listing and file.listing.markdown)
        for blob in (file.blob, *bundle.blobs_to_read(file)[first:])
    ]


def _run_stage(name: str, conventions: Conventions, payload: tuple[UnitFiles, object]) -> Any:
    # A run with nothing new does not pay for the Markdown parser.
    import converter.requirements.convert as stages

    try:
        return getattr(stages, name)(conventions, payload)
    except (ValueError, ArithmeticError, LookupError, RecursionError) as error:
        # Whatever a library makes of one odd file, the other requirements are still built.
        paths = ", ".join(file.path for file in payload[0].files)
        raise InputError(f"cannot be converted: {error!r:.200}", path=paths) from None
