"""A row as a resource, with a property for each named field and nothing else of its content."""

from dataclasses import dataclass
from functools import cached_property

from pyoxigraph import Literal, NamedNode

from converter.model.errors import UsageError
from converter.model.findings import Finding
from converter.model.iris import escape
from converter.model.settings.tables import suggestion
from converter.model.units import Description, Statement
from converter.model.vocabulary import DCTERMS, PREFIXES, RDF, RQ, prefixed
from converter.xml.literals import XSD_TYPES, typed_literal
from converter.xml.parsing import parse
from converter.xml.settings import FieldSettings, XmlSettings
from converter.xml.xpath import Selector, selector


@dataclass(frozen=True)
class Field:
    name: str
    selector: Selector
    iri: str
    datatype: str | None
    language: str | None

    @cached_property
    def predicate(self) -> NamedNode:
        return NamedNode(self.iri)


@dataclass(frozen=True)
class RecordContext:
    source_name: str
    iri_template: str
    fields: tuple[Field, ...]


def record_context(settings: XmlSettings, base_iri: str) -> RecordContext:
    home = base_iri + escape(settings.name)
    template = _absolute(settings.iri_template or f"{home}/{{key}}", base_iri)
    _check_iri(template.replace("{key}", "key"), "iri_template")
    if "{key}" not in template.partition("#")[0]:
        raise UsageError("iri_template must hold {key} before any #")
    fields = []
    for name, given in settings.fields.items():
        field = FieldSettings(xpath=given) if isinstance(given, str) else given
        iri = _check_iri(_absolute(field.iri, base_iri) if field.iri else f"{home}#{escape(name)}", name)
        if iri in (RDF.type.value, DCTERMS.identifier.value):
            raise UsageError(f"the field {name} cannot be {field.iri}, which every record has already")
        datatype = field.datatype and _datatype(field.datatype, name)
        language = field.language and _language(field.language, name)
        fields.append(Field(name, selector(field.xpath, settings.namespaces), iri, datatype, language))
    return RecordContext(settings.name, template, tuple(fields))


def _absolute(name: str, base_iri: str) -> str:
    prefix, colon, local = name.partition(":")
    if not colon:
        return base_iri + name
    if prefix in PREFIXES:
        return PREFIXES[prefix] + local
    if "/" not in local and ":" not in local:
        raise UsageError(
            f"{name} has an unknown prefix; write the whole IRI. Known are: {', '.join(PREFIXES)}."
        )
    return name


def _check_iri(iri: str, place: str) -> str:
    try:
        return NamedNode(iri).value
    except ValueError as error:
        raise UsageError(f"{place}: {iri} is not an IRI: {error}") from None


def _datatype(name: str, field: str) -> str:
    iri = _check_iri(_absolute(name, PREFIXES["xsd"]), field)
    local = iri.removeprefix(PREFIXES["xsd"])
    if local != iri and local not in XSD_TYPES:
        raise UsageError(f"{field}: there is no datatype {name}. {suggestion(local, XSD_TYPES)}")
    return iri


def _language(tag: str, field: str) -> str | None:
    try:
        return Literal("", language=tag.replace("_", "-")).language
    except ValueError:
        raise UsageError(f"{field}: {tag!r} is not a language tag") from None


def describe_record(context: RecordContext, row: tuple[str, bytes | str]) -> Description:
    key, content = row
    root = parse(content)
    subject = NamedNode(context.iri_template.replace("{key}", escape(key, keep="/")))
    identifier = Literal(key.encode(errors="backslashreplace").decode())
    triples: list[Statement] = [(subject, RDF.type, RQ.Record), (subject, DCTERMS.identifier, identifier)]
    findings = []
    for field in context.fields:
        for text in field.selector.values(root):
            if not field.datatype:
                triples.append((subject, field.predicate, Literal(text, language=field.language)))
            elif text:
                value = typed_literal(text, field.datatype)
                if value is None:
                    kind = prefixed(field.datatype) or field.datatype
                    message = f"{field.name} is {text[:60]!r}, which is no {kind}; it is kept as a string"
                    findings.append(Finding("wrong-datatype", "warning", key, None, message))
                triples.append((subject, field.predicate, Literal(text) if value is None else value))
    return Description(subject.value, list(dict.fromkeys(triples)), findings)
