"""SHACL by pyshacl, a batch of nodes at a time. Each shape sees the whole graph, so it may span units."""

import logging
import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from pyoxigraph import Store
from pyshacl.errors import ShapeRecursionWarning
from pyshacl.functions import apply_functions, gather_functions, unapply_functions
from pyshacl.graph_abstraction import DataGraph
from pyshacl.pytypes import SHACLExecutor
from pyshacl.shape import Shape
from pyshacl.shapes_graph import ShapesGraph
from pyshacl.target import apply_target_types, gather_target_types
from rdflib import RDF, SH, URIRef

from converter.graph.rdflib_view import SUBJECTS_HELD, StoreView
from converter.jobs.check.local_shapes import is_local
from converter.jobs.check.shape_results import as_finding, focus_iri
from converter.jobs.check.shapes_files import load_shapes
from converter.jobs.workers import Workers, batched, map_batches
from converter.model.errors import InputError, Reqs2ttlError
from converter.model.findings import NodeFinding

_EXECUTOR = SHACLExecutor(advanced_mode=True)
# pyshacl logs what it then raises.
_SILENT = logging.Logger("pyshacl", logging.CRITICAL)
_NODES_A_BATCH = SUBJECTS_HELD // 8  # leaves room for the nodes that they point at


@dataclass(frozen=True)
class _Group:
    targeting: Shape  # its targets are those of all
    is_local: bool
    shapes: list[Shape]


@dataclass(frozen=True)
class _Validation:
    view: StoreView
    groups: list[_Group]
    own_files: tuple[str, ...]


def validate(
    store: Store, own_files: tuple[str, ...], workers: Workers, changed: Collection[str] | None = None
) -> list[NodeFinding]:
    """With the nodes that have `changed` since these shapes last ran, local shapes look only at those."""
    shapes = ShapesGraph(load_shapes(own_files, have_run=changed is not None), logger=_SILENT)
    view = StoreView(store)
    data = DataGraph.from_rdflib(view)
    with _blaming(own_files):
        for shape in shapes.shapes:
            shape.set_advanced(True)
        apply_target_types(gather_target_types(shapes))
        functions = gather_functions(_EXECUTOR, shapes)
        apply_functions(_EXECUTOR, functions, data)
        try:
            validation = _Validation(view, _groups(shapes), own_files)
            results = map_batches(_validate_batch, validation, _batches(validation, changed), workers)
            return [finding for findings in results for finding in findings]
        finally:
            unapply_functions(functions, data)


@contextmanager
def _blaming(own_files: tuple[str, ...]) -> Iterator[None]:
    """A bad pattern or query surfaces as whatever re, pyparsing, rdflib or pyshacl raise."""
    try:
        with warnings.catch_warnings(action="ignore", category=ShapeRecursionWarning):
            yield
    except (Reqs2ttlError, OSError):
        raise
    except Exception as error:
        if not own_files:
            raise
        reason = str(getattr(error, "message", error)).partition("\n")[0]
        raise InputError(f"the shapes cannot be run: {reason}", path=", ".join(own_files)) from None


def _groups(shapes: ShapesGraph) -> list[_Group]:
    """Shapes with the same targets run together, while their nodes are in memory."""
    groups: dict[object, _Group] = {}
    for shape in shapes.shapes:
        if any(targets := _targets(shape)) and not shape.deactivated:
            has_local_targets = sum(map(len, targets)) == sum(map(len, _classes_and_properties(shape)))
            for each in [shape, *_detached_properties(shapes, shape)]:
                local = has_local_targets and is_local(shapes.graph, each.node)
                groups.setdefault((targets, local), _Group(shape, local, [])).shapes.append(each)
    return list(groups.values())


def _classes_and_properties(shape: Any) -> tuple[set[Any], set[Any]]:
    """The targets that a node's own triples decide on."""
    _, classes, implicit_classes, _, subjects_of = shape.target()
    return {*classes, *implicit_classes}, set(subjects_of)


def _targets(shape: Any) -> tuple[frozenset[object], ...]:
    return (*map(frozenset, shape.target()), frozenset(shape.objects(SH.target)))


def _detached_properties(shapes: ShapesGraph, shape: Shape) -> list[Shape]:
    """The shape's property shapes, taken out of it where that changes no result.

    Inside a shape, pyshacl sets each of them up anew for every node, at several times the cost of the test.
    """
    graph = shapes.graph
    properties = list(graph.objects(shape.node, SH.property))
    if (
        shape.is_property_shape
        or (None, None, shape.node) in graph
        or (shape.node, SH.closed, None) in graph
        or any((node, SH.qualifiedValueShapesDisjoint, None) in graph for node in properties)
    ):
        return []
    graph.remove((shape.node, SH.property, None))
    return [shapes.lookup_shape_from_node(node) for node in properties]


def _batches(validation: _Validation, changed: Collection[str] | None) -> Iterator[tuple[int, list[Any]]]:
    for number, group in enumerate(validation.groups):
        if group.is_local and changed is not None:
            nodes = _focus_nodes_among(changed, group.targeting, validation.view)
        else:
            nodes = _focus_nodes(group.targeting, validation.view)
        for batch in batched(nodes, lambda node: 0, count=_NODES_A_BATCH):
            yield number, batch


def _focus_nodes(shape: Any, view: StoreView) -> Any:
    """A class's instances stream in the order of the store's index. pyshacl would gather them in a set."""
    classes = list(shape.objects(SH.targetClass))
    if len(classes) == 1 == sum(map(len, _targets(shape))):
        return view.subjects(RDF.type, classes[0])  # the graph has no subclasses
    return shape.focus_nodes(view)


def _focus_nodes_among(iris: Collection[str], shape: Shape, view: StoreView) -> Iterator[URIRef]:
    classes, properties = _classes_and_properties(shape)
    patterns = [*((RDF.type, each) for each in classes), *((each, None) for each in properties)]
    return (node for node in map(URIRef, iris) if any((node, *pattern) in view for pattern in patterns))


def _validate_batch(validation: _Validation, batch: tuple[int, list[Any]]) -> list[NodeFinding]:
    number, nodes = batch
    group = validation.groups[number]
    with _blaming(validation.own_files):  # here too: pyshacl's errors cannot leave a worker process
        return [
            (focus_iri(triples) if group.is_local else None, as_finding(validation.view, triples))
            for shape in group.shapes
            for _, _, triples in shape.validate(_EXECUTOR, validation.view, focus=nodes)[1]
        ]
