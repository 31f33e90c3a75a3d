"""Which of a tree's files are one requirement each, and which hold many."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from converter.model.errors import InputError
from converter.model.revisions import Files
from converter.model.settings.requirements import RequirementSettings
from converter.requirements.conventions import Layout
from converter.requirements.item_search import find_item_files
from converter.requirements.layout.definitions import Inventory, plainly_defines_many
from converter.requirements.layout.evident_patterns import evident_patterns
from converter.requirements.layout.file_names import doorstop_items, is_named_by_id, path_rank
from converter.requirements.layout.item_files import ItemFiles
from converter.requirements.layout.patterns import PatternLayout, glob_matcher
from converter.requirements.layout.survey import Member, Survey, survey
from converter.requirements.splitter import Splitter

_SAMPLES = 100
_FEWEST_IN_SPECIFICATION = 10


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
    chooser = _Chooser(tree, paths, settings, splitter, find_whole)
    return chooser.by_patterns() if settings.pattern else chooser.by_guess()


@dataclass(frozen=True)
class _Chooser:
    tree: Files
    paths: list[str]
    settings: RequirementSettings
    splitter: Splitter
    find_whole: FindWhole

    def by_patterns(self) -> Choice:
        """A file that fits both kinds of pattern is read for its items, unless it is named by its ID."""
        as_files = self._as_files(self.settings)
        owned = _paths_of(as_files.whole.found.members)
        named = set(filter(is_named_by_id, owned)) if self.settings.item_patterns else owned
        items = self._items([path for path in self.paths if path not in named])
        left_out = owned & items.files.keys()
        return (self._as_files(self.settings, left_out) if left_out else as_files)._replace(items=items)

    def by_guess(self) -> Choice:
        try:
            as_files = self._as_files(self.settings)
        except InputError:
            # What is wrong with the language folders does not matter if the IDs stand inside the files.
            if not (items := self._items(self.paths)).files:
                raise
            return self._as_items(items)
        members = as_files.whole.found.members
        if not members:
            return self._without_language_folders(as_files)
        if self.settings.shape == ("file",):
            return as_files
        # Thousands of files that are one requirement each are not all read to see that.
        samples = [own[0][0] for own in members.values() if not is_named_by_id(own[0][0])]
        samples = samples[:: len(samples) // _SAMPLES + 1]
        if not self.settings.shape and not any(map(_may_hold_many, self._stock(samples).values())):
            return having_consulted(as_files, samples)
        return self._weighed(as_files, self._items(self.paths, _named(members)))

    def _without_language_folders(self, nothing: Choice) -> Choice:
        settings = self.settings
        allows_files = "file" in (settings.shape or ["file"])
        evident = evident_patterns(self.tree, self.paths, settings.default_language) if allows_files else None
        as_files = nothing
        if evident:
            as_files = self._as_files(
                replace(settings, pattern=evident.patterns, exclude=(*settings.exclude, *evident.exclude))
            )
        members = as_files.whole.found.members
        items = self._items(self.paths, _named(members))
        named, elsewhere = _named(members), items.count_in(items.files.keys() - _paths_of(members))
        # A specification elsewhere is better evidence than pages that merely fit a pattern.
        marked, paths = doorstop_items(self.paths), [members[name][0][0] for name in named]
        if elsewhere > len(named) and not any(path_rank(path) > 1 or path in marked for path in paths):
            return self._as_items(items)
        if not members:
            return nothing._replace(items=items)
        return self._weighed(as_files, items, elsewhere > 0 or _is_manual_with_specification(members, items))

    def _weighed(self, as_files: Choice, items: ItemFiles, wants_items: bool = False) -> Choice:
        """Each file is one requirement, unless some hold more items than there are files without any."""
        members = as_files.whole.found.members
        others = {name: own for name, own in members.items() if not is_named_by_id(own[0][0])}
        split = {name for name, own in others.items() if any(path in items.files for path, _, _ in own)}
        count = items.count_in(_paths_of(others))
        # Where each file counts its steps or criteria afresh, there are fewer IDs than files.
        is_many = count > len(others) - len(split) and count >= len(split)
        if not items.files or not (is_many or wants_items or self.settings.item_shapes):
            owned = _paths_of(others)
            unread = [problem for problem in items.unread if problem.path in owned]
            return having_consulted(
                as_files, [path for path in self.paths if not is_named_by_id(path)]
            )._replace(items=ItemFiles(self.splitter, unread=unread))
        stock = self._stock(own[0][0] for own in others.values())
        dropped = {
            name: own
            for name, own in others.items()
            if name in split or not _is_one_requirement(own[0][0], stock[own[0][0]])
        }
        if len(dropped) == len(members) or "file" not in (self.settings.shape or ["file"]):
            return self._as_items(items)
        return self._as_files(as_files.settings, _paths_of(dropped))._replace(items=items)

    def _as_files(self, settings: RequirementSettings, left_out: Collection[str] = ()) -> Choice:
        paths = self.paths
        if left_out or settings.exclude != self.settings.exclude:
            is_excluded = glob_matcher(settings.exclude).match
            paths = [path for path in paths if path not in left_out and not is_excluded(path)]
        return Choice(
            settings, self.find_whole(paths, settings), ItemFiles(self.splitter), frozenset(left_out)
        )

    def _as_items(self, items: ItemFiles) -> Choice:
        layout = PatternLayout((), self.settings.default_language, ())
        nothing = survey(self.paths, layout, self.settings.default_language, ())
        return Choice(self.settings, WholeFiles(layout, nothing, []), items)

    def _items(self, paths: list[str], defined: Collection[str] = ()) -> ItemFiles:
        if self.settings.shape == ("file",):
            return ItemFiles(self.splitter)
        return find_item_files(paths, self.tree.blob, self.settings, self.splitter, defined)

    def _stock(self, paths: Iterable[str]) -> dict[str, Inventory | InputError]:
        return self.splitter.take_stock({path: self.tree.blob(path) for path in paths})


def _paths_of(members: dict[str, list[Member]]) -> set[str]:
    return {path for own in members.values() for path, _, _ in own}


def _named(members: dict[str, list[Member]]) -> set[str]:
    return {name for name, own in members.items() if is_named_by_id(own[0][0])}


def _is_manual_with_specification(members: dict[str, list[Member]], items: ItemFiles) -> bool:
    """Few of the pages say by their path that they are requirements, and those hold many."""
    announced = [own for own in members.values() if path_rank(own[0][0]) > 1 or is_named_by_id(own[0][0])]
    count = items.count_in({path for own in announced for path, _, _ in own})
    return 2 * len(announced) < len(members) and count >= _FEWEST_IN_SPECIFICATION


def having_consulted(choice: Choice, paths: list[str]) -> Choice:
    return choice._replace(whole=choice.whole._replace(consulted=choice.whole.consulted + paths))


def _may_hold_many(found: Inventory | InputError) -> bool:
    return isinstance(found, InputError) or bool(found.conflict) or plainly_defines_many(found)


def _is_one_requirement(path: str, found: Inventory | InputError) -> bool:
    """Beside files of many, one that is not named by an ID is more often a preface or an appendix."""
    return isinstance(found, Inventory) and found.reads_as_one and path_rank(path) > 1
