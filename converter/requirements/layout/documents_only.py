"""A source that has no requirements of its own, only documents that use those of the others."""

from collections.abc import Sequence
from dataclasses import replace

from converter.model.reqif import is_reqif
from converter.model.settings.requirements import RequirementSettings
from converter.requirements.languages.evidence import Reader
from converter.requirements.layout.choose import Choice, WholeFiles
from converter.requirements.layout.documents import read_other_files
from converter.requirements.layout.file_names import is_named_by_id
from converter.requirements.layout.item_files import ItemFiles
from converter.requirements.layout.patterns import PatternLayout, fitting_patterns, is_markdown
from converter.requirements.layout.survey import Survey
from converter.requirements.other_sources import SourceOutline


def holds_only_documents(given: RequirementSettings, choice: Choice, paths: list[str], read: Reader) -> bool:
    """Nothing was found, or only pages that a guess took for requirements and that include from outside."""
    layout, found, _ = choice.whole
    if given.pattern or given.shape or choice.items.files or layout.certain_languages():
        return False
    if not found.members:
        return not any(map(is_reqif, paths))
    if any(is_named_by_id(members[0][0]) for members in found.members.values()):
        return False
    files = read_other_files(paths, read)
    return bool(files.outside_includes) and 10 * len(files.includes) > len(found.members)


def refers_to_any(outlines: Sequence[SourceOutline], paths: list[str], read: Reader) -> bool:
    """Without that, a source in which nothing is found more likely lacks a pattern."""
    if read_other_files(paths, read).outside_includes or any(each.outside_includes for each in outlines):
        return True
    homes = [home.partition("://")[2].lower() for each in outlines for home in each.conventions.address.homes]
    for _, content in read(list(filter(is_markdown, paths))):
        text = content.replace(b"\0", b"").decode(errors="replace")
        if any(each.conventions.shape.mention.search(text) for each in outlines):
            return True
        if any(map(text.lower().__contains__, homes)):
            return True
    return False


def as_documents(choice: Choice, given: RequirementSettings, paths: list[str]) -> Choice:
    default = choice.settings.default_language
    translated = tuple(pattern for pattern, _ in fitting_patterns(paths) if "{lang}" in pattern)
    places = filter(None, map(PatternLayout(translated, default, ()).place, paths))
    found = Survey({}, {}, set(), {language for _, language, _ in places} or {default}, paths)
    whole = WholeFiles(PatternLayout((), default, (), codes=given.language_codes), found, [])
    settings = replace(given, default_language=default, documents_only=True)
    return Choice(settings, whole, ItemFiles(choice.items.splitter))
