"""What covers each requirement, and what it lacks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from converter.graph.build import Build
from converter.graph.subjects import Subject
from converter.graph.tags import Candidate, Tag, TagIndex, TestResult
from converter.model.text import natural_order
from converter.model.vocabulary import PARENT_LINKS, RQ


@dataclass(frozen=True)
class Trace:
    id: str
    covered: bool | None  # it lacks nothing. None: nothing is needed, and nothing was found
    lacks: list[str]
    tags: list[Tag]
    needs: list[str]
    deeply_covered: bool | None  # and nothing below it lacks anything either
    tests: list[TestResult]
    parents: list[str]
    children: list[str]
    source: str | None
    iri: str
    level: int = 0  # in a tree: -1 for a parent, 1 for a child, and so on


@dataclass(frozen=True)
class _Coverage:
    """Of one item, without regard to what its children lack."""

    needs: list[str]
    lacks: list[str]
    tags: list[Tag]
    tests: list[TestResult]
    parents: list[Candidate]
    children: list[Candidate]


def artifact_type(identifier: str) -> str:
    """dsn for OpenFastTrace's dsn~import; empty for other IDs."""
    return identifier.rpartition("/")[2].rpartition("~")[0]


def revision_of(item: Subject) -> str:
    return item.value(RQ.definesRevision if item.is_a(RQ.Tag) else RQ.revision)


def is_outdated(naming: Subject, item: Subject) -> bool:
    """Whether a tag or link names another revision than the item's."""
    named, present = naming.value(RQ.revision), revision_of(item)
    return bool(named and present and named != present)


def places_of_link(child: Subject, parent: str) -> list[tuple[Subject, Subject]]:
    """The source files that link to this IRI, each with its rq:Reference."""
    return [
        (file, reference)
        for file in child.sources()
        for reference in file.linked(RQ.hasReference)
        if reference.value(RQ.target) == parent
    ]


class Tracing:
    """The traces of one build. Each is worked out when it is first asked for."""

    def __init__(self, build: Build) -> None:
        self.build, self.store = build, build.store
        self.index = TagIndex(build)
        self._coverage: dict[str, _Coverage] = {}
        self._is_whole: dict[str, bool] = {}

    @cached_property
    def items(self) -> dict[str, Candidate]:
        """By IRI."""
        return {each.iri: each for candidates in self.index.by_name.values() for each in candidates}

    def is_used(self) -> bool:
        """Whether the build has any tag, need, test result or link to a parent."""
        predicates = (RQ.hasTag, RQ.needs, RQ.outcome, *PARENT_LINKS)
        return any(any(self.store.quads_for_pattern(None, each, None)) for each in predicates)

    def all(self) -> Iterator[Trace]:
        ordered = sorted(self.items.values(), key=lambda each: (each.source, natural_order(each.identifier)))
        return (self.of(each.iri) for each in ordered)

    def named(self, identifier: str) -> list[str]:
        """The IRIs of what a user may mean: the scope, the revision and the case can be left aside."""
        wanted = re.sub(r"(~.+)~[0-9]+$", r"\1", identifier.strip())
        same_name = self.index.by_name.get(wanted.rpartition("/")[2], [])
        if exact := [each.iri for each in same_name if each.identifier == wanted]:
            return exact
        ending = f"/{wanted}".casefold()
        return sorted(
            iri for iri, each in self.items.items() if f"/{each.identifier}".casefold().endswith(ending)
        )

    def of(self, iri: str) -> Trace:
        item, own = self.items[iri], self._own(iri)
        is_judged = bool(own.needs or own.tags or own.tests or artifact_type(item.identifier))
        is_whole = self._nothing_lacks_below(iri)
        return Trace(
            id=item.identifier,
            covered=not own.lacks if is_judged else None,
            lacks=own.lacks,
            tags=own.tags,
            needs=own.needs,
            deeply_covered=is_whole if is_judged or not is_whole else None,
            tests=own.tests,
            parents=[each.identifier for each in own.parents],
            children=[each.identifier for each in own.children],
            source=item.source or None,
            iri=iri,
        )

    def tree(self, iri: str) -> list[Trace]:
        """This one, then all above it and all below it, each once and depth first."""
        traces = {iri: self.of(iri)}
        for step in (-1, 1):
            pending = [(iri, 0)]
            while pending:
                current, level = pending.pop()
                if level and current in traces:
                    continue
                traces[current] = replace(self.of(current), level=level)
                own = self._own(current)
                pending += [
                    (each.iri, level + step) for each in (own.parents if step < 0 else own.children)[::-1]
                ]
        return list(traces.values())

    @cached_property
    def _has_links(self) -> bool:
        return any(any(self.store.quads_for_pattern(None, each, None)) for each in PARENT_LINKS)

    def _own(self, iri: str) -> _Coverage:
        if iri not in self._coverage:
            self._coverage[iri] = self._cover(self.items[iri])
        return self._coverage[iri]

    def _cover(self, item: Candidate) -> _Coverage:
        subject, index = Subject(self.store, item.iri), self.index
        naming = index.tags_on(item)
        current = [tag for tag in naming if not is_outdated(tag, subject)]
        tests = index.results(item, current)
        met = {tag.value(RQ.role) for tag in current} | ({"test"} if tests else set())
        below = [iri for link in PARENT_LINKS for iri in subject.linking(link)] if self._has_links else []
        for child in (Subject(self.store, iri) for iri in below):
            if not (kind := artifact_type(child.name)):
                met.update(child.values(RQ.needs))  # it takes over what it needs itself
            elif not any(is_outdated(place, subject) for _, place in places_of_link(child, item.iri)):
                met.add(kind)
        below += [tag.iri for tag in naming if tag.iri in self.items]
        above = [iri for link in PARENT_LINKS for iri in subject.values(link)]
        if subject.is_a(RQ.Tag) and len(targets := index.targets(subject)) == 1:
            above.append(targets[0].iri)
        tags = [
            index.as_tag(tag, tag not in current) for tag in naming if index.file_of(tag).is_a(RQ.CodeFile)
        ]
        needs = subject.values(RQ.needs)
        return _Coverage(
            needs,
            [role for role in needs if role not in met],
            sorted(tags, key=lambda tag: (tag.source or "", tag.path, tag.line, tag.role)),
            tests,
            self._known(above),
            self._known(below),
        )

    def _known(self, iris: list[str]) -> list[Candidate]:
        known = {self.items[iri] for iri in iris if iri in self.items}
        return sorted(known, key=lambda each: (natural_order(each.identifier), each.iri))

    def _nothing_lacks_below(self, top: str) -> bool:
        """Without recursion, since chains can be long. What lies on or above a cycle is never whole."""
        pending = [(top, False)]
        while pending:
            iri, is_returning = pending.pop()
            own = self._own(iri)
            if is_returning:
                self._is_whole[iri] = not own.lacks and all(self._is_whole[each.iri] for each in own.children)
            elif iri not in self._is_whole:
                self._is_whole[iri] = False
                pending += [(iri, True), *((each.iri, False) for each in own.children)]
        return self._is_whole[top]
