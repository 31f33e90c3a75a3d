"""The files of many requirements in a tree: which they are, and whose IDs each holds."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from converter.model.errors import InputError
from converter.model.findings import Finding
from converter.requirements.identifiers import IdShape, folded, id_shape
from converter.requirements.layout.places import FilePlace
from converter.requirements.splitter import Splitter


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
    doubts: list[Finding] = field(default_factory=list)  # about IDs that are taken for repeats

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
        from converter.requirements.shapes.split import SHAPES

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
        from converter.requirements.shapes.split import SHAPES

        return [name for name in SHAPES if any(name in file.shapes for file in self.files.values())]
