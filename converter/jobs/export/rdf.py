"""The whole graph, with its sources' commits as comments: as triples, each commit would change the graph."""

import re
from typing import BinaryIO

from converter.graph.baseline import baseline
from converter.graph.build import Build
from converter.graph.formats import write_graph
from converter.model.text import NOT_IN_XML


def write_rdf(ending: str, build: Build, output: BinaryIO) -> None:
    lines = [NOT_IN_XML.sub("\ufffd", str(commit)) for commit in baseline(build)]
    if ending in ("ttl", "nt"):
        output.writelines(f"# {line}\n".encode() for line in lines)
    write_graph(ending, build, output)
    # Nothing may stand before XML's declaration, and no comment may hold two hyphens in a row.
    if ending == "rdf":
        output.writelines(f"\n<!-- {re.sub('-(?=-)', '%2D', line)} -->".encode() for line in lines)
