"""/query: write a query or pick a bundled one, and follow the links in its result."""

from dataclasses import dataclass
from itertools import islice
from typing import Any
from urllib.parse import urlencode

from pyoxigraph import Literal, QueryBoolean, QueryTriples, Variable

from converter.graph.build import Build
from converter.graph.bundled import BundledQuery, bundled_queries
from converter.graph.formats import RESULT_FORMATS
from converter.graph.sparql import evaluation_errors, run_query
from converter.model.errors import InputError, UsageError
from converter.model.vocabulary import PREFIXES
from converter.site.query_hints import hints_for_no_rows, with_meant_id
from converter.site.query_links import cell_addresses
from converter.site.rendering import render
from converter.site.visit import View, Visit

_ROWS_SHOWN = 1000
_FIRST_QUERY = """SELECT ?item ?title
WHERE { ?item dcterms:title ?title }
LIMIT 20"""


@dataclass(frozen=True)
class _ShownAnswer:
    columns: list[str]
    rows: list[list[Any]]
    has_more: bool
    downloads: dict[str, str]  # file ending to query string


def show(build: Build, visit: Visit) -> View:
    parameters = visit.parameters()
    examples = {example.name: example for example in bundled_queries()}
    example = examples.get(parameters.get("example", ""))
    text = parameters.get("query", "").replace("\r\n", "\n") or (example.text if example else "")
    if example and not _is_still(example, text):
        example = None
    wanted = example.parameters if example else ()
    typed = {parameter.name: parameters.get(f"${parameter.name}", "").strip() for parameter in wanted}
    values, hints = with_meant_id(build, typed)
    ready = "query" in parameters or all(values[each.name] for each in wanted if each.required)
    status, problem = visit.failure or (200, "")
    answer, wrong_line = None, None
    if text and ready and not problem:
        try:
            answer = _answer(build, text, example.bind(values) if example else {})
        except (InputError, UsageError) as error:
            status, problem, wrong_line = 400, str(error), getattr(error, "line", None)
    if answer and not answer.rows:
        hints += hints_for_no_rows(build, text)
    is_bundled = bool(example and text.strip() == example.text.strip())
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
        wrong_line=wrong_line,
        hints=hints,
        prefixes=PREFIXES,
        addresses=lambda row: cell_addresses(build, visit, row) if is_bundled else {},
    )


def _is_still(example: BundledQuery, text: str) -> bool:
    """Whether the editor holds it, perhaps adapted. Its parameters go with the lines that explain them."""
    explaining = [line for line in example.text.splitlines() if line.startswith("# ?")]
    lines = text.splitlines()
    return all(line in lines for line in explaining) if explaining else text.strip() == example.text.strip()


def _answer(build: Build, text: str, bound: dict[Variable, Literal]) -> _ShownAnswer:
    result = run_query(build, text, substitutions=bound)
    endings = list(RESULT_FORMATS)
    rows: list[list[Any]]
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
    return _ShownAnswer(columns, rows[:_ROWS_SHOWN], len(rows) > _ROWS_SHOWN, downloads)
