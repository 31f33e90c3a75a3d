"""The files of many requirements in a tree: which they are, and whose IDs each holds."""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from converter.model.errors import ConflictMarkers, InputError
from converter.model.findings import Finding
from converter.model.settings.requirements import RequirementSettings
from converter.requirements.definitions import (
    Candidate,
    Inventory,
    defining_files,
    with_signs,
    without_criteria,
    without_strays,
)
from converter.requirements.file_names import candidates, exchange_files
from converter.requirements.identifiers import IdShape, folded, id_shape
from converter.requirements.places import FilePlace, inferred_places, places_by_pattern
from converter.requirements.shapes.split import SHAPES
from converter.requirements.splitter import Splitter

_FEWEST_TO_COMPARE = 3


class ItemFile(NamedTuple):
    blob: str
    place: FilePlace
    language: str
    ids: tuple[str, ...]  # those that count, as written, in the file's order
    shapes: frozenset[str]
    conflict: Finding | None
    other_ids: int = 0  # how many do not count, because the file's IDs largely differ from its original's
    languages: frozenset[str] = frozenset()  # of its items, which may name their own
    notes: tuple[str, ...] = ()

    def identifier(self, name: str) -> str:
        return f"{self.place.scope}/{name}" if self.place.scope else name


@dataclass(frozen=True)
class ItemFiles:
    splitter: Splitter
    files: dict[str, ItemFile] = field(default_factory=dict)  # by path
    repeating: list[str] = field(default_factory=list)  # files that only repeat the IDs of these
    unread: list[InputError] = field(default_factory=list)  # files that may hold items

    @property
    def count(self) -> int:
        return sum(len(set(map(folded, own))) for own in self.identifiers.values())

    def count_in(self, paths: Collection[str]) -> int:
        files = [file for path, file in self.files.items() if path in paths]
        return len({file.identifier(name) for file in files for name in file.ids})

    @cached_property
    def documents(self) -> dict[str, list[str]]:
        """ID → paths."""
        found: dict[str, list[str]] = defaultdict(list)
        for path, file in self.files.items():
            if file.shapes != {"doorstop"}:
                found[file.place.document].append(path)
        return found

    @cached_property
    def identifiers(self) -> dict[str, set[str]]:
        """By scope."""
        found: dict[str, set[str]] = defaultdict(set)
        for file in self.files.values():
            found[file.place.scope].update(map(file.identifier, file.ids))
        return found

    @cached_property
    def object_ids(self) -> dict[str, dict[str, str]]:
        """By IDENTIFIER and scope, where there are several files: a ReqIF relation may end in another one."""
        found: dict[str, dict[str, str]] = {}
        for path, file in sorted(self.files.items()) if len(self.files) > 1 else ():
            for identifier, name in self.splitter.inventories[path, file.blob].object_ids:
                found.setdefault(identifier, {})[file.place.scope] = file.identifier(name)
        return found

    def id_of_object(self, identifier: str, scope: str) -> str | None:
        """As seen from a scope. Versions of a file have the same IDENTIFIERs."""
        by_scope = self.object_ids.get(identifier, {})
        return next(iter(by_scope.values())) if len(by_scope) == 1 else by_scope.get(scope)

    @property
    def patterns(self) -> list[str]:
        """The fewest that tell the user where the files are."""
        names: dict[str, set[str]] = defaultdict(set)
        for file in self.files.values():
            folder, slash, name = file.place.pattern.rpartition("/")
            names[folder + slash].add(name)
        patterns = set()
        for folder, own in names.items():
            plain = {name for name in own if "{" not in name and "*" not in name}
            joined = {"*." + name.rpartition(".")[2] for name in plain} if len(plain) > 1 else plain
            patterns |= {folder + name for name in (own - plain) | joined}
        return sorted(patterns)

    def scopes(
        self, languages: tuple[str, ...], is_fixed: bool
    ) -> dict[str, tuple[IdShape, tuple[str, ...]]]:
        """For each, how its IDs look and the languages that are expected of them."""
        own: dict[str, set[str]] = defaultdict(set)
        for file in self.files.values():
            own[file.place.scope] |= file.languages if file.place.has_own_languages else set(languages)
        return {
            scope: (id_shape(sorted(ids), {}), languages if is_fixed else tuple(sorted(own[scope])))
            for scope, ids in sorted(self.identifiers.items())
            if scope
        }

    def summary(self) -> list[str]:
        patterns, labels = self.patterns, ", ".join(SHAPES[name].label for name in self.shapes)
        more = f" and {len(patterns) - 3} more" if len(patterns) > 3 else ""
        parts = [f"{labels} in {', '.join(patterns[:3])}{more}"] if patterns else []
        if self.repeating:
            more = f" and {len(self.repeating) - 1} more" if len(self.repeating) > 1 else ""
            parts.append(f"IDs only repeated in {self.repeating[0]}{more}")
        if differing := sorted({file.language for file in self.files.values() if file.other_ids}):
            parts.append(f"IDs largely differ in {', '.join(differing)}")
        return parts + [note for file in list(self.files.values())[:3] for note in file.notes]

    @property
    def shapes(self) -> list[str]:
        return [name for name in SHAPES if any(name in file.shapes for file in self.files.values())]


def find_item_files(
    paths: list[str],
    blob_of: Callable[[str], str],
    settings: RequirementSettings,
    splitter: Splitter,
    defined: Collection[str] = (),
) -> ItemFiles:
    """By the patterns without {id}; with no pattern at all, by what the files hold.

    `defined` has the IDs of the requirements that are whole files.
    """
    is_guess = not settings.pattern
    places = {} if is_guess else places_by_pattern(paths, settings)
    exchanges = exchange_files(paths) if "reqif" in settings.shape else []
    wanted = (exchanges or candidates(paths)) if is_guess else list(places)
    stock = splitter.take_stock({path: blob_of(path) for path in wanted})
    unread = [problem for problem in stock.values() if isinstance(problem, InputError)]
    if unread and (exchanges or not is_guess):
        # Nothing tells which requirements should keep their triples: the whole source fails.
        raise unread[0]
    inventories = {path: found for path, found in stock.items() if isinstance(found, Inventory) and found.ids}
    if is_guess:
        ids = {path: frozenset(each.ids) for path, each in inventories.items()}
        of_features = {path for path, each in inventories.items() if each.shapes & {"kiro", "openspec"}}
        places = inferred_places(ids, of_features, settings)
    found = _in_wanted_languages(
        [Candidate(path, places[path], inventories[path]) for path in inventories], settings
    )
    if is_guess:
        found = without_criteria(with_signs(found))
    elif not settings.id_regex:
        found = without_strays(found)
    defining, repeating = defining_files(found, defined, is_guess)
    files = {
        path: ItemFile(
            blob_of(path),
            place,
            str(place.language),
            holds.ids,
            holds.shapes,
            holds.conflict,
            languages=frozenset(tag or str(place.language) for tag in holds.languages),
            notes=holds.notes,
        )
        for path, place, holds in defining
    }
    # A merge conflict may hide what a file defines.
    unread += [
        ConflictMarkers(conflict.message, path=path, line=conflict.line)
        for path, found in stock.items()
        if path not in files and isinstance(found, Inventory) and (conflict := found.conflict)
    ]
    return ItemFiles(splitter, _without_other_ids(files, settings.leading_language), repeating, unread)


def _in_wanted_languages(files: list[Candidate], settings: RequirementSettings) -> list[Candidate]:
    """A file that names no language is in the default one, and yields to a file that names that."""
    default = settings.default_language
    explicit = {file.place.document for file in files if file.place.language == default}
    files = [
        file if file.place.language else file._replace(place=file.place._replace(language=default))
        for file in files
        if file.place.language or file.place.document not in explicit
    ]
    return [file for file in files if not settings.languages or file.place.language in settings.languages]


def _without_other_ids(files: dict[str, ItemFile], leading: str) -> dict[str, ItemFile]:
    """Where a translation is numbered otherwise, its IDs would name the wrong requirements."""
    twins: dict[str, list[str]] = defaultdict(list)
    for path, file in files.items():
        twins[file.place.document].append(path)
    checked = dict(files)
    for paths in twins.values():
        ids = {path: set(map(folded, files[path].ids)) for path in paths} if len(paths) > 1 else {}

        def agreement(path: str, ids: dict[str, set[str]] = ids) -> tuple[bool, int]:
            return files[path].language == leading, sum(len(ids[path] & other) for other in ids.values())

        original = ids[max(ids, key=agreement)] if ids else set()
        for path, own in ids.items():
            fewer = min(len(own), len(original))
            if fewer >= _FEWEST_TO_COMPARE and 2 * len(own & original) < fewer:
                shared = tuple(name for name in files[path].ids if folded(name) in original)
                checked[path] = files[path]._replace(ids=shared, other_ids=len(own - original))
    return checked
