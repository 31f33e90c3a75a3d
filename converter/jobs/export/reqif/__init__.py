"""ReqIF 1.2, in the part of it that other tools import: docs/reqif.md says what goes where."""

import time
import zipfile
from collections import Counter
from collections.abc import Iterable
from typing import Any, BinaryIO

from converter.graph.baseline import baseline, project_name
from converter.graph.build import Build
from converter.graph.documents import collections, requirements_of
from converter.graph.requirements import Listed, languages, last_changes, requirements
from converter.graph.subjects import Subject
from converter.jobs.export.reqif.attributes import Attribute, attributes_of_all
from converter.jobs.export.reqif.links import TYPE_NAMES, Links, links_of_all
from converter.jobs.export.reqif.writer import ReqifWriter, legal, open_writer
from converter.model import reqif
from converter.model.version import VERSION
from converter.model.vocabulary import DCTERMS, RQ

_ID = Attribute("id", reqif.ID, "STRING")
_COPY_OF = Attribute("copy of", reqif.COPY_OF, "STRING")
_NAME = Attribute("name", reqif.NAME, "XHTML")
_TEXT = Attribute("text", reqif.TEXT, "XHTML")
_LINKS = Attribute("links", reqif.LINKS, "XHTML")
_DATATYPES = {
    "STRING": {"MAX-LENGTH": "4096"},
    "INTEGER": {"MIN": str(-(2**63)), "MAX": str(2**63 - 1)},
    "XHTML": {},
}


def write_reqifz(build: Build, output: BinaryIO) -> None:
    member = zipfile.ZipInfo("requirements.reqif", time.localtime()[:6])
    member.compress_type, member.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
    with zipfile.ZipFile(output, "w") as archive, archive.open(member, "w") as file:
        packed: Any = file
        write_reqif(build, packed)


def write_reqif(build: Build, output: BinaryIO) -> None:
    listed = requirements(build)
    ids = _exported_ids(listed)
    texts = {
        tag: Attribute(f"text {tag}", f"Text ({tag})", "XHTML", reqif.LANGUAGE_PREFIX + tag)
        for tag in sorted(languages(build))
    }
    leading = _leading_languages(build)
    attributes = attributes_of_all(
        build, reserved=[each.name for each in (_COPY_OF, _LINKS, *texts.values())]
    )
    links = links_of_all(build, ids)
    # StrictDoc wants an object's values in this order, with those of one line before the text.
    short = [each for each in attributes.values() if each.kind != "XHTML"]
    long = [each for each in attributes.values() if each.kind == "XHTML"]
    defined = [_ID, _COPY_OF, *short, _NAME, _TEXT, *texts.values(), *long, _LINKS]
    position = {attribute: number for number, attribute in enumerate(defined)}
    with open_writer(output, last_changes(build)) as xml:
        _header(xml, build)
        with xml.element("CORE-CONTENT"), xml.element("REQ-IF-CONTENT"):
            _types(xml, defined)
            with xml.element("SPEC-OBJECTS"):
                for iri, identifier in ids.items():
                    requirement = build.subject(iri)
                    values = {_ID: [identifier], **_copy(requirement, leading)}
                    values |= {texts[tag]: [text] for tag, text in requirement.texts(RQ.hasContent).items()}
                    values |= {attributes[key]: own for key, own in requirement.attributes.items()}
                    values[_LINKS] = ["\n".join(links.listed[iri])] if iri in links.listed else []
                    _object(xml, iri, identifier, sorted(values.items(), key=lambda pair: position[pair[0]]))
            _relations(xml, links)
            with xml.element("SPECIFICATIONS"):
                for key, title, members in _specifications(build, list(ids)):
                    _specification(xml, f"{_project_key(build)} {key}", title, members)


def _exported_ids(listed: list[Listed]) -> dict[str, str]:
    """By IRI. An ID that two sources have gets its source's name before it."""
    counts = Counter(each.id.casefold() for each in listed)
    return {
        iri: f"{source}/{name}" if source and counts[name.casefold()] > 1 else name
        for iri, name, source in listed
    }


def _leading_languages(build: Build) -> list[str]:
    tables = build.requirement_settings()
    return [table.get("source_language") or table["default_language"] for table in tables]


def _project_key(build: Build) -> str:
    """Many projects leave the base IRI as it is, so the first source tells them apart."""
    first = next(iter(build.requirement_settings()), {})
    return f"{build.base_iri} {first.get('address') or first.get('source')}"


def _copy(requirement: Subject, leading: list[str]) -> dict[Attribute, list[str]]:
    """One language, under the names that every tool knows."""
    contents = requirement.texts(RQ.hasContent)
    language = next((tag for tag in (*leading, *contents) if tag in contents), None)
    if not language:
        return {}
    title, text = requirement.texts(DCTERMS.title).get(language, ""), contents[language]
    first, _, rest = text.partition("\n")
    # Where there is no heading, the title is the text's first sentence, which must stay in it.
    if rest and first == title and not title.endswith((".", ":", "!", "?", "。")):
        text = rest
    return {
        _COPY_OF: [f"{language} {reqif.digest(legal(title), legal(text))}"],
        _NAME: [title],
        _TEXT: [text],
    }


def _header(xml: ReqifWriter, build: Build) -> None:
    with xml.header(f"header {_project_key(build)} {xml.now}"):
        if lines := [str(each) for each in baseline(build)]:
            xml.text("COMMENT", "\n".join(lines))
        xml.text("CREATION-TIME", xml.now)
        xml.text("REQ-IF-TOOL-ID", f"reqs2ttl {VERSION}")
        xml.text("REQ-IF-VERSION", "1.0")  # the schema of ReqIF 1.2 allows no other
        xml.text("SOURCE-TOOL-ID", "reqs2ttl")
        xml.text("TITLE", project_name(build))


def _types(xml: ReqifWriter, attributes: list[Attribute]) -> None:
    with xml.element("DATATYPES"):
        for kind, bounds in _DATATYPES.items():
            with xml.thing(f"DATATYPE-DEFINITION-{kind}", kind.lower(), kind.title(), bounds):
                pass
    with xml.element("SPEC-TYPES"):
        with xml.thing("SPEC-OBJECT-TYPE", "requirement", "Requirement"), xml.element("SPEC-ATTRIBUTES"):
            for key, name, kind, description in attributes:
                more = {"DESC": description} if description else {}
                with xml.thing(f"ATTRIBUTE-DEFINITION-{kind}", key, name, more):
                    xml.refer("TYPE", f"DATATYPE-DEFINITION-{kind}", kind.lower())
        for name in TYPE_NAMES.values():
            with xml.thing("SPEC-RELATION-TYPE", f"relation {name}", name):
                pass
        with xml.thing("SPECIFICATION-TYPE", "document", "Document"):
            pass


def _object(xml: ReqifWriter, iri: str, identifier: str, values: list[tuple[Attribute, list[str]]]) -> None:
    with xml.thing("SPEC-OBJECT", iri, identifier):
        xml.refer("TYPE", "SPEC-OBJECT-TYPE", "requirement")
        with xml.element("VALUES"):
            for attribute, own in values:
                if any(own):
                    _value(xml, attribute, own)


def _value(xml: ReqifWriter, attribute: Attribute, values: list[str]) -> None:
    kind = attribute.kind
    with xml.element(f"ATTRIBUTE-VALUE-{kind}", {} if kind == "XHTML" else {"THE-VALUE": legal(values[0])}):
        xml.refer("DEFINITION", f"ATTRIBUTE-DEFINITION-{kind}", attribute.key)
        if kind == "XHTML":
            with xml.element("THE-VALUE"):
                xml.xhtml(values)


def _relations(xml: ReqifWriter, links: Links) -> None:
    with xml.element("SPEC-RELATIONS"):
        for source, target, name in links.relations:
            with xml.thing("SPEC-RELATION", f"{source} references {target}"):
                xml.refer("TYPE", "SPEC-RELATION-TYPE", f"relation {name}")
                xml.refer("SOURCE", "SPEC-OBJECT", source)
                xml.refer("TARGET", "SPEC-OBJECT", target)


def _specifications(build: Build, iris: list[str]) -> list[tuple[str, str, list[str]]]:
    """Key, title and members. Tools take an object in two for two, so the longest document gets it."""
    documents = [(iri, name, requirements_of(build, iri)) for iri, name in collections(build)]
    left, members = dict.fromkeys(iris), {}
    for iri, _, own in sorted(documents, key=lambda document: -len(document[2])):
        members[iri] = [member for member in own if member in left]
        for member in members[iri]:
            del left[member]
    found = [(iri, name, members[iri]) for iri, name, _ in documents if members[iri]]
    rest = ("all", "Other requirements" if found else project_name(build), list(left))
    return [*found, rest] if left else found


def _specification(xml: ReqifWriter, key: str, title: str, members: Iterable[str]) -> None:
    with xml.thing("SPECIFICATION", f"specification {key}", title):
        xml.refer("TYPE", "SPECIFICATION-TYPE", "document")
        with xml.element("CHILDREN"):
            for member in members:
                with xml.thing("SPEC-HIERARCHY", f"{key} holds {member}"):
                    xml.refer("OBJECT", "SPEC-OBJECT", member)
