"""With no pattern: whether a tree's requirements are its files, or stand inside them."""

from dataclasses import replace

from converter.model.settings.requirements import RequirementSettings
from converter.requirements.definitions import is_named_by_id
from converter.requirements.evident_patterns import SCAFFOLDING, evident_patterns
from converter.requirements.item_files import ItemFiles
from converter.requirements.patterns import PatternLayout
from converter.requirements.survey import Survey


def items_outnumber(items: ItemFiles, whole: Survey) -> bool:
    """In language folders a file is a requirement, unless those files hold more items than they are."""
    paths = {path for members in whole.members.values() for path, _, _ in members}
    inside = {
        file.identifier(name) for path, file in items.files.items() if path in paths for name in file.ids
    }
    return len(inside) > len(whole.members)


def with_evident_patterns(
    paths: list[str], settings: RequirementSettings, items: ItemFiles
) -> RequirementSettings | None:
    """Items are better evidence than translated pages, and worse than more files named by IDs."""
    patterns = evident_patterns(paths, settings.default_language)
    places = filter(None, map(PatternLayout(patterns, settings.default_language, ()).place, paths))
    numbered = {identifier for identifier, _, _ in places if is_named_by_id(identifier + ".md")}
    if not patterns or (items.files and len(numbered) <= items.count):
        return None
    return replace(settings, pattern=patterns, exclude=(*settings.exclude, *SCAFFOLDING))
