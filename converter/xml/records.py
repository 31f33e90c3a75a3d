"""A row as a resource, with a property for each named field and column, and nothing else of its content."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from pyoxigraph import Literal, NamedNode

from converter.model.errors import UsageError
from converter.model.findings import Finding
from converter.model.iris import escape
from converter.model.properties import (
    NamedProperty,
    absolute_iri,
    checked_iri,
    column_properties,
    named_property,
)
from converter.model.units import Description, Statement
from converter.model.vocabulary import DCTERMS, RDF, RQ
from converter.xml.parsing import parse
from converter.xml.settings import FieldSettings, XmlSettings
from converter.xml.xpath import Selector, selector


class Field(NamedTuple):
    named: NamedProperty
    selector: Selector


@dataclass(frozen=True)
class RecordContext:
    source_name: str
    iri_template: str
    fields: tuple[Field, ...]
    columns: tuple[NamedProperty, ...]


def record_context(settings: XmlSettings, base_iri: str) -> RecordContext:
    template = absolute_iri(settings.iri_template or f"{base_iri}{escape(settings.name)}/{{key}}", base_iri)
    checked_iri(template.replace("{key}", "key"), "iri_template")
    if "{key}" not in template.partition("#")[0]:
        raise UsageError("iri_template must hold {key} before any #")
    fields = []
    for name, given in settings.fields.items():
        field = FieldSettings(xpath=given) if isinstance(given, str) else given
        named = named_property(name, field, settings.name, base_iri)
        fields.append(Field(named, selector(field.xpath, settings.namespaces)))
    columns = column_properties(settings.columns, settings.name, base_iri)
    return RecordContext(settings.name, template, tuple(fields), columns)


def describe_record(context: RecordContext, row: tuple[str, bytes | str, Any]) -> Description:
    key, content, cells = row
    root = parse(content)
    subject = NamedNode(context.iri_template.replace("{key}", escape(key, keep="/")))
    identifier = Literal(key.encode(errors="backslashreplace").decode())
    triples: list[Statement] = [(subject, RDF.type, RQ.Record), (subject, DCTERMS.identifier, identifier)]
    findings: list[Finding] = []
    values = [(named, chosen.values(root)) for named, chosen in context.fields]
    values += [(named, cells[named.name]) for named in context.columns]
    for named, texts in values:
        for value in named.literals(texts, key, findings):
            triples.append((subject, named.predicate, value))
    return Description(subject.value, list(dict.fromkeys(triples)), findings)
