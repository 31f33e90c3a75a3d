"""What a build keeps of a [[requirements]] source, so that the next lists only what can have changed."""

from dataclasses import dataclass, replace

from converter.jobs.build.items import ItemCheckpoint, ItemUnits
from converter.model.settings.requirements import RequirementSettings
from converter.requirements.conventions import Conventions
from converter.requirements.found import FoundFiles, wanted_paths
from converter.requirements.identifiers import stem
from converter.requirements.layout.item_files import ItemFiles
from converter.requirements.layout.patterns import is_markdown
from converter.requirements.layout.survey import survey
from converter.requirements.other_sources import SourceOutline
from converter.requirements.splitter import Splitter
from converter.sources.git.history import History
from converter.sources.git.trees import CommitTree, Tree

# Looking up this many requirements one by one takes about as long as listing them all.
_MOST_LOOKUPS = 30

CacheKey = tuple[str | None, ...]


@dataclass(frozen=True)
class Checkpoint:
    commit: str
    cache_key: CacheKey
    is_traceable: bool  # no unit changes without a commit to its files
    conventions: Conventions
    settings: RequirementSettings
    consulted: frozenset[str]
    summary: str
    items: ItemCheckpoint
    documents: frozenset[str] | None  # those of include tags; None where a requirement is a whole file
    outlines: list[SourceOutline] | None

    def holds(self, cache_key: CacheKey, history: History | None) -> bool:
        """After a force-push, what was learnt from the history no longer does."""
        return self.cache_key == cache_key and (history is None or history.has(self.commit))


def checkpoint_of(
    tree: Tree, found: FoundFiles, items: ItemUnits, cache_key: CacheKey, outlines: list[SourceOutline] | None
) -> Checkpoint:
    # A folder, a symbolic link or an ID in the content can change a unit without a commit to its files.
    is_traceable = isinstance(tree, CommitTree) and not tree.has_links and found.settings.id_from != "content"
    return Checkpoint(
        str(tree.commit),
        cache_key,
        is_traceable,
        replace(found.conventions),  # without what it has cached
        replace(found.settings, source="", address=None),  # either may hold a password
        found.consulted,
        found.summary,
        items.checkpoint(),
        None if found.requirements else frozenset(found.documents),
        outlines,
    )


def touched_items(found: FoundFiles, items: ItemUnits, last: Checkpoint) -> set[str] | None:
    """The IDs in the edited files of many requirements, provided that no other unit can have come or gone."""
    if found.requirements or (found.conventions, frozenset(found.documents)) != (
        last.conventions,
        last.documents,
    ):
        return None
    return items.touched_since(last.items)


def edited_part(
    tree: CommitTree, history: History, checkpoint: Checkpoint, splitter: Splitter
) -> FoundFiles | None:
    """The requirements edited since the last run, provided that nothing else can have changed."""
    conventions, layout, settings = checkpoint.conventions, checkpoint.conventions.layout, checkpoint.settings
    edited = history.edited_since(checkpoint.commit)
    if edited is None or len(edited) > _MOST_LOOKUPS:
        return None
    if edited and (checkpoint.items.files or any(path.endswith((".yml", ".yaml")) for path in edited)):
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
    return FoundFiles(
        conventions, settings, requirements, ItemFiles(splitter), checkpoint.consulted, checkpoint.summary
    )
