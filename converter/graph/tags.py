"""The tags of a build, and which requirement each one means."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from pyoxigraph import Literal, NamedNode

from converter.graph.build import Build
from converter.graph.subjects import Subject
from converter.model.vocabulary import RQ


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


class Candidate(NamedTuple):
    iri: str
    identifier: str
    source: str


def meant(candidates: list[Candidate], scope: str, source: str) -> list[Candidate]:
    """Of the requirements with a tag's ID, those that fit its scope. Its own source's go before others."""
    fitting = [each for each in candidates if not scope or _is_in(each.identifier, scope)]
    return [each for each in fitting if each.source == source] or fitting


def _is_in(identifier: str, scope: str) -> bool:
    """A feature is often named without the folders above its own, or without that folder's number."""
    whole = identifier.rpartition("/")[0]
    last = whole.rpartition("/")[2]
    return not whole or scope in (whole, last, re.sub(r"^[0-9]+-", "", last))


class TagIndex:
    """Reads only what it is asked for, so that one requirement's tags cost little in a large graph."""

    def __init__(self, build: Build) -> None:
        self.build, self.store = build, build.store
        self._owners: dict[str, Subject] = {}

    @cached_property
    def by_name(self) -> dict[str, list[Candidate]]:
        """Every requirement, and every tag that is an item itself, by its ID without the scope."""
        query = """SELECT ?item ?id ?source {
            { ?item a oslc_rm:Requirement ; dcterms:identifier ?id OPTIONAL { ?item rq:sourceName ?source } }
            UNION { ?item rq:definesId ?id OPTIONAL { ?item ^rq:hasTag/rq:sourceName ?source } } }"""
        found = defaultdict(list)
        for item, identifier, source in self.build.select(query):
            found[identifier.rpartition("/")[2]].append(Candidate(item, identifier, source))
        return dict(found)

    def having(self, predicate: NamedNode, value: str) -> list[Subject]:
        quads: Any = self.store.quads_for_pattern(None, predicate, Literal(value))
        return [Subject(self.store, quad.subject.value) for quad in quads]

    def file_of(self, node: Subject) -> Subject:
        """The file of code, or the report, that a tag or test is in."""
        iri = node.iri.partition("#")[0]
        if iri not in self._owners:
            self._owners[iri] = Subject(self.store, iri)
        return self._owners[iri]

    def targets(self, tag: Subject) -> list[Candidate]:
        """One for a sound tag, none for an unknown ID, several for an ambiguous one."""
        candidates = self.by_name.get(tag.value(RQ.requirementId), [])
        return meant(candidates, tag.value(RQ.scope), self.file_of(tag).value(RQ.sourceName))

    def tags_on(self, item: Candidate) -> list[Subject]:
        naming = self.having(RQ.requirementId, item.identifier.rpartition("/")[2])
        return [tag for tag in naming if self.targets(tag) == [item]]

    def as_tag(self, tag: Subject, outdated: bool = False) -> Tag:
        file = self.file_of(tag)
        return Tag(
            file.value(RQ.path),
            int(tag.value(RQ.line)),
            tag.value(RQ.role),
            tag.value(RQ.url) or None,
            file.value(RQ.sourceName) or None,
            outdated,
        )

    @cached_property
    def _has_results(self) -> bool:
        return any(self.store.quads_for_pattern(None, RQ.outcome, None))

    def results(self, item: Candidate, tags: list[Subject]) -> list[TestResult]:
        """Of the tests that these tags stand at, and of those whose name holds the ID."""
        if not self._has_results:
            return []
        name = item.identifier.rpartition("/")[2]
        named = self.having(RQ.idInName, name) if len(self.by_name[name]) == 1 else []
        named += [Subject(self.store, iri) for tag in tags for iri in tag.linking(RQ.hasTag) if "#" in iri]
        found = {case.iri: self._result(case, case) for case in named}
        for test in (test for tag in tags for test in tag.linked(RQ.atTest)):
            for reported in test.values(RQ.testName):
                cases = (each for each in self.having(RQ.testName, reported) if each.is_a(RQ.TestCase))
                found |= {case.iri: self._result(case, test) for case in cases}
        return sorted(set(found.values()), key=lambda each: (each.path, each.line, each.name, each.outcome))

    def _result(self, case: Subject, place: Subject) -> TestResult:
        path, line = self.file_of(place).value(RQ.path), int(place.value(RQ.line))
        return TestResult(case.value(RQ.label), case.value(RQ.outcome), path, line)
