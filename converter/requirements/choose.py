"""Which of a tree's files are one requirement each, and which hold many."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from converter.model.errors import InputError
from converter.model.revisions import Files
from converter.model.settings.requirements import RequirementSettings
from converter.requirements.conventions import Layout
from converter.requirements.definitions import Inventory, plainly_defines_many
from converter.requirements.evident_patterns import evident_patterns
from converter.requirements.file_names import is_named_by_id
from converter.requirements.item_files import ItemFiles, find_item_files
from converter.requirements.patterns import PatternLayout, glob_matcher
from converter.requirements.splitter import Splitter
from converter.requirements.survey import Survey, survey

_SAMPLES = 100


class WholeFiles(NamedTuple):
    layout: Layout
    found: Survey
    consulted: list[str]  # the files whose content had a say


class Choice(NamedTuple):
    settings: RequirementSettings  # with the patterns that were evident
    whole: WholeFiles
    items: ItemFiles
    left_out: frozenset[str] = frozenset()  # files that the layout would take for one requirement each


FindWhole = Callable[[list[str], RequirementSettings], WholeFiles]


def choose(
    tree: Files, paths: list[str], settings: RequirementSettings, splitter: Splitter, find_whole: FindWhole
) -> Choice:
    find_items = partial(find_item_files, blob_of=tree.blob, settings=settings, splitter=splitter)
    if settings.pattern:
        return _by_patterns(paths, settings, find_items, find_whole)
    try:
        whole = find_whole(paths, settings)
    except InputError:
        # What is wrong with the language folders does not matter if the IDs stand inside the files.
        if not (items := find_items(paths)).files:
            raise
        return Choice(settings, _no_whole_files(paths, settings), items)
    as_files = Choice(settings, whole, ItemFiles(splitter))
    if whole.found.members and not settings.item_shapes:
        samples = _samples(whole.found)
        as_files = as_files._replace(whole=whole._replace(consulted=whole.consulted + samples))
        if settings.shape or not _any_defines_many(tree, samples, splitter):
            return as_files
    named = {name for name, members in whole.found.members.items() if is_named_by_id(members[0][0])}
    items = ItemFiles(splitter) if settings.shape == ("file",) else find_items(paths, defined=named)
    if not whole.found.members:
        return _without_language_folders(tree, paths, as_files, items, find_whole)

    # In language folders a file is a requirement, unless those files hold more items than they are.
    unnamed = whole.found.members.keys() - named
    left_out = frozenset(path for name in unnamed for path, _, _ in whole.found.members[name])
    if not items.files or not (settings.item_shapes or items.count_in(left_out) > len(unnamed)):
        return as_files._replace(whole=whole._replace(consulted=paths))
    if not named or (settings.shape and "file" not in settings.shape):
        return Choice(settings, _no_whole_files(paths, settings), items)
    return Choice(settings, find_whole(_without(paths, left_out), settings), items, left_out)


def _by_patterns(
    paths: list[str],
    settings: RequirementSettings,
    find_items: Callable[..., ItemFiles],
    find_whole: FindWhole,
) -> Choice:
    """A file that fits both kinds of pattern is read for its items, unless it is named by its ID."""
    whole = find_whole(paths, settings)
    owned = {path for members in whole.found.members.values() for path, _, _ in members}
    named = set(filter(is_named_by_id, owned)) if settings.item_patterns else owned
    items = find_items(_without(paths, named))
    if left_out := frozenset(owned & items.files.keys()):
        whole = find_whole(_without(paths, left_out), settings)
    return Choice(settings, whole, items, left_out)


def _without_language_folders(
    tree: Files, paths: list[str], nothing: Choice, items: ItemFiles, find_whole: FindWhole
) -> Choice:
    """Items are better evidence than an evident pattern, unless more files than items are named by IDs."""
    settings = nothing.settings
    evident = None if settings.item_shapes else evident_patterns(tree, paths, settings.default_language)
    if evident:
        fixed = replace(settings, pattern=evident.patterns, exclude=(*settings.exclude, *evident.exclude))
        is_excluded = glob_matcher(evident.exclude).match
        whole = find_whole([path for path in paths if not is_excluded(path)], fixed)
        named = {name for name, members in whole.found.members.items() if is_named_by_id(members[0][0])}
        if whole.found.members and (not items.files or len(named) >= items.count):
            return Choice(fixed, whole._replace(consulted=paths), nothing.items)
    return Choice(settings, _no_whole_files(paths, settings), items) if items.files else nothing


def _no_whole_files(paths: list[str], settings: RequirementSettings) -> WholeFiles:
    layout = PatternLayout((), settings.default_language, ())
    return WholeFiles(layout, survey(paths, layout, settings.default_language, ()), [])


def _without(paths: list[str], unwanted: Iterable[str]) -> list[str]:
    unwanted = set(unwanted)
    return [path for path in paths if path not in unwanted]


def _samples(found: Survey) -> list[str]:
    """Thousands of files that are one requirement each are not all read to see that."""
    files = [members[0][0] for members in found.members.values() if not is_named_by_id(members[0][0])]
    return files[:: len(files) // _SAMPLES + 1]


def _any_defines_many(tree: Files, paths: list[str], splitter: Splitter) -> bool:
    stock = splitter.take_stock({path: tree.blob(path) for path in paths})
    return any(isinstance(each, Inventory) and plainly_defines_many(each) for each in stock.values())
