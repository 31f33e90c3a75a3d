"""SHACL by pyshacl, a batch of nodes at a time. Each shape sees the whole graph, so it may span units."""

import logging
import warnings
from collections import defaultdict
from collections.abc import Iterator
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
from rdflib import RDF, SH

from converter.graph.rdflib_view import SUBJECTS_HELD, StoreView
from converter.jobs.check.shape_results import as_finding
from converter.jobs.check.shapes_files import load_shapes
from converter.jobs.workers import Workers, batched, map_batches
from converter.model.errors import InputError, Reqs2ttlError
from converter.model.findings import Finding

_EXECUTOR = SHACLExecutor(advanced_mode=True)
# pyshacl logs what it then raises.
_SILENT = logging.Logger("pyshacl", logging.CRITICAL)
_NODES_A_BATCH = SUBJECTS_HELD // 8  # leaves room for the nodes that they point at


@dataclass(frozen=True)
class _Validation:
    view: StoreView
    groups: list[list[Shape]]  # the shapes of one group have the same targets
    own_files: tuple[str, ...]


def shape_findings(store: Store, own_files: tuple[str, ...], workers: Workers) -> list[Finding]:
    shapes = ShapesGraph(load_shapes(own_files), logger=_SILENT)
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
            results = map_batches(_validate_batch, validation, _batches(validation), workers)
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


def _groups(shapes: ShapesGraph) -> list[list[Shape]]:
    """Shapes with the same targets run together, while their nodes are in memory."""
    groups: dict[object, list[Shape]] = defaultdict(list)
    for shape in shapes.shapes:
        if any(targets := _targets(shape)) and not shape.deactivated:
            groups[targets] += [shape, *_detached_properties(shapes, shape)]
    return list(groups.values())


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


def _batches(validation: _Validation) -> Iterator[tuple[int, list[Any]]]:
    for number, group in enumerate(validation.groups):
        for batch in batched(_focus_nodes(group[0], validation.view), lambda node: 0, count=_NODES_A_BATCH):
            yield number, batch


def _focus_nodes(shape: Any, view: StoreView) -> Any:
    """A class's instances stream in the order of the store's index. pyshacl would gather them in a set."""
    classes = list(shape.objects(SH.targetClass))
    if len(classes) == 1 == sum(map(len, _targets(shape))):
        return view.subjects(RDF.type, classes[0])  # the graph has no subclasses
    return shape.focus_nodes(view)


def _validate_batch(validation: _Validation, batch: tuple[int, list[Any]]) -> list[Finding]:
    number, nodes = batch
    with _blaming(validation.own_files):  # here too: pyshacl's errors cannot leave a worker process
        return [
            as_finding(validation.view, triples)
            for shape in validation.groups[number]
            for _, _, triples in shape.validate(_EXECUTOR, validation.view, focus=nodes)[1]
        ]
