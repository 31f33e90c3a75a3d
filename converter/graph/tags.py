"""The tags of a build, which requirement each one means, and the results of the tests that they stand at."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from typing import NamedTuple

from converter.graph.build import Build
from converter.graph.columns import Columns
from converter.model.vocabulary import DCTERMS, RQ


@dataclass(frozen=True)
class Tag:
    path: str
    line: int
    role: str
    url: str | None = None  # of the line, on the git host
    source: str | None = None
    outdated: bool = False  # it names another revision of the requirement


@dataclass(frozen=True)
class TestResult:
    __test__ = False  # or pytest collects it wherever it is imported

    name: str
    outcome: str  # passed, failed or skipped
    path: str  # of the test's code where a tag leads there, else of the report
    line: int


class TagTarget(NamedTuple):
    """A requirement, or an OpenFastTrace tag that others can cover."""

    iri: str
    identifier: str
    source: str


def without_revision(identifier: str) -> str:
    """`dsn~login~2` is the second revision of `dsn~login`."""
    return re.sub("~[0-9]+$", "", identifier) if identifier.count("~") > 1 else identifier


def without_scope(identifier: str) -> str:
    return identifier.rpartition("/")[2]


def meant(candidates: list[TagTarget], scope: str, source: str) -> list[TagTarget]:
    """Of the requirements with a tag's ID, those that fit its scope. Its own source's go before others."""
    fitting = [each for each in candidates if _is_in(each.identifier, scope)] if scope else candidates
    return [each for each in fitting if each.source == source] or fitting


def _is_in(identifier: str, scope: str) -> bool:
    """A feature is often named without the folders above its own, or by only its number or its words."""
    whole = identifier.rpartition("/")[0]
    last = whole.rpartition("/")[2]
    number, _, words = last.partition("-")
    return not whole or scope in (whole, last) or (number.isdecimal() and scope in (number, words))


def file_of(iri: str) -> str:
    """The file of code, or the report, that a tag or test is in."""
    return iri.partition("#")[0]


class TagIndex:
    """Tags are IRIs here. It reads only what it is asked for, so a question about one stays cheap."""

    def __init__(self, build: Build) -> None:
        self.build, self.columns = build, Columns(build.store)
        self._items: dict[str, TagTarget] = {}
        self._named: dict[str, list[TagTarget]] = {}
        self._tags_by_name: dict[str, dict[str, list[str]]] = {}

    def item(self, iri: str) -> TagTarget | None:
        if iri not in self._items:
            value = self.columns.value
            if value(iri, RQ.hasId):  # which parts and documents lack
                self._items[iri] = TagTarget(iri, value(iri, DCTERMS.identifier), value(iri, RQ.sourceName))
            elif defined := value(iri, RQ.definesId):
                self._items[iri] = TagTarget(iri, defined, value(file_of(iri), RQ.sourceName))
        return self._items.get(iri)

    def all_items(self) -> list[TagTarget]:
        iris = (*self.columns.whole(RQ.hasId), *self.columns.whole(RQ.definesId))
        return list(filter(None, map(self.item, iris)))

    def with_name(self, name: str) -> list[TagTarget]:
        """Those whose ID, without its scope, is this."""
        if name not in self._named:
            predicates = (DCTERMS.identifier, RQ.shortId, RQ.definesId)
            iris = (iri for predicate in predicates for iri in self.columns.having(predicate, name))
            self._named[name] = list(filter(None, map(self.item, iris)))
        return self._named[name]

    def targets(self, tag: str) -> list[TagTarget]:
        """One for a sound tag, none for an unknown ID, several for an ambiguous one."""
        value = self.columns.value
        candidates = self.with_name(value(tag, RQ.requirementId))
        return meant(candidates, value(tag, RQ.scope), value(file_of(tag), RQ.sourceName))

    def tags_on(self, item: TagTarget) -> list[str]:
        name = without_scope(item.identifier)
        if name not in self._tags_by_name:
            by_item = defaultdict(list)
            for tag in self.columns.having(RQ.requirementId, name):
                if len(targets := self.targets(tag)) == 1:
                    by_item[targets[0].iri].append(tag)
            self._tags_by_name[name] = by_item
        return self._tags_by_name[name].get(item.iri, [])

    def ambiguous_tags(self, items: Iterable[str]) -> int:
        """How many tags fit one of these, and another requirement too."""
        iris = set(items)
        names = {without_scope(item.identifier) for item in map(self.item, iris) if item}
        shared = (name for name in names if len(self.with_name(name)) > 1)
        targets = (
            self.targets(tag) for name in shared for tag in self.columns.having(RQ.requirementId, name)
        )
        return sum(len(each) > 1 and any(item.iri in iris for item in each) for each in targets)

    def revision_of(self, item: str) -> str:
        return self.columns.value(item, RQ.definesRevision) or self.columns.value(item, RQ.revision)

    def is_outdated(self, naming: str, item: str) -> bool:
        """Whether a tag or link names another revision than the item's."""
        named = self.columns.value(naming, RQ.revision)
        return bool(named) and self.revision_of(item) not in ("", named)

    def as_tag(self, tag: str, outdated: bool = False) -> Tag:
        value, file = self.columns.value, file_of(tag)
        return Tag(
            value(file, RQ.path),
            int(value(tag, RQ.line)),
            value(tag, RQ.role),
            value(tag, RQ.url) or None,
            value(file, RQ.sourceName) or None,
            outdated,
        )

    @cached_property
    def _has_results(self) -> bool:
        return self.columns.has(RQ.outcome)

    def is_in_code(self, tag: str) -> bool:
        """Else it is a property of a test case."""
        return not (self._has_results and self.columns.values(file_of(tag), RQ.hasCase))

    def results(self, item: TagTarget, tags: list[str]) -> list[TestResult]:
        """Of the tests that these tags stand at, and of those whose name holds the ID."""
        if not self._has_results:
            return []
        columns, name = self.columns, without_scope(item.identifier)
        named = columns.having(RQ.idInName, name) if len(self.with_name(name)) == 1 else []
        owners = [
            case for tag in tags if not self.is_in_code(tag) for case in columns.linking(RQ.hasTag, tag)
        ]
        places = {case: case for case in (*named, *owners)}
        for test in sorted({test for tag in tags for test in columns.values(tag, RQ.atTest)}):
            fitting = (name for glob in columns.values(test, RQ.testNameGlob) for name in self._fitting(glob))
            for reported in (*columns.values(test, RQ.testName), *fitting):
                alike = columns.having(RQ.testName, reported)
                places |= {case: test for case in alike if columns.value(case, RQ.outcome)}
        found = {self._result(case, place) for case, place in places.items()}
        return sorted(found, key=lambda each: (each.path, each.line, each.name, each.outcome))

    @cached_property
    def _case_names(self) -> list[str]:
        return sorted({self.columns.value(case, RQ.testName) for case in self.columns.whole(RQ.outcome)})

    def _fitting(self, glob: str) -> list[str]:
        names, start = self._case_names, glob.partition("*")[0]
        alike = names[bisect_left(names, start) : bisect_left(names, start + "\U0010ffff")]
        return [name for name in alike if fnmatchcase(name, glob)]

    def _result(self, case: str, place: str) -> TestResult:
        value = self.columns.value
        path, line = value(file_of(place), RQ.path), int(value(place, RQ.line))
        return TestResult(value(case, RQ.label), value(case, RQ.outcome), path, line)
