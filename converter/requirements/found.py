"""What `find.py` has found. An update that lists only some files needs none of the search."""

import re
from dataclasses import dataclass, field, replace

from converter.model.credentials import redact
from converter.model.settings.requirements import RequirementSettings
from converter.requirements.conventions import Conventions
from converter.requirements.layout.documents import OtherFiles
from converter.requirements.layout.item_files import ItemFiles
from converter.requirements.layout.patterns import glob_matcher
from converter.requirements.layout.survey import Member
from converter.requirements.other_sources import SourceOutline

# What editors, macOS and site generators leave lying around.
LITTER = re.compile(r"(?:^|/)(?:\.[_#]|node_modules/|_book/)")


@dataclass(frozen=True)
class FoundFiles:
    conventions: Conventions
    settings: RequirementSettings  # with the patterns that were evident
    requirements: dict[str, list[Member]]  # those that are whole files
    items: ItemFiles
    consulted: frozenset[str]  # the requirement files whose content went into the conventions
    summary: str = ""  # what was read
    documents: dict[str, list[Member]] = field(default_factory=dict)
    other_files: OtherFiles = field(default_factory=lambda: OtherFiles([]))

    def outline(self) -> SourceOutline:
        identifiers = frozenset(self.requirements).union(self.items.identifiers.get("", ()))
        includes = tuple(self.other_files.outside_includes)
        return SourceOutline(redact(self.settings.source), replace(self.conventions), identifiers, includes)


def wanted_paths(paths: list[str], settings: RequirementSettings) -> list[str]:
    if settings.exclude:
        excluded = glob_matcher(settings.exclude).match
        paths = [path for path in paths if not excluded(path)]
    return [path for path in paths if not (("_" in path or "#" in path) and LITTER.search(path))]
