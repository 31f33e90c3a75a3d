"""Which files define requirements, and which only mention them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from converter.model.findings import Finding
from converter.requirements.identifiers import folded, stem
from converter.requirements.patterns import is_markdown
from converter.requirements.places import FilePlace, feature_folder
from converter.requirements.shapes.excerpt import Excerpt
from converter.requirements.shapes.labels import series_of
from converter.requirements.shapes.outline import Outline
from converter.requirements.shapes.split import SHAPES
from converter.requirements.shapes.wording import is_binding

_FEWEST_IDS = 3
_OTHER_FOLDERS = re.compile(
    r"(?i)(?:^|/)(?:\.(?!kiro/)[^/]*|_?(?:archived?s?|templates?|tests?|testdata|fixtures?|examples?|samples?|changes|plans?"
    r"|planning|tasks|reviews?|reports?|checklists|vendor|third[-_]party|adrs?|decisions|old|backup|deprecated))/"
)
_OTHER_FILES = re.compile(
    r"(?i)(?<![a-z])(?:change_?log|changes|history|release[-_ ]?notes|templates?|plans?|tasks?|todo|roadmap"
    r"|research|test[-_ ]?(?:cases?|reports?|results?))(?![a-z])"
)
_ABOUT_REQUIREMENTS = re.compile(r"(?i)(?<![a-z])(?:traceability|rtm|matrix|checklist|template)(?![a-z])")
_NAMES_REQUIREMENTS = re.compile(
    r"(?i)requirement|anforderung|lastenheft|pflichtenheft|exigence|requisit|requerimiento|требован|要件|需求|요구"
    r"|(?<![a-z])(?:reqs?|srs|prd|frd|brd|nfrs?)(?![a-z])"
)
_NAMES_SPECIFICATION = re.compile(
    r"(?i)(?<![a-z])(?:specs?|spe[cz]ifi[ck]ations?|user[-_ ]?stories)(?![a-z])"
)
_NAMED_BY_ID = re.compile(r"(?!0x|[vV]\d)(?:[^\W\d_]+[-_.]?){1,3}\d{2,}(?!\d)")


class Inventory(NamedTuple):
    """What one file holds, as far as choosing between files needs it."""

    ids: tuple[str, ...]  # in the file's order
    shapes: frozenset[str]
    forms: frozenset[str]
    is_binding: bool
    is_headed: bool  # as requirements
    size: int  # of an item's text, on average
    conflict: Finding | None = None  # of a merge
    languages: frozenset[str] = frozenset({""})  # that its items name; "" where one names none
    notes: tuple[str, ...] = ()  # for the summary

    @property
    def has_tool_syntax(self) -> bool:
        return any(SHAPES[name].is_tool for name in self.shapes)


def inventory(page: Outline, excerpts: list[Excerpt]) -> Inventory:
    headed = {
        line
        for heading in page.headings
        if _NAMES_REQUIREMENTS.search(heading.text) and not _ABOUT_REQUIREMENTS.search(heading.text)
        for line in range(heading.below + 1, page.section_end(heading.index, heading.rank) + 1)
    }
    return Inventory(
        tuple(excerpt.id for excerpt in excerpts),
        frozenset(excerpt.shape for excerpt in excerpts),
        frozenset(excerpt.form for excerpt in excerpts),
        is_binding(excerpts),
        2 * sum(excerpt.line in headed for excerpt in excerpts) > len(excerpts),
        sum(len(excerpt.body) for excerpt in excerpts) // (len(excerpts) or 1),
    )


def candidates(paths: list[str]) -> list[str]:
    """The files worth looking into when no pattern names any."""
    features = {folder for path in paths if (folder := feature_folder(path))}
    doorstop = {path.removesuffix(".doorstop.yml") for path in paths if path.endswith(".doorstop.yml")}

    def is_candidate(path: str) -> bool:
        if not is_markdown(path):
            return path.endswith((".yml", ".yaml")) and _is_within(path, doorstop) and is_current(path, 1)
        if folder := feature_folder(path):
            # The feature's own name may be "tasks" or "templates".
            return is_current(
                re.split("(?i)(?<![^/])(?:specs|features)/", folder)[0] + "x"
            ) and not re.search("(?i)/(?:checklists|_?archived?)/", folder)
        name = stem(path)
        is_other = _ABOUT_REQUIREMENTS.search(name) or (
            _OTHER_FILES.search(name) and not _NAMES_REQUIREMENTS.search(name)
        )
        return (
            is_current(path) and not is_other and not _is_within(path, features) and not is_named_by_id(path)
        )

    return list(filter(is_candidate, paths))


def is_named_by_id(path: str) -> bool:
    """Such a file is one requirement, whatever it lists."""
    return bool(_NAMED_BY_ID.match(stem(path))) and not re.match(r"(?i)chap|kap|part|teil|sec", stem(path))


def plainly_defines_many(path: str, found: Inventory) -> bool:
    is_sure = found.has_tool_syntax or found.is_binding or found.is_headed
    return len(set(found.ids)) >= _FEWEST_IDS and is_sure and not is_named_by_id(path)


def defining_files(
    inventories: Mapping[str, Inventory], places: Mapping[str, FilePlace], is_guess: bool
) -> tuple[list[str], list[str]]:
    """(The files that define their IDs, those that repeat what others define.)

    Where a pattern has chosen the files, they need no further sign of holding requirements.
    """
    paths = sorted(path for path in places if inventories[path].ids)
    if is_guess:
        paths = _with_signs(paths, inventories, places)

    def likelihood(path: str) -> tuple[bool, int, bool]:
        return inventories[path].has_tool_syntax, _path_rank(path), inventories[path].is_binding

    defined_in: dict[tuple[str | None, str | None, str], str] = {}
    defining, repeating = [], []
    for path in sorted(
        paths, key=lambda p: (places[p].scope != "", *likelihood(p), inventories[p].size), reverse=True
    ):
        found, (_, scope, language, _) = inventories[path], places[path]
        ids = set(map(folded, found.ids))
        # Outside all scopes, a file may repeat the IDs of any, unless it is a specification of its own.
        is_own = scope or (found.is_binding and _path_rank(path) > 1)
        keys = [(scope if is_own else None, language, name) for name in ids]
        rivals = [defined_in[key] for key in keys if key in defined_in]
        is_peer = bool(rivals) and (
            (likelihood(rivals[0]), inventories[rivals[0]].forms) == (likelihood(path), found.forms)
            and places[rivals[0]].scope == scope
            and (not is_guess or rivals[0].rpartition("/")[0] == path.rpartition("/")[0])
        )
        # Between files that are alike in every way, the IDs are duplicates, and the user must choose.
        if 2 * len(rivals) >= len(ids) and not is_peer:
            repeating.append(path)
            continue
        defining.append(path)
        defined_in.update({(each, language, name): path for name in ids for each in (scope, None)})
    return sorted(defining), sorted(repeating)


def _with_signs(
    paths: list[str], inventories: Mapping[str, Inventory], places: Mapping[str, FilePlace]
) -> list[str]:
    def has_signs(path: str) -> bool:
        found = inventories[path]
        if found.has_tool_syntax:
            # Reports quote "Requirement 3" as a heading too.
            return _path_rank(path) > 0 or found.shapes.isdisjoint(("kiro", "openspec"))
        is_many = len(set(found.ids)) >= _FEWEST_IDS or bool(feature_folder(path))
        return is_many and (found.is_binding or found.is_headed or _path_rank(path) > 0)

    sure = list(filter(has_signs, paths))
    documents = {places[path].document for path in sure}
    # A translation goes with its original, and a short chapter with those beside it.
    forms: dict[str, set[str]] = defaultdict(set)
    ids: dict[str, set[str]] = defaultdict(set)
    for path in sure:
        forms[path.rpartition("/")[0]] |= {_kind(inventories[path], form) for form in inventories[path].forms}
        ids[places[path].scope].update(inventories[path].ids)

    def is_beside(path: str) -> bool:
        found = inventories[path]
        return {_kind(found, form) for form in found.forms} <= forms[path.rpartition("/")[0]]

    def is_translation(path: str) -> bool:
        return bool(places[path].language) and ids[places[path].scope].issuperset(inventories[path].ids)

    documents |= {places[path].document for path in paths if is_beside(path)}
    return [path for path in paths if places[path].document in documents or is_translation(path)]


def _kind(found: Inventory, form: str) -> str:
    """A table's header tells it from others; a list or heading needs the start of its IDs too."""
    return form if "|" in form else form + series_of(found.ids[0])[:2]


def _path_rank(path: str) -> int:
    folder, _, name = path.rpartition("/")
    if _NAMES_REQUIREMENTS.search(name):
        return 3
    return 2 if _NAMES_REQUIREMENTS.search(folder) else int(bool(_NAMES_SPECIFICATION.search(path)))


def is_current(path: str, own_folders: int = 0) -> bool:
    return not _OTHER_FOLDERS.search(
        path.rsplit("/", own_folders + 1)[0] + "/" if path.count("/") > own_folders else ""
    )


def _is_within(path: str, folders: Iterable[str]) -> bool:
    return any(path[: match.end()] in folders for match in re.finditer("^|/", path))
