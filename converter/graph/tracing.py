"""What covers each requirement, and what it lacks."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from converter.graph.build import Build
from converter.graph.tags import Tag, TagIndex, TagTarget, TestResult, without_revision, without_scope
from converter.model.text import natural_order
from converter.model.vocabulary import PARENT_LINKS, RQ


@dataclass(frozen=True)
class Trace:
    id: str
    covered: bool  # it lacks nothing; where it needs nothing, a tag or test is on it or below it
    lacks: list[str]
    tags: list[Tag]
    needs: list[str]
    deeply_covered: bool  # and nothing below it lacks anything either
    tests: list[TestResult]
    parents: list[str]
    children: list[str]
    source: str | None
    iri: str
    level: int = 0  # in a tree: -1 for a parent, 1 for a child, and so on


class _Evidence(NamedTuple):
    """What there is for one item, without regard to what lies further down."""

    item: TagTarget
    needs: list[str]
    roles: set[str]
    tags: list[Tag]
    tests: list[TestResult]
    parents: list[TagTarget]
    children: list[TagTarget]


def artifact_type(identifier: str) -> str:
    """dsn for OpenFastTrace's dsn~import; empty for other IDs."""
    return without_scope(identifier).rpartition("~")[0]


class Tracing:
    """The traces of one build. Each is worked out when it is first asked for."""

    def __init__(self, build: Build) -> None:
        self.build, self.index = build, TagIndex(build)
        self.columns = self.index.columns
        self._links = [link for link in PARENT_LINKS if self.columns.has(link)]
        self._evidence: dict[str, _Evidence] = {}
        self._roles: dict[str, set[str]] = {}
        self._is_whole: dict[str, bool] = {}

    def is_used(self) -> bool:
        """Whether the build has any tag, need, test result or link to a parent."""
        return bool(self._links) or any(map(self.columns.has, (RQ.hasTag, RQ.needs, RQ.outcome)))

    def all(self) -> Iterator[Trace]:
        items = self.index.all_items()
        ordered = sorted(items, key=lambda each: (each.source, natural_order(each.identifier), each.iri))
        return (self.of(each.iri) for each in ordered)

    def named(self, identifier: str) -> list[str]:
        """The IRIs of what a user may mean: the scope, the revision and the case can be left aside."""
        wanted = without_revision(identifier.strip())
        same_name = self.index.with_name(without_scope(wanted))
        if exact := [each.iri for each in same_name if each.identifier == wanted]:
            return sorted(exact)
        ending = f"/{wanted}".casefold()
        candidates = same_name or self.index.all_items()
        return sorted(each.iri for each in candidates if f"/{each.identifier}".casefold().endswith(ending))

    def of(self, iri: str) -> Trace:
        own, lacks = self._own(iri), self._lacks(iri)
        item = own.item
        # To OpenFastTrace, an item that needs nothing is covered.
        covered = not lacks and bool(self._roles[iri] or artifact_type(item.identifier))
        return Trace(
            id=item.identifier,
            covered=covered,
            lacks=lacks,
            tags=own.tags,
            needs=own.needs,
            deeply_covered=covered and (not own.children or self._nothing_lacks_below(iri)),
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
                following = own.parents if step < 0 else own.children
                pending += [(each.iri, level + step) for each in reversed(following)]
        return list(traces.values())

    def neighbours(self, iri: str) -> tuple[list[str], list[str]]:
        """The IRIs of its parents and of its children."""
        own = self._own(iri)
        return [each.iri for each in own.parents], [each.iri for each in own.children]

    def references(self, child: str) -> list[tuple[str, str]]:
        """Each rq:Reference that names a parent, after the source file that it is in."""
        values, types = self.columns.values, {link.value for link in PARENT_LINKS}
        return [
            (file, reference)
            for file in values(child, RQ.hasSource)
            for reference in values(file, RQ.hasReference)
            if types.intersection(values(reference, RQ.linkType))
        ]

    def _own(self, iri: str) -> _Evidence:
        if iri not in self._evidence:
            if not (item := self.index.item(iri)):
                raise KeyError(iri)
            self._evidence[iri] = self._gather(item)
        return self._evidence[iri]

    def _gather(self, item: TagTarget) -> _Evidence:
        index, columns = self.index, self.columns
        naming = index.tags_on(item)
        current = [tag for tag in naming if not index.is_outdated(tag, item.iri)]
        tests = index.results(item, current)
        roles = {columns.value(tag, RQ.role) for tag in current} | ({"test"} if tests else set())
        children = self._known([iri for link in self._links for iri in columns.linking(link, item.iri)])
        roles.update(artifact_type(child.identifier) for child in children if self._covers(child, item))
        above = [iri for link in self._links for iri in columns.values(item.iri, link)]
        if artifact_type(item.identifier):  # here a tag can be an item too
            below = [*(child.iri for child in children), *naming]
            children = self._known(below)
            above += [targets[0].iri] if len(targets := index.targets(item.iri)) == 1 else []
        is_current = set(current).__contains__
        tags = [index.as_tag(tag, not is_current(tag)) for tag in naming if index.is_in_code(tag)]
        tags.sort(key=lambda tag: (tag.source or "", tag.path, tag.line, tag.role))
        needs = sorted(columns.values(item.iri, RQ.needs))
        return _Evidence(item, needs, roles, tags, tests, self._known(above), children)

    def _covers(self, child: TagTarget, parent: TagTarget) -> bool:
        """Whether a child fills the role of its own type."""
        return bool(artifact_type(child.identifier)) and not any(
            self.index.is_outdated(reference, parent.iri)
            for _, reference in self.references(child.iri)
            if self.columns.value(reference, RQ.target) == parent.iri
        )

    def _known(self, iris: list[str]) -> list[TagTarget]:
        if not iris:
            return []
        known = set(filter(None, map(self.index.item, iris)))
        return sorted(known, key=lambda each: (natural_order(each.identifier), each.iri))

    def _lacks(self, iri: str) -> list[str]:
        if iri not in self._roles:
            self._roles |= self._roles_from_below(iri)
        return [role for role in self._own(iri).needs if role not in self._roles[iri]]

    def _roles_from_below(self, top: str) -> dict[str, set[str]]:
        """For this item and those below it. A child without a type passes its roles on to its parents."""
        roles = {top: set(self._own(top).roles)}
        heirs: dict[str, list[str]] = {}
        pending = [top]
        while pending:
            parent = pending.pop()
            for child in self._own(parent).children:
                if artifact_type(child.identifier):
                    continue
                heirs.setdefault(child.iri, []).append(parent)
                if child.iri not in roles:
                    roles[child.iri] = set(self._roles.get(child.iri, self._own(child.iri).roles))
                    pending += [] if child.iri in self._roles else [child.iri]
        pending = list(heirs)
        while pending:
            giver = pending.pop()
            for parent in heirs.get(giver, ()):
                if not roles[giver] <= roles[parent]:
                    roles[parent] |= roles[giver]
                    pending.append(parent)
        return roles

    def _nothing_lacks_below(self, top: str) -> bool:
        """Without recursion, since chains can be long. What lies on or above a cycle is never whole."""
        pending = [(top, False)]
        is_whole: dict[str, bool] = {}
        while pending:
            iri, is_returning = pending.pop()
            below = [each.iri for each in self._own(iri).children]
            if is_returning:
                is_whole[iri] = not self._lacks(iri) and all(is_whole[each] for each in below)
            elif iri in self._is_whole:
                is_whole[iri] = self._is_whole[iri]
            elif iri not in is_whole:
                is_whole[iri] = False
                pending += [(iri, True), *((each, False) for each in below)]
        self._is_whole |= is_whole  # only now, as the server's threads share it
        return is_whole[top]
