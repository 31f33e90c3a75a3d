"""A SHACL result as a finding, at the file and line that a person has to open."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any
from urllib.parse import unquote

from pyoxigraph import NamedNode
from rdflib import SH, Graph, Literal, URIRef

from converter.model.findings import Finding, Severity, in_source
from converter.model.vocabulary import DCTERMS, PREFIXES, RQ, SCHEMA, prefixed

_SEVERITIES: dict[object, Severity] = {SH.Warning: "warning", SH.Info: "info"}
_LONGEST_VALUE = 60


def as_finding(graph: Graph, triples: Iterable[tuple[Any, Any, Any]]) -> Finding:
    """`triples` are pyshacl's for one result. It gives most nodes as (graph, node)."""
    own = None
    source_shape: Any = None
    values = defaultdict(list)
    for subject, predicate, value in triples:
        own = own or subject
        if subject == own:  # the others are the details of nested shapes
            values[predicate].append(value[1] if isinstance(value, tuple) else value)
            source_shape = value if predicate == SH.sourceShape else source_shape
    focus, path, value, severity = (
        next(iter(values[key]), None) for key in (SH.focusNode, SH.resultPath, SH.value, SH.resultSeverity)
    )
    if isinstance(focus, Literal):  # a target of sh:targetObjectsOf; its holder has the file
        shapes, shape = source_shape
        holders = [
            (holder, predicate)
            for predicate in shapes.objects(shape, SH.targetObjectsOf)
            for holder in graph.subjects(predicate, focus)
        ]
        focus, path = min(holders, default=(focus, path))
    unit = _owner(graph, focus)
    about = [_first(graph, unit, DCTERMS.identifier) or _short(focus)]
    if isinstance(path, URIRef):
        about.append(_short(path))
    if value is not None and value != focus:
        about.append(_short(value))
    # Of several messages: the English one, else one without a language.
    messages = sorted(values[SH.resultMessage], key=lambda m: (m.language != "en", bool(m.language), str(m)))
    reason = _plain(messages[0]) if messages else _short(values[SH.sourceConstraintComponent][0])
    source = _first(graph, _holder(graph, unit, DCTERMS.hasPart) or unit, RQ.sourceName)
    message = in_source(" ".join(f"{' '.join(about)}: {reason}".split()), source)
    return Finding(
        "shape", _SEVERITIES.get(severity, "error"), *_place(graph, unit, focus, path, value), message
    )


def focus_iri(triples: Iterable[tuple[Any, Any, Any]]) -> str:
    _, node = next(value for _, predicate, value in triples if predicate == SH.focusNode)
    return str(node)


def _plain(message: str) -> str:
    """pyshacl's own messages spell values as Python calls, and point to details that a finding lacks."""
    message = re.sub(r'Literal\("([^"]*)"[^)]*, datatype=xsd:(?:integer|decimal|boolean)\)', r"\1", message)
    message = re.sub(r'Literal\(("[^"]*")[^)]*\)', r"\1", message)
    return message.partition(" See details for more info")[0]


def _first(graph: Graph, subject: Any, predicate: NamedNode) -> Any:
    return min(graph.objects(subject, URIRef(predicate.value)), default=None)  # type: ignore[type-var]


def _holder(graph: Graph, node: Any, *predicates: NamedNode) -> Any:
    holders = (holder for predicate in predicates for holder in graph.subjects(URIRef(predicate.value), node))
    return min(holders, default=None)  # type: ignore[type-var]


def _owner(graph: Graph, node: Any) -> Any:
    """The requirement, part, document, page or record that a node belongs to."""
    inner = _holder(graph, node, RQ.hasReference, RQ.hasInclude, RQ.hasHeading, RQ.hasCell) or node
    return _holder(graph, inner, RQ.hasSource, RQ.hasSection, RQ.hasLink, RQ.hasTable) or node


def _place(graph: Graph, unit: Any, focus: Any, path: Any, value: Any) -> tuple[str, int | None]:
    files = list(graph.objects(unit, URIRef(RQ.hasSource.value)))
    if not files:
        return str(_first(graph, unit, SCHEMA.url) or unit), None
    holder = _holder(graph, focus, RQ.hasReference, RQ.hasInclude, RQ.hasHeading)
    language = getattr(value, "language", None) or getattr(_first(graph, focus, RQ.heading), "language", None)

    def unlikeliness(file: Any) -> tuple[bool, bool, bool, str]:
        return (
            file not in (focus, holder, value),
            not isinstance(path, URIRef) or (file, path, value) not in graph,
            str(_first(graph, file, RQ.language)) != language,
            str(file),
        )

    file = min(files, key=unlikeliness)
    line = str(_first(graph, focus, RQ.line) or _first(graph, file, RQ.line))
    return str(_first(graph, file, RQ.path) or file), int(line) if line.isdigit() else _key_line(
        graph, file, path
    )


def _key_line(graph: Graph, file: Any, path: Any) -> int:
    """The line of the front matter key that the path stands for, else the first."""
    if not str(path).startswith(PREFIXES["fm"]):
        return 1
    markdown = str(_first(graph, file, RQ.markdown))
    name = unquote(str(path).removeprefix(PREFIXES["fm"]))
    outermost = name.partition(".")[0]
    key = re.search(rf"(?m)^[\"']?(?:{re.escape(name)}|{re.escape(outermost)})[\"']? *[:=]", markdown)
    return markdown.count("\n", 0, key.start()) + 1 if key else 1


def _short(node: Any) -> str:
    if isinstance(node, Literal):
        text = node if len(node) <= _LONGEST_VALUE else f"{node[:_LONGEST_VALUE]}…"
        return f'"{text}"' + (f"@{node.language}" if node.language else "")
    return prefixed(str(node), {**PREFIXES, "sh": str(SH)}) or f"<{node}>"
