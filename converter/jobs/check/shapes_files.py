"""Reading shapes. A team's file is refused if a slip in it would let everything pass."""

import logging
from collections.abc import Iterable, Set
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pyoxigraph import RdfFormat, parse
from pyshacl.entrypoints import meta_validate
from pyshacl.graph_abstraction import to_rdf
from rdflib import RDF, SH, Graph, URIRef

from converter.model.errors import InputError, UsageError
from converter.model.text import decode
from converter.model.vocabulary import OSLC_RM, PREFIXES, shape_files, vocabulary_files

MAX_SHAPES_BYTES = 10_000_000

_OTHER_TARGETS = (SH.targetNode, SH.targetSubjectsOf, SH.targetObjectsOf, SH.target)
_NEED_NO_TARGET = (SH.ConstraintComponent, SH.SPARQLFunction)
_SH = str(SH)
_SH_KEYWORDS = ("and", "class", "in", "not", "or")  # rdflib lists only those that Python allows as names

# rdflib logs a traceback for a literal such as "one"^^xsd:integer, which is reported here in words.
logging.getLogger("rdflib.term").addHandler(logging.NullHandler())


def load_shapes(own_files: Iterable[str], have_run: bool = False) -> Graph:
    """The bundled shapes and the team's, as one graph. Files that `have_run` as they are hold no slip."""
    shapes = Graph(bind_namespaces="none")
    for prefix, namespace in {**PREFIXES, "sh": _SH}.items():
        shapes.bind(prefix, namespace)
    for file in shape_files():
        shapes += _read(file)
    classes = set(shapes.objects(None, SH.targetClass))  # all that the product writes
    graphs = {name: _read(Path(name)) for name in own_files}
    for own in graphs.values():
        shapes += own
    for name, own in () if have_run else graphs.items():
        _refuse_unknown_terms(own, name)
        _refuse_malformed(own, name)
        _refuse_idle(own, shapes, classes, name)
        _refuse_undefined(own, shapes, name)
    # pyshacl overlooks a shape that has only sh:target and no type.
    for shape in set(shapes.subjects(SH.target)):
        shapes.add((shape, RDF.type, SH.PropertyShape if (shape, SH.path, None) in shapes else SH.NodeShape))
    return shapes


def _read(file: Path) -> Graph:
    if not file.is_file():
        raise UsageError(f"there is no shapes file {file}")
    if file.stat().st_size > MAX_SHAPES_BYTES:
        raise InputError(f"larger than the limit of {MAX_SHAPES_BYTES:,} bytes", path=str(file))
    syntax = RdfFormat.from_extension(file.suffix[1:])
    if syntax not in (RdfFormat.RDF_XML, RdfFormat.JSON_LD):
        syntax = RdfFormat.TURTLE
    text = decode(file.read_bytes(), str(file)).text
    graph = Graph()
    try:
        for quad in parse(text, syntax, base_iri=file.absolute().as_uri(), rename_blank_nodes=True):
            triple: Any = tuple(map(to_rdf, quad.triple))
            graph.add(triple)
    except SyntaxError as error:
        raise InputError(f"not valid {syntax.name}: {error.msg}", path=str(file), line=error.lineno) from None
    return graph


def _refuse_unknown_terms(shapes: Graph, path: str) -> None:
    predicates = {str(predicate) for predicate in shapes.predicates()}
    values = {str(value) for value in shapes.objects() if isinstance(value, URIRef)}
    own = (subject for file in vocabulary_files() for subject in _read(file).subjects())
    for prefix, namespace, defined, terms in (
        ("sh", _SH, [*dir(SH), *_SH_KEYWORDS], predicates),
        ("rq", PREFIXES["rq"], own, values - set(map(str, shapes.subjects()))),
    ):
        known = sorted({str(term).removeprefix(namespace) for term in defined})
        for term in sorted(terms):
            if term.startswith(namespace) and (name := term.removeprefix(namespace)) not in known:
                close = get_close_matches(name, known, 1)
                hint = f"Did you mean {prefix}:{close[0]}?" if close else ""
                raise InputError(f"there is no {prefix}:{name}. {hint}".strip(), path=path)
    if (None, SH.rule, None) in shapes or (None, SH.js, None) in shapes:
        raise InputError("sh:rule and sh:js are not run; state it with sh:sparql", path=path)


def _refuse_idle(own: Graph, shapes: Graph, classes: Set[object], path: str) -> None:
    """A file needs no target of its own if it serves, or switches off, the shapes of another."""
    subjects = {subject for subject, predicate, _ in own if str(predicate).startswith(_SH)}
    if not subjects:
        raise InputError(f"there is no shape in this file. The SHACL namespace is <{_SH}>.", path=path)
    others = shapes - own
    if not any(
        classes & {subject, *shapes.objects(subject, SH.targetClass)}
        or any((subject, target, None) in shapes for target in _OTHER_TARGETS)
        or any((subject, RDF.type, kind) in shapes for kind in _NEED_NO_TARGET)
        or (None, None, subject) in others
        for subject in subjects
    ):
        raise InputError(
            "no shape in this file has a target that can be in the graph, so it would check nothing. "
            f"For requirements, write `sh:targetClass {OSLC_RM.Requirement}`.",
            path=path,
        )


def _refuse_undefined(own: Graph, shapes: Graph, path: str) -> None:
    """To SHACL, a misspelt name is an empty shape, to which everything conforms."""
    for predicate in (SH.node, SH.property, SH.qualifiedValueShape):
        for shape in own.objects(None, predicate):
            if isinstance(shape, URIRef) and (shape, None, None) not in shapes:
                raise InputError(f"the shape <{shape}> is used, but defined nowhere", path=path)


def _refuse_malformed(shapes: Graph, path: str) -> None:
    conforms, report, _ = meta_validate(shapes, inference="none")
    if not conforms:
        faults = sorted(
            f"{report.value(result, SH.resultPath) or ''} {report.value(result, SH.resultMessage)}".strip()
            for result in report.objects(None, SH.result)
        )
        raise InputError(f"not valid SHACL: {faults[0].replace(_SH, 'sh:')}", path=path)
