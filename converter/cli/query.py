import sys
from enum import StrEnum
from typing import Annotated

from typer import Argument, Option

from converter.cli.options import Data, Quiet, named_values
from converter.cli.signals import exit_at_once_on_signal
from converter.model.errors import UsageError


class ResultFormat(StrEnum):
    TABLE = "table"
    CSV = "csv"
    TSV = "tsv"
    JSON = "json"
    XML = "xml"
    TURTLE = "turtle"
    NTRIPLES = "ntriples"
    JSONLD = "jsonld"
    RDFXML = "rdfxml"


def command(
    query: Annotated[
        str | None,
        Argument(metavar="QUERY", help="SPARQL text, a .rq file, - for stdin, or a bundled query's name."),
    ] = None,
    param: Annotated[
        list[str] | None,
        Option("--param", metavar="NAME=VALUE", help="Bind a variable to a string. Repeatable."),
    ] = None,
    format: Annotated[
        ResultFormat | None,
        Option("--format", help="Default: a table on a terminal, CSV in a pipe, Turtle for triples."),
    ] = None,
    list_bundled: Annotated[bool, Option("--list", help="List the bundled queries.")] = False,
    data: Data = None,
    quiet: Quiet = False,
) -> None:
    """Run a SPARQL query on the newest build.

    It also works while a build runs. The usual prefixes need no PREFIX line.

    \b
    Example:
      reqs2ttl query 'SELECT ?t { ?r rq:hasId "0114" ; rq:hasContent ?t }'
    """
    from converter.cli.results import print_bundled, print_result
    from converter.jobs.query import open_result

    exit_at_once_on_signal()
    if list_bundled:
        print_bundled(format and format.value)
        return
    if query is None:
        raise UsageError("give a QUERY, or --list to see the bundled ones")
    parameters = named_values(param, "--param", "NAME=VALUE", verbatim=True)
    if query == "-":
        from converter.model.text import decode

        query = decode(sys.stdin.buffer.read(), "stdin").text
    with open_result(query, data, parameters) as result:
        print_result(result, format and format.value)
