"""ReqIF 1.2: an object for each requirement, with an XHTML attribute for each language."""

from collections.abc import Iterable
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any, BinaryIO

from converter.graph.build import Build
from converter.graph.documents import collections, requirements_of
from converter.graph.requirements import languages, last_changes, references, requirements
from converter.graph.subjects import Subject
from converter.model.text import NOT_IN_XML
from converter.model.version import VERSION
from converter.model.vocabulary import RQ

_REQIF = "http://www.omg.org/spec/ReqIF/20110401/reqif.xsd"
_XHTML = "http://www.w3.org/1999/xhtml"


def write_reqif(build: Build, output: BinaryIO) -> None:
    from lxml import etree

    tags, listed = sorted(languages(build)), requirements(build)
    output.write(b'<?xml version="1.0" encoding="UTF-8"?>\n')
    streaming: Any = etree
    with streaming.xmlfile(output, encoding="UTF-8") as file:
        xml = _Writer(file, last_changes(build))
        with file.element(f"{{{_REQIF}}}REQ-IF", nsmap={None: _REQIF, "xhtml": _XHTML}):
            _header(xml)
            with xml.element("CORE-CONTENT"), xml.element("REQ-IF-CONTENT"):
                _types(xml, tags)
                with xml.element("SPEC-OBJECTS"):
                    for entry in listed:
                        _object(xml, build.subject(entry.iri))
                with xml.element("SPEC-RELATIONS"):
                    for source, target in references(build):
                        _relation(xml, source, target)
                with xml.element("SPECIFICATIONS"):
                    _specification(xml, "all", "All requirements", (entry.iri for entry in listed))
                    for iri, name in collections(build):
                        if members := requirements_of(build, iri):
                            _specification(xml, iri, name, members)
    output.write(b"\n")


def _identifier(key: str) -> str:
    """An XML name that is the same in every export, so that a tool can update what it imported before."""
    return f"_{sha256(key.encode()).hexdigest()[:32]}"


def _legal(text: str) -> str:
    return NOT_IN_XML.sub("\ufffd", text)


class _Writer:
    """Streams ReqIF's elements, a line each."""

    def __init__(self, file: Any, modified: dict[str, str]) -> None:
        self._file = file
        self._modified = modified
        self.now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")

    def element(self, name: str, attributes: dict[str, str] | None = None) -> Any:
        self._file.write("\n")
        return self._file.element(f"{{{_REQIF}}}{name}", attributes)

    def text(self, name: str, text: str) -> None:
        with self.element(name):
            self._file.write(text)

    def thing(self, name: str, key: str, title: str = "", more: dict[str, str] | None = None) -> Any:
        """An element that others can refer to by `key`."""
        attributes = {"IDENTIFIER": _identifier(key), "LAST-CHANGE": self._modified.get(key, self.now)}
        if title:
            attributes["LONG-NAME"] = _legal(title)
        return self.element(name, attributes | (more or {}))

    def refer(self, role: str, kind: str, key: str) -> None:
        with self.element(role), self._file.element(f"{{{_REQIF}}}{kind}-REF"):
            self._file.write(_identifier(key))

    def paragraphs(self, text: str, language: str) -> None:
        with self._file.element(f"{{{_XHTML}}}div", {"xml:lang": language}):
            for line in _legal(text).split("\n"):
                with self._file.element(f"{{{_XHTML}}}p"):
                    self._file.write(line)
                self._file.write("\n")


def _header(xml: _Writer) -> None:
    identifier = {"IDENTIFIER": _identifier(f"header {xml.now}")}
    with xml.element("THE-HEADER"), xml.element("REQ-IF-HEADER", identifier):
        xml.text("CREATION-TIME", xml.now)
        xml.text("REQ-IF-TOOL-ID", f"reqs2ttl {VERSION}")
        xml.text("REQ-IF-VERSION", "1.0")  # the schema of ReqIF 1.2 allows no other
        xml.text("SOURCE-TOOL-ID", "reqs2ttl")
        xml.text("TITLE", "Requirements")


def _types(xml: _Writer, tags: list[str]) -> None:
    with xml.element("DATATYPES"):
        with xml.thing("DATATYPE-DEFINITION-STRING", "string", "String", {"MAX-LENGTH": "4096"}):
            pass
        with xml.thing("DATATYPE-DEFINITION-XHTML", "xhtml", "XHTML"):
            pass
    with xml.element("SPEC-TYPES"):
        with xml.thing("SPEC-OBJECT-TYPE", "requirement", "Requirement"), xml.element("SPEC-ATTRIBUTES"):
            with xml.thing("ATTRIBUTE-DEFINITION-STRING", "id", "ReqIF.ForeignID"):
                xml.refer("TYPE", "DATATYPE-DEFINITION-STRING", "string")
            for tag in tags:
                with xml.thing("ATTRIBUTE-DEFINITION-XHTML", f"text {tag}", f"Text ({tag})"):
                    xml.refer("TYPE", "DATATYPE-DEFINITION-XHTML", "xhtml")
        with xml.thing("SPEC-RELATION-TYPE", "reference", "References"):
            pass
        with xml.thing("SPECIFICATION-TYPE", "document", "Document"):
            pass


def _object(xml: _Writer, requirement: Subject) -> None:
    with xml.thing("SPEC-OBJECT", requirement.iri, requirement.name):
        xml.refer("TYPE", "SPEC-OBJECT-TYPE", "requirement")
        with xml.element("VALUES"):
            with xml.element("ATTRIBUTE-VALUE-STRING", {"THE-VALUE": _legal(requirement.name)}):
                xml.refer("DEFINITION", "ATTRIBUTE-DEFINITION-STRING", "id")
            for tag, content in sorted(requirement.texts(RQ.hasContent).items()):
                with xml.element("ATTRIBUTE-VALUE-XHTML"):
                    xml.refer("DEFINITION", "ATTRIBUTE-DEFINITION-XHTML", f"text {tag}")
                    with xml.element("THE-VALUE"):
                        xml.paragraphs(content, tag)


def _relation(xml: _Writer, source: str, target: str) -> None:
    with xml.thing("SPEC-RELATION", f"{source} references {target}"):
        xml.refer("TYPE", "SPEC-RELATION-TYPE", "reference")
        xml.refer("SOURCE", "SPEC-OBJECT", source)
        xml.refer("TARGET", "SPEC-OBJECT", target)


def _specification(xml: _Writer, key: str, title: str, members: Iterable[str]) -> None:
    with xml.thing("SPECIFICATION", f"specification {key}", title):
        xml.refer("TYPE", "SPECIFICATION-TYPE", "document")
        with xml.element("CHILDREN"):
            for member in members:
                with xml.thing("SPEC-HIERARCHY", f"{key} holds {member}"):
                    xml.refer("OBJECT", "SPEC-OBJECT", member)
