"""Writes small ReqIF files, and reads back what a build made of them."""

import io
import zipfile
from xml.sax.saxutils import quoteattr

from rdflib import DCTERMS, RDF, Literal, URIRef

from tests.repositories import graph_of_files

# What tells where a requirement stands, and not what it says.
_PLACES = {"type", "identifier", "hasId", "hasSource", "hasSection", "missingLanguage"}


def requirements_in(data):
    """ID → the last part of each property → its values: `text@en`, a number, or the last part of an IRI."""
    graph, found = graph_of_files(data), {}
    for subject in graph.subjects(RDF.type, URIRef("http://open-services.net/ns/rm#Requirement")):
        said = found[str(graph.value(subject, DCTERMS.identifier))] = {}
        for predicate, value in sorted(graph.predicate_objects(subject)):
            name = predicate.replace("#", "/").rpartition("/")[2]
            if name not in _PLACES and predicate != DCTERMS.hasPart:
                said.setdefault(name, []).append(_shown(value))
    return found


def _shown(value):
    if not isinstance(value, Literal):
        return value.rpartition("/requirement/")[2]
    return f"{value}@{value.language}" if value.language else value.toPython()


def reqif(objects, relations=(), specifications=None):
    """`objects`: IDENTIFIER → {"@type" or an attribute's name: value}. A value's form chooses its datatype.

    `relations` are (source, type, target), and a specification is nested {IDENTIFIER: children}.
    """
    types = {}
    for values in objects.values():
        own = types.setdefault(values.get("@type", "Requirement"), {})
        own |= {name: _kind(value) for name, value in values.items() if name != "@type"}
    lists = (value for values in objects.values() for value in values.values() if isinstance(value, list))
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<REQ-IF xmlns="http://www.omg.org/spec/ReqIF/20110401/reqif.xsd">',
        "<CORE-CONTENT><REQ-IF-CONTENT><DATATYPES><DATATYPE-DEFINITION-ENUMERATION><SPECIFIED-VALUES>",
        *(f'<ENUM-VALUE IDENTIFIER="e-{name}" LONG-NAME="{name}"/>' for names in lists for name in names),
        "</SPECIFIED-VALUES></DATATYPE-DEFINITION-ENUMERATION></DATATYPES><SPEC-TYPES>",
        *(_type(name, definitions) for name, definitions in types.items()),
        *(f'<SPEC-RELATION-TYPE IDENTIFIER="r-{kind}" LONG-NAME="{kind}"/>' for _, kind, _ in relations),
        "</SPEC-TYPES><SPEC-OBJECTS>",
        *(_object(identifier, values) for identifier, values in objects.items()),
        "</SPEC-OBJECTS><SPEC-RELATIONS>",
        *(
            f"<SPEC-RELATION>{_refer('TYPE', 'SPEC-RELATION-TYPE', f'r-{kind}')}"
            f"{_refer('SOURCE', 'SPEC-OBJECT', source)}{_refer('TARGET', 'SPEC-OBJECT', target)}"
            "</SPEC-RELATION>"
            for source, kind, target in relations
        ),
        "</SPEC-RELATIONS><SPECIFICATIONS>",
        *(
            f'<SPECIFICATION LONG-NAME="{name}">{_children(nodes)}</SPECIFICATION>'
            for name, nodes in (specifications or {}).items()
        ),
        "</SPECIFICATIONS></REQ-IF-CONTENT></CORE-CONTENT></REQ-IF>",
    ]
    return "\n".join(lines)


def archive(members, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as file:
        for name, content in members.items():
            file.writestr(name, content)
    return packed.getvalue()


def _kind(value):
    if isinstance(value, str):
        return "XHTML" if value.startswith("<div") else "DATE" if "T00:" in value else "STRING"
    return {bool: "BOOLEAN", int: "INTEGER", list: "ENUMERATION"}[type(value)]


def _refer(role, kind, identifier):
    return f"<{role}><{kind}-REF>{identifier}</{kind}-REF></{role}>"


def _type(name, definitions):
    inner = "".join(
        f'<ATTRIBUTE-DEFINITION-{kind} IDENTIFIER="{name}-{label}" LONG-NAME="{label}"/>'
        for label, kind in definitions.items()
    )
    opening = f'<SPEC-OBJECT-TYPE IDENTIFIER="t-{name}" LONG-NAME="{name}">'
    return f"{opening}<SPEC-ATTRIBUTES>{inner}</SPEC-ATTRIBUTES></SPEC-OBJECT-TYPE>"


def _object(identifier, values):
    name = values.get("@type", "Requirement")
    inner = "".join(_value(f"{name}-{label}", value) for label, value in values.items() if label != "@type")
    kind = _refer("TYPE", "SPEC-OBJECT-TYPE", f"t-{name}")
    return f'<SPEC-OBJECT IDENTIFIER="{identifier}">{kind}\n<VALUES>{inner}</VALUES>\n</SPEC-OBJECT>'


def _value(definition, value):
    kind, attribute, inner = _kind(value), "", ""
    if kind == "XHTML":
        inner = f"<THE-VALUE>{value}</THE-VALUE>"
    elif kind == "ENUMERATION":
        inner = f"<VALUES>{''.join(f'<ENUM-VALUE-REF>e-{name}</ENUM-VALUE-REF>' for name in value)}</VALUES>"
    else:
        attribute = f" THE-VALUE={quoteattr(str(value).lower() if kind == 'BOOLEAN' else str(value))}"
    inner += _refer("DEFINITION", f"ATTRIBUTE-DEFINITION-{kind}", definition)
    return f"<ATTRIBUTE-VALUE-{kind}{attribute}>{inner}</ATTRIBUTE-VALUE-{kind}>"


def _children(nodes):
    inner = "".join(
        f"<SPEC-HIERARCHY>{_refer('OBJECT', 'SPEC-OBJECT', identifier)}{_children(below)}</SPEC-HIERARCHY>"
        for identifier, below in nodes.items()
    )
    return f"<CHILDREN>{inner}</CHILDREN>"
