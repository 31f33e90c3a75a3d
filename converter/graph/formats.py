"""Writing a query's result, or the whole graph, in a W3C format."""

import re
from collections.abc import Iterable
from typing import Any, BinaryIO

from pyoxigraph import (
    DefaultGraph,
    QueryBoolean,
    QueryResultsFormat,
    QuerySolutions,
    RdfFormat,
    Triple,
    serialize,
)

from converter.graph.build import Build
from converter.model.errors import InputError
from converter.model.text import NOT_IN_XML
from converter.model.vocabulary import PREFIXES

# By file ending, the default first.
RESULT_FORMATS = {
    "json": QueryResultsFormat.JSON,
    "xml": QueryResultsFormat.XML,
    "csv": QueryResultsFormat.CSV,
    "tsv": QueryResultsFormat.TSV,
}
RDF_FORMATS = {
    "ttl": RdfFormat.TURTLE,
    "jsonld": RdfFormat.JSON_LD,
    "nt": RdfFormat.N_TRIPLES,
    "rdf": RdfFormat.RDF_XML,
    "nq": RdfFormat.N_QUADS,
    "trig": RdfFormat.TRIG,
    "n3": RdfFormat.N3,
}
# The other names that users give them.
RDF_ENDINGS = {"turtle": "ttl", "ntriples": "nt", "rdfxml": "rdf", "xml": "rdf", "json": "jsonld"} | {
    ending: ending for ending in RDF_FORMATS
}

Writable = QuerySolutions | QueryBoolean | Iterable[Triple]

# The library writes these without complaint: a control character, U+FFFE or U+FFFF, and a property that
# ends in no XML name.
_NAMELESS_ELEMENT = b"<oxprefix: "


class UnfitFormat(InputError):
    def __init__(self, reason: str) -> None:
        super().__init__(f"{reason}. Ask for another format.")


def write_result(result: Writable, output: BinaryIO, ending: str) -> None:
    checked: Any = _XmlOutput(output) if ending in ("xml", "rdf") else output
    if isinstance(result, QuerySolutions | QueryBoolean):
        result.serialize(checked, RESULT_FORMATS[ending])
        return
    try:
        serialize(result, checked, RDF_FORMATS[ending], prefixes=PREFIXES if ending == "ttl" else None)
    except OSError as error:
        if "does not support" in str(error):  # a triple term in JSON-LD
            raise UnfitFormat(str(error)) from None
        raise


def write_graph(ending: str, build: Build, output: BinaryIO) -> None:
    checked: Any = _XmlOutput(output) if ending == "rdf" else output
    try:
        build.store.dump(checked, RDF_FORMATS[ending], from_graph=DefaultGraph(), prefixes=PREFIXES)
    except UnfitFormat:
        raise InputError(f"{_unfit_for_xml(build)}. Export to .ttl, .nt or .jsonld instead.") from None


def _unfit_for_xml(build: Build) -> str:
    for subject, name, value, _ in build.store:
        if NOT_IN_XML.search(value.value):
            return f"XML cannot hold a control character in the {name} of {subject}"
        if not re.search(r"[^\W\d][\w.-]*$", name.value):
            return f"RDF/XML cannot write {name}, since it does not end in an XML name"
    return "RDF/XML cannot hold this graph"


class _XmlOutput:
    def __init__(self, output: BinaryIO) -> None:
        self._output = output
        self._tail = b""  # a match may span two writes

    def write(self, data: bytes) -> int:
        recent = self._tail + data
        if _NAMELESS_ELEMENT in recent or NOT_IN_XML.search(recent.decode(errors="ignore")):
            raise UnfitFormat("the answer holds a character or property that XML cannot")
        self._tail = recent[-len(_NAMELESS_ELEMENT) :]
        return self._output.write(data)

    def flush(self) -> None:
        self._output.flush()
