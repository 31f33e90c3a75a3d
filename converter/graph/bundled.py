"""The queries that ship with the product, one .rq file each.

A file opens with a comment that describes it, and one for each parameter: `# ?name: Meaning.` or
`# ?name (optional): Meaning.` A parameter is a variable that the query selects. A line `# part: name`
stands for parts/name.rq, which several queries share.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from textwrap import indent
from typing import cast

from pyoxigraph import Literal, QuerySolutions, Variable

from converter.graph.build import Build
from converter.graph.sparql import run_query
from converter.model.errors import UsageError

_FOLDER = Path(__file__).with_name("queries")
_PART = re.compile(r"(?m)^( *)# part: ([\w-]+)\n")
_PARAMETER = re.compile(r"\?(\w+)( \(optional\))?: (.+)")


@dataclass(frozen=True)
class Parameter:
    name: str
    description: str
    required: bool


@dataclass(frozen=True)
class BundledQuery:
    name: str
    description: str
    parameters: tuple[Parameter, ...]
    text: str

    def bind(self, values: Mapping[str, str]) -> dict[Variable, Literal]:
        """The `substitutions` for Store.query. An empty value counts as none, as in a form."""
        known = [parameter.name for parameter in self.parameters]
        for name in values:
            if name not in known:
                takes = ", ".join(known) or "none"
                raise UsageError(f"the query {self.name} has no parameter {name!r}. It takes: {takes}.")
        for parameter in self.parameters:
            if parameter.required and not values.get(parameter.name):
                raise UsageError(
                    f"the query {self.name} needs the parameter {parameter.name!r}. {parameter.description}"
                )
        return bind_all({name: value for name, value in values.items() if value})


def bind_all(values: Mapping[str, str]) -> dict[Variable, Literal]:
    try:
        return {Variable(name): _term(name, value) for name, value in values.items()}
    except ValueError:
        raise UsageError(f"a parameter's name must be a variable's: {', '.join(values)}") from None


def _term(name: str, value: str) -> Literal:
    if name == "language":
        value = value.strip().lower().replace("_", "-")  # as the graph spells it
    try:
        return Literal(unicodedata.normalize("NFC", value))
    except (TypeError, ValueError):
        raise UsageError(f"the parameter {name!r} is not valid UTF-8") from None


def bundled_names() -> list[str]:
    return sorted(file.stem for file in _FOLDER.glob("*.rq"))


def bundled_queries() -> list[BundledQuery]:
    return [bundled_query(name) for name in bundled_names()]


def bundled_query(name: str) -> BundledQuery:
    if name not in (names := bundled_names()):
        raise UsageError(f"there is no bundled query {name!r}. There are: {', '.join(names)}.")
    text = (_FOLDER / f"{name}.rq").read_text("utf-8")
    while part := _PART.search(text):
        lines = indent((_FOLDER / f"parts/{part[2]}.rq").read_text("utf-8"), part[1])
        text = text[: part.start()] + lines + text[part.end() :]
    comments = [line[1:].strip() for line in takewhile(lambda line: line[:1] == "#", text.splitlines())]
    declared = filter(None, map(_PARAMETER.fullmatch, comments))
    return BundledQuery(
        name,
        " ".join(comment for comment in comments if not _PARAMETER.fullmatch(comment)),
        tuple(Parameter(match[1], match[3], required=not match[2]) for match in declared),
        text,
    )


def bundled_rows(build: Build, name: str, /, **values: str) -> Iterator[dict[str, str]]:
    """A bundled query's answer as plain strings by column; an unbound value is the empty string."""
    query = bundled_query(name)
    return _rows(run_query(build, query.text, substitutions=query.bind(values)))


def rows_with_ids(build: Build, name: str, identifiers: Iterable[str]) -> Iterator[dict[str, str]]:
    """Those of `bundled_rows` whose `id` is one of these, without a pass over the others."""
    listed = " ".join(str(Literal(identifier)) for identifier in identifiers)
    text = bundled_query(name).text.replace("\nWHERE {", f"\nWHERE {{ VALUES ?id {{ {listed} }}", 1)
    return _rows(build.store.query(text))


def _rows(answer: object) -> Iterator[dict[str, str]]:
    solutions = cast(QuerySolutions, answer)
    columns = [variable.value for variable in solutions.variables]
    for solution in solutions:
        yield {column: getattr(term, "value", "") for column, term in zip(columns, solution, strict=True)}
