"""What each source has brought, and its XML records as a table."""

from typing import NamedTuple
from urllib.parse import unquote

from pyoxigraph import NamedNode

from converter.graph.build import Build
from converter.graph.columns import Columns
from converter.graph.places import source_in_iri
from converter.model.text import natural_order
from converter.model.vocabulary import DCTERMS, RDF, RQ


class FieldValues(NamedTuple):
    name: str
    predicate: NamedNode
    records: dict[str, list[str]]  # by value, the most common first; those without one are under ""


def by_source(build: Build, kind: str) -> dict[str, list[str]]:
    """The records, pages or documents, in the order of their keys."""
    rows = build.select(f"""SELECT ?key ?unit ?source {{
        ?unit a <{kind}> ; dcterms:identifier ?key OPTIONAL {{ ?unit rq:sourceName ?source }} }}""")
    found: dict[str, list[str]] = {}
    for key, iri, source in sorted(rows, key=lambda row: (natural_order(row[0]), row)):
        found.setdefault(source if kind == RQ.Document.value else source_in_iri(iri, key), []).append(iri)
    return dict(sorted(found.items()))


def fields(build: Build, source: str) -> list[FieldValues]:
    records, columns = build.derived(by_source, RQ.Record.value).get(source, []), Columns(build.store)
    found: dict[str, FieldValues] = {}
    for predicate in map(NamedNode, build.derived(properties_of, RQ.Record.value)):
        column = columns.whole(predicate)
        by_value: dict[str, list[str]] = {}
        for record in records:
            for value in dict.fromkeys(column.get(record, [""])):
                by_value.setdefault(value, []).append(record)
        if any(record in column for record in records):
            name = local_name(predicate.value)
            name = predicate.value if name in found else name
            values = sorted(by_value, key=lambda value: (-len(by_value[value]), natural_order(value), value))
            found[name] = FieldValues(name, predicate, {value: by_value[value] for value in values})
    return list(found.values())


def properties_of(build: Build, kind: str) -> list[str]:
    """Without the type and the key, which each has."""
    found = build.column(f"SELECT DISTINCT ?property {{ ?unit a <{kind}> ; ?property ?value }}")
    return sorted(set(found) - {RDF.type.value, DCTERMS.identifier.value})


def local_name(iri: str) -> str:
    return unquote(iri.replace("#", "/").rstrip("/").rpartition("/")[2])
