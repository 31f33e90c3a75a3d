"""Which shapes are local: they read only a node's own triples, those that point at it, and its neighbours'
classes. Such a shape's findings about a node hold until one of these changes.

Whatever is not listed here counts as reading the whole graph.
"""

from typing import Any

from rdflib import SH, Graph, URIRef


def _terms(names: str) -> set[URIRef]:
    return {URIRef(f"{SH}{name}") for name in names.split()}


_READ_NOTHING = _terms(
    "targetClass targetSubjectsOf targetObjectsOf targetNode target path ignoredProperties "
    "message severity deactivated name description order group defaultValue"
)
_READ_THE_VALUES = _terms(
    "class datatype nodeKind minCount maxCount minExclusive minInclusive maxExclusive maxInclusive "
    "minLength maxLength pattern flags languageIn uniqueLang in hasValue qualifiedMinCount qualifiedMaxCount"
)
_READ_ANOTHER_PROPERTY = _terms("equals disjoint lessThan lessThanOrEquals")
_HOLD_A_SHAPE = _terms("property node not qualifiedValueShape")
_HOLD_A_LIST_OF_SHAPES = _terms("and or xone")


def is_local(shapes: Graph, shape: Any, at_neighbour: bool = False, outer: tuple[Any, ...] = ()) -> bool:
    """`at_neighbour`: the shape is inside one with a path, and so applies to that path's values."""
    paths = list(shapes.objects(shape, SH.path))
    if shape in outer or (paths and at_neighbour) or not all(_is_one_step(shapes, path) for path in paths):
        return False
    values_are_neighbours = at_neighbour or bool(paths)
    known = _READ_NOTHING | _READ_THE_VALUES
    if not at_neighbour:
        known |= _READ_ANOTHER_PROPERTY
    if not values_are_neighbours:
        known |= {SH.closed}
    inner = []
    for predicate, value in shapes.predicate_objects(shape):
        if _is_parameter(shapes, predicate):
            return False
        if predicate in _HOLD_A_SHAPE:
            inner.append(value)
        elif predicate in _HOLD_A_LIST_OF_SHAPES:
            inner.extend(shapes.items(value))
        elif predicate not in known and str(predicate).startswith(str(SH)):
            return False
    return all(is_local(shapes, each, values_are_neighbours, (*outer, shape)) for each in inner)


def _is_one_step(shapes: Graph, path: Any) -> bool:
    return isinstance(path, URIRef) or isinstance(shapes.value(path, SH.inversePath), URIRef)


def _is_parameter(shapes: Graph, predicate: Any) -> bool:
    """Of a team's own kind of constraint, which is a query."""
    return any((each, SH.path, predicate) in shapes for each in shapes.objects(None, SH.parameter))
