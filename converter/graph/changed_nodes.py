"""What differs between a build and those before it."""

from collections.abc import Iterator

from pyoxigraph import NamedNode

from converter.graph.build import Build
from converter.store.changed_nodes import ChangedNodes, load_changes


def earlier_digests(build: Build) -> list[str]:
    """Of the builds that this one can be compared with: itself, then ever older ones."""
    return [build.digest, *(change.since for change in load_changes(build.folder))]


def nodes_changed_since(build: Build, digest: str) -> set[str]:
    """Each node whose unit differs, or a triple that points at it, or the class of a neighbour."""
    changes = _changes_since(build, digest)
    nodes = {node for change in changes for node in change.nodes}
    for node in {node for change in changes for node in change.retyped}:
        nodes.update(_neighbours(build, NamedNode(node)))
    return nodes


def identifiers_changed_since(build: Build, digest: str) -> set[str]:
    return {name for change in _changes_since(build, digest) for name in change.identifiers}


def _changes_since(build: Build, digest: str) -> list[ChangedNodes]:
    return load_changes(build.folder)[: earlier_digests(build).index(digest)]


def _neighbours(build: Build, node: NamedNode) -> Iterator[str]:
    subjects = (quad.subject for quad in build.store.quads_for_pattern(None, None, node))
    objects = (quad.object for quad in build.store.quads_for_pattern(node, None, None))
    return (term.value for term in (*subjects, *objects) if isinstance(term, NamedNode))
