"""A query's result on stdout."""

import sys
from typing import Any

from pyoxigraph import Literal, NamedNode, QueryBoolean, QueryTriples

from converter.cli.options import RecordFormat
from converter.graph.formats import RDF_ENDINGS, RESULT_FORMATS, write_result
from converter.graph.sparql import QueryResult
from converter.model.errors import UsageError
from converter.model.vocabulary import prefixed


def print_result(result: QueryResult, chosen: str | None) -> None:
    if isinstance(result, QueryTriples):
        _print_triples(result, chosen or "turtle")
        return
    chosen = chosen or ("table" if sys.stdout.isatty() else "csv")
    if isinstance(result, QueryBoolean) and chosen in ("table", "csv", "tsv"):
        print("true" if result else "false")
    elif chosen in RESULT_FORMATS:
        write_result(result, sys.stdout.buffer, chosen)
        print(end="\n" if chosen in ("json", "xml") else "")
    elif chosen == "table" and not isinstance(result, QueryBoolean):
        _print_terms([variable.value for variable in result.variables], result, chosen)
    else:
        raise UsageError(f"--format {chosen} is for CONSTRUCT and DESCRIBE; use table, csv, tsv, json or xml")


def print_bundled(chosen: str | None) -> None:
    from converter.cli.records import print_records
    from converter.graph.bundled import bundled_queries

    if chosen not in (None, *RecordFormat):
        raise UsageError("--list prints as table, csv or json")
    rows = [
        (each.name, " ".join(p.name for p in each.parameters), each.description) for each in bundled_queries()
    ]
    print_records(["name", "parameters", "description"], rows, RecordFormat(chosen) if chosen else None)


def _print_triples(triples: QueryTriples, chosen: str) -> None:
    if chosen in RDF_ENDINGS:
        write_result(triples, sys.stdout.buffer, RDF_ENDINGS[chosen])
    elif chosen == "tsv":
        raise UsageError("--format tsv is for SELECT; use turtle, ntriples, jsonld or rdfxml")
    else:
        _print_terms(["subject", "predicate", "object"], triples, chosen)


def _print_terms(columns: list[str], rows: Any, chosen: str) -> None:
    from converter.cli.records import print_records

    print_records(columns, ([_short(term) for term in row] for row in rows), RecordFormat(chosen))


def _short(term: object) -> str:
    if isinstance(term, Literal):
        return f"{term.value} @{term.language}" if term.language else term.value
    if isinstance(term, NamedNode):
        return prefixed(term.value) or term.value
    return "" if term is None else str(term)
