"""The properties that the settings name: an XML field or a row's column."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from pyoxigraph import Literal, NamedNode

from converter.model.errors import UsageError
from converter.model.findings import Finding
from converter.model.iris import escape
from converter.model.literals import XSD_TYPES, rdf_language_tag, typed_literal
from converter.model.settings.columns import NamedColumns, PropertySettings, column_settings
from converter.model.settings.tables import suggestion
from converter.model.vocabulary import DCTERMS, PREFIXES, RDF, prefixed


@dataclass(frozen=True)
class NamedProperty:
    name: str
    iri: str
    datatype: str | None
    language: str | None

    @cached_property
    def predicate(self) -> NamedNode:
        return NamedNode(self.iri)

    def literals(self, texts: Iterable[str], key: str, findings: list[Finding]) -> Iterator[Literal]:
        for text in texts:
            if not self.datatype:
                yield Literal(text, language=self.language)
            elif text:
                value = typed_literal(text, self.datatype)
                if value is None:
                    kind = prefixed(self.datatype) or self.datatype
                    message = f"{self.name} is {text[:60]!r}, which is no {kind}; it is kept as a string"
                    findings.append(Finding("wrong-datatype", "warning", key, None, message))
                yield Literal(text) if value is None else value


def named_property(name: str, given: PropertySettings, source_name: str, base_iri: str) -> NamedProperty:
    default = f"{base_iri}{escape(source_name)}#{escape(name)}"
    iri = checked_iri(absolute_iri(given.iri, base_iri) if given.iri else default, name)
    if iri in (RDF.type.value, DCTERMS.identifier.value):
        raise UsageError(f"the field {name} cannot be {given.iri}, which every record has already")
    language = given.language and rdf_language_tag(given.language)
    if given.language and not language:
        raise UsageError(f"{name}: {given.language!r} is not a language tag")
    return NamedProperty(name, iri, given.datatype and _datatype(given.datatype, name), language)


def column_properties(columns: NamedColumns, source_name: str, base_iri: str) -> tuple[NamedProperty, ...]:
    return tuple(
        named_property(each.column, each, source_name, base_iri) for each in column_settings(columns)
    )


def absolute_iri(name: str, base_iri: str) -> str:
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


def checked_iri(iri: str, place: str) -> str:
    try:
        return NamedNode(iri).value
    except ValueError as error:
        raise UsageError(f"{place}: {iri} is not an IRI: {error}") from None


def _datatype(name: str, field: str) -> str:
    iri = checked_iri(absolute_iri(name, PREFIXES["xsd"]), field)
    local = iri.removeprefix(PREFIXES["xsd"])
    if local != iri and local not in XSD_TYPES:
        raise UsageError(f"{field}: there is no datatype {name}. {suggestion(local, XSD_TYPES)}")
    return iri
