"""What a file holds, and the signs that its IDs are those of requirements."""

import posixpath
import re
from collections import Counter, defaultdict
from enum import IntEnum
from typing import NamedTuple
from zlib import crc32

from converter.model.findings import Finding
from converter.requirements.layout.file_names import ABOUT_REQUIREMENTS, NAMES_REQUIREMENTS, path_rank
from converter.requirements.layout.places import FilePlace, feature_folder
from converter.requirements.shapes.excerpt import Excerpt
from converter.requirements.shapes.labels import series_of
from converter.requirements.shapes.outline import Outline
from converter.requirements.shapes.split import SHAPES
from converter.requirements.shapes.wording import is_binding, reads_as_one_requirement

_FEWEST_IDS = 3
_FEWEST_ALIKE = 3
_NUMBERED = re.compile(r"[A-Za-z_-]*[-_]\d[\d._-]*[a-z]?|[A-Za-z]*\d[\d.]*")
# The acceptance criteria and test cases of one requirement.
_CRITERIA = ("AC", "AK", "CA", "TC")
# Tests, risks, tasks and the like are numbered as requirements are.
_OTHER_SERIES = ("TC", "TEST", "RISK", "RSK", "HAZ", "TASK", "BUG", "ISSUE", "CHK", "OQ", "DEC", "SEV", "GAP")


class Strength(IntEnum):
    """Of the signs that a file's IDs are those of requirements."""

    NONE = 0
    POSSIBLE = 1
    SURE = 2


class Inventory(NamedTuple):
    """What one file holds, as far as choosing between files needs it."""

    ids: tuple[str, ...]  # in the file's order
    shapes: frozenset[str]
    forms: frozenset[str]
    is_binding: bool
    is_headed: bool  # as requirements
    size: int  # of an item's text, on average
    digests: frozenset[int] = frozenset()  # of each item's ID and first words, to know its repeats by
    reads_as_one: bool = False  # the whole file, as one requirement
    remarks: frozenset[str] = frozenset()  # of a binding file: the series whose texts are not worded so
    conflict: Finding | None = None  # of a merge
    languages: frozenset[str] = frozenset({""})  # that its items name; "" where one names none
    notes: tuple[str, ...] = ()  # for the summary
    sample: str = ""  # of a file that is no text: some of those texts in it that name no language
    object_ids: tuple[tuple[str, str], ...] = ()  # of a ReqIF file: (IDENTIFIER, ID)

    @property
    def has_tool_syntax(self) -> bool:
        return any(SHAPES[name].is_tool for name in self.shapes)


class Candidate(NamedTuple):
    path: str
    place: FilePlace
    holds: Inventory

    @property
    def folder(self) -> str:
        """The same for all scopes and languages."""
        return posixpath.dirname(self.place.pattern)

    @property
    def likelihood(self) -> tuple[bool, int, bool]:
        return self.holds.has_tool_syntax, path_rank(self.path), self.holds.is_binding

    @property
    def kinds(self) -> set[str]:
        """A table's header tells it from others; a list or heading needs the start of its IDs too."""
        start = series_of(self.holds.ids[0])[:2]
        return {form if "|" in form else form + start for form in self.holds.forms}


def inventory(page: Outline, excerpts: list[Excerpt]) -> Inventory:
    headed = page.lines_under(_names_requirements, top_rank=1)
    named_forms = set(filter(_names_requirements, {excerpt.form for excerpt in excerpts}))
    bodies: dict[str, list[str]] = defaultdict(list)
    for excerpt in excerpts:
        bodies[series_of(excerpt.id)].append(excerpt.body)
    binds = is_binding([excerpt.body for excerpt in excerpts])
    return Inventory(
        tuple(excerpt.id for excerpt in excerpts),
        frozenset(excerpt.shape for excerpt in excerpts),
        frozenset(excerpt.form for excerpt in excerpts),
        binds,
        2 * sum(excerpt.line in headed or excerpt.form in named_forms for excerpt in excerpts)
        > len(excerpts),
        sum(len(excerpt.body) for excerpt in excerpts) // (len(excerpts) or 1),
        frozenset(map(_digest, excerpts)),
        reads_as_one_requirement(page.text),
        frozenset(name for name, own in bodies.items() if binds and len(bodies) > 1 and not is_binding(own)),
    )


def _digest(excerpt: Excerpt) -> int:
    first_line = excerpt.body.partition("\n")[0].strip("#*_. ") or excerpt.body
    return crc32(f"{excerpt.id} {first_line}".encode(errors="replace"))


def _names_requirements(words: str) -> bool:
    return bool(NAMES_REQUIREMENTS.search(words)) and not ABOUT_REQUIREMENTS.search(words)


def plainly_defines_many(found: Inventory) -> bool:
    ids = {name for name in found.ids if series_of(name).rstrip("-_.") not in _CRITERIA}
    if found.has_tool_syntax or found.is_binding:
        return len(ids) > 1
    return len(ids) >= _FEWEST_IDS and (found.is_headed or "table" in found.shapes)


def with_signs(files: list[Candidate]) -> list[Candidate]:
    """Those whose syntax, path, headings or wording say that their IDs are those of requirements."""
    strengths = {file.path: _strength(file) for file in files}
    # Beside a specification that says what it is, a file that only might be one is about something else.
    needed = max([Strength.POSSIBLE, *strengths.values()])
    sure = [file for file in files if strengths[file.path] == needed]
    # A short chapter goes with those beside it, and a translation with its original.
    kinds: dict[str, set[str]] = defaultdict(set)
    ids: dict[str, set[str]] = defaultdict(set)
    for file in sure:
        kinds[file.folder] |= file.kinds
        ids[file.place.scope].update(file.holds.ids)
    documents = {file.place.document for file in files if file.kinds <= kinds[file.folder]}
    return [
        file
        for file in files
        if file.place.document in documents
        or (file.place.language and ids[file.place.scope].issuperset(file.holds.ids))
    ]


def further_chapters(files: list[Candidate], sure: list[Candidate]) -> list[Candidate]:
    """Whatever its name, a file goes with those written alike beside it, if most of its IDs are its own."""
    ways = {(file.folder, file.holds.is_binding, kind) for file in sure for kind in file.kinds}
    taken = {(file.place.scope, name) for file in sure for name in file.holds.ids}
    documents = {
        (file.place.scope, file.place.document)
        for file in files
        if all((file.folder, file.holds.is_binding, kind) in ways for kind in file.kinds)
        and 2 * sum((file.place.scope, name) in taken for name in file.holds.ids) < len(file.holds.ids)
    }
    return [file for file in files if (file.place.scope, file.place.document) in documents]


def without_criteria(files: list[Candidate]) -> list[Candidate]:
    """Beside a specification, stories that each count another series from 1 list their own criteria."""

    def start(file: Candidate) -> tuple[str, str | None, str]:
        return file.folder, file.place.language, file.holds.ids[0]

    def is_specification(file: Candidate) -> bool:
        return bool(file.place.scope) or file.holds.has_tool_syntax or path_rank(file.path) > 1

    series = {series_of(file.holds.ids[0]) for file in files if is_specification(file)}
    starts = Counter(start(file) for file in files if series and series_of(file.holds.ids[0]) not in series)
    return [file for file in files if starts[start(file)] < _FEWEST_ALIKE]


def without_strays(files: list[Candidate]) -> list[Candidate]:
    """A pattern's `*` also fits a preface or an appendix, which may list names such as MASVS-L1."""
    sure = {file.path for file in with_signs(files)}

    def is_meant(file: Candidate) -> bool:
        ids = set(file.holds.ids)
        starts = Counter(series_of(name)[:2] for name in ids if _NUMBERED.fullmatch(name))
        # MODP-2048 and KMAC128 are numbered too, but share no series.
        are_numbered = starts.total() > len(ids) / 2 and len(starts) <= 1 + len(ids) // 5
        has_sign = are_numbered and (len(ids) > 1 or file.holds.is_binding or _strength(file))
        return "*" not in file.place.pattern or bool(has_sign)

    return [file for file in files if file.path in sure or is_meant(file)] if sure else files


def _strength(file: Candidate) -> Strength:
    holds, rank = file.holds, path_rank(file.path)
    if feature_folder(file.path):
        return Strength.SURE
    if holds.has_tool_syntax:
        # Reports quote "Requirement 3" as a heading too.
        return Strength(min(rank, Strength.SURE)) if holds.shapes & {"kiro", "openspec"} else Strength.SURE
    series, size = Counter(map(series_of, dict.fromkeys(holds.ids))).most_common(1)[0]
    if series.rstrip("-_.").partition("-")[0] in _OTHER_SERIES and rank < 3:
        return Strength.NONE
    signs = holds.is_binding + holds.is_headed + (rank > 1)
    if len(set(holds.ids)) < _FEWEST_IDS:
        return (
            Strength.POSSIBLE if signs > 1 or (size > 1 and (holds.is_binding or rank > 1)) else Strength.NONE
        )
    # R1 and E2 number risks and decisions as often.
    if rank > 1 or signs > 1 or (signs and len(series) != 1):
        return Strength.SURE
    return Strength.POSSIBLE if signs or rank else Strength.NONE
