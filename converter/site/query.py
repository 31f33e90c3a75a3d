"""/query: write a query or pick a bundled one, and follow the links in its result."""

from dataclasses import dataclass
from itertools import islice
from urllib.parse import urlencode

from pyoxigraph import Literal, QueryBoolean, QueryTriples, Variable

from converter.graph.build import Build
from converter.graph.bundled import bundled_queries
from converter.graph.formats import RESULT_FORMATS
from converter.graph.lookups import named
from converter.graph.sparql import evaluation_errors, run_query
from converter.model.errors import InputError, UsageError
from converter.model.vocabulary import PREFIXES
from converter.site.rendering import render
from converter.site.visit import View, Visit

_ROWS_SHOWN = 1000
_FIRST_QUERY = """SELECT ?item ?title
WHERE { ?item dcterms:title ?title }
LIMIT 20"""


@dataclass(frozen=True)
class _ShownAnswer:
    columns: list[str]
    rows: list[list[object]]
    has_more: bool
    downloads: dict[str, str]  # file ending to query string


def show(build: Build, visit: Visit) -> View:
    parameters = visit.parameters()
    examples = {example.name: example for example in bundled_queries()}
    example = examples.get(parameters.get("example", ""))
    text = parameters.get("query") or (example.text if example else "")
    if example and not all(f"?{parameter.name}" in text for parameter in example.parameters):
        example = None  # the editor holds another query by now
    wanted = example.parameters if example else ()
    values = {parameter.name: parameters.get(f"${parameter.name}", "") for parameter in wanted}
    ready = "query" in parameters or not any(parameter.required for parameter in wanted)
    status, problem = visit.failure or (200, "")
    answer = None
    if text and ready and not problem:
        try:
            answer = _answer(build, text, example.bind(values) if example else {})
        except (InputError, UsageError) as error:
            status, problem = 400, str(error)
    return render(
        "query.html",
        build,
        visit,
        status=status,
        text=text or _FIRST_QUERY,
        examples=examples.values(),
        example=example,
        values=values,
        answer=answer,
        problem=problem,
        prefixes=PREFIXES,
        named=lambda name: named(build, name),
    )


def _answer(build: Build, text: str, bound: dict[Variable, Literal]) -> _ShownAnswer:
    result = run_query(build, text, substitutions=bound)
    endings = list(RESULT_FORMATS)
    with evaluation_errors():
        if isinstance(result, QueryBoolean):
            columns, rows = ["answer"], [[Literal(bool(result))]]
        elif isinstance(result, QueryTriples):
            columns, endings = ["subject", "predicate", "object"], ["ttl", "jsonld", "nt", "rdf"]
            rows = [list(triple) for triple in islice(result, _ROWS_SHOWN + 1)]
        else:
            columns = [variable.value for variable in result.variables]
            rows = [list(solution) for solution in islice(result, _ROWS_SHOWN + 1)]
    asked = {"query": text, **{f"${variable.value}": value.value for variable, value in bound.items()}}
    downloads = {ending: urlencode({**asked, "download": ending}) for ending in endings}
    return _ShownAnswer(
        columns, [list(row) for row in rows[:_ROWS_SHOWN]], len(rows) > _ROWS_SHOWN, downloads
    )
