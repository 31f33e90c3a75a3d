"""Asking the published store."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pyoxigraph import QueryBoolean, QuerySolutions, Triple

from converter.graph.build import open_build
from converter.graph.sparql import MAX_QUERY_BYTES, QueryResult, evaluation_errors, run_query
from converter.model.errors import UsageError
from converter.store.directory import DataDirectory, DataPath

Query = str | os.PathLike[str]


def query(
    query: Query, *, data: DataPath = None, parameters: Mapping[str, str] | None = None
) -> list[dict[str, Any]] | bool | list[Triple]:
    """SELECT gives a dict of pyoxigraph terms a row, ASK a bool, CONSTRUCT and DESCRIBE triples.

    `query` is SPARQL text, a .rq file or a bundled query's name.
    """
    with open_result(query, data, parameters or {}) as result:
        if isinstance(result, QuerySolutions):
            names = [variable.value for variable in result.variables]
            return [dict(zip(names, solution, strict=True)) for solution in result]
        return bool(result) if isinstance(result, QueryBoolean) else list(result)


@contextmanager
def open_result(query: Query, data: DataPath, parameters: Mapping[str, str]) -> Iterator[QueryResult]:
    text, path, substitutions = os.fspath(query), None, None
    is_word = not re.search(r"[\s{<]", text) and text
    if (
        isinstance(query, os.PathLike)
        or (is_word and re.search(r"[./]", text))
        or re.fullmatch(r"(?i)[^{<\n]*\.rq", text)
    ):
        path, text = text, _read_query(Path(text))
    elif is_word:
        from converter.graph.bundled import bundled_query

        bundled = bundled_query(text)
        text, substitutions = bundled.text, bundled.bind(parameters)
    if parameters and substitutions is None:
        from converter.graph.bundled import bind_all

        substitutions = bind_all(parameters)
    with open_build(DataDirectory.at(data)) as build, evaluation_errors(path):
        yield run_query(build, text, substitutions=substitutions, path=path)


def _read_query(file: Path) -> str:
    from converter.model.text import decode

    try:
        with file.open("rb") as handle:
            return decode(handle.read(4 * MAX_QUERY_BYTES), str(file)).text
    except (FileNotFoundError, IsADirectoryError):
        raise UsageError(f"there is no query file {file}") from None
