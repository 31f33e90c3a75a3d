"""Which nodes the last builds changed, so that `check` need look only at those."""

import json
from collections.abc import Iterable
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from pyoxigraph import NamedNode, Quad

from converter.model.vocabulary import DCTERMS, RDF
from converter.store.directory import ABOUT_FILE
from converter.store.turtle import quads_of

CHANGES_FILE = "changes.json"
# Beyond these, nothing is recorded, and the next check looks at all nodes.
MOST_CHANGED_UNITS = 2000
_MOST_NODES = 20_000


class ChangedNodes(NamedTuple):
    """What one build changed."""

    since: str  # the digest of the build before
    nodes: list[str]  # the subjects of the changed units, and the objects of triples that came or went
    retyped: list[str]  # those of them that gained or lost a class
    identifiers: list[str]  # of the changed units and their parts


def load_changes(generation: Path) -> list[ChangedNodes]:
    """The newest first."""
    file = generation / CHANGES_FILE
    return [ChangedNodes(*each) for each in json.loads(file.read_bytes())] if file.exists() else []


def save_changes(base: Path, generation: Path, removed: Iterable[bytes], added: Iterable[bytes]) -> None:
    """Those that lead from `base` to `generation`, and as many earlier ones as fit."""
    since = json.loads((base / ABOUT_FILE).read_bytes())["digest"]
    changes = [_difference(since, set(quads_of(removed)), set(quads_of(added))), *load_changes(base)]
    totals = accumulate(len(each.nodes) + 1 for each in changes)
    kept = [each for each, total in zip(changes, totals, strict=True) if total <= _MOST_NODES]
    (generation / CHANGES_FILE).write_text(json.dumps(kept))


def _difference(since: str, old: set[Quad], new: set[Quad]) -> ChangedNodes:
    differing = old ^ new
    nodes = [*(quad.subject for quad in old | new), *(quad.object for quad in differing)]
    retyped = [quad.subject for quad in differing if quad.predicate == RDF.type]
    names: set[Any] = {quad.object for quad in old | new if quad.predicate == DCTERMS.identifier}
    return ChangedNodes(since, _iris(nodes), _iris(retyped), sorted(name.value for name in names))


def _iris(terms: Iterable[object]) -> list[str]:
    return sorted({term.value for term in terms if isinstance(term, NamedNode)})
