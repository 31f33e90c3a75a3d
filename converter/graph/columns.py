"""Reading the graph one property at a time, for few subjects or for all."""

from collections import Counter, defaultdict
from typing import Any

from pyoxigraph import Literal, NamedNode, Store

# After this many look-ups, the whole of a property is read: that costs far less for each value.
_MOST_LOOKUPS = 200


class Columns:
    """IRIs and literals alike are strings here."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._lookups: Counter[NamedNode] = Counter()
        self._by_subject: dict[NamedNode, dict[str, list[str]]] = {}
        self._by_value: dict[NamedNode, dict[str, list[str]]] = {}

    def has(self, predicate: NamedNode) -> bool:
        return any(True for _ in self._store.quads_for_pattern(None, predicate, None))

    def whole(self, predicate: NamedNode) -> dict[str, list[str]]:
        """Subject → values."""
        if predicate not in self._by_subject:
            column = defaultdict(list)
            # Unlike a quad, a solution does not read the predicate's text again each time.
            solutions: Any = self._store.query(f"SELECT ?subject ?value {{ ?subject {predicate} ?value }}")
            for solution in solutions:
                column[solution[0].value].append(solution[1].value)
            self._by_subject[predicate] = dict(column)
        return self._by_subject[predicate]

    def values(self, iri: str, predicate: NamedNode) -> list[str]:
        if (column := self._by_subject.get(predicate)) is None:
            if self._may_look_up(predicate):
                return [value for _, value in self._pairs(NamedNode(iri), predicate, None)]
            column = self.whole(predicate)
        return column.get(iri, [])

    def value(self, iri: str, predicate: NamedNode) -> str:
        values = self.values(iri, predicate)
        return values[0] if values else ""

    def linking(self, predicate: NamedNode, iri: str) -> list[str]:
        return self._subjects(predicate, iri, NamedNode)

    def having(self, predicate: NamedNode, text: str) -> list[str]:
        return self._subjects(predicate, text, Literal)

    def _subjects(self, predicate: NamedNode, value: str, kind: type[NamedNode | Literal]) -> list[str]:
        if predicate not in self._by_value:
            if self._may_look_up(predicate):
                return [subject for subject, _ in self._pairs(None, predicate, kind(value))]
            inverse = defaultdict(list)
            for subject, values in self.whole(predicate).items():
                for each in values:
                    inverse[each].append(subject)
            self._by_value[predicate] = dict(inverse)
        return self._by_value[predicate].get(value, [])

    def _may_look_up(self, predicate: NamedNode) -> bool:
        self._lookups[predicate] += 1
        return self._lookups[predicate] <= _MOST_LOOKUPS

    def _pairs(self, subject: NamedNode | None, predicate: NamedNode, value: Any) -> list[tuple[str, str]]:
        quads: Any = self._store.quads_for_pattern(subject, predicate, value)
        return [(quad.subject.value, quad.object.value) for quad in quads]
