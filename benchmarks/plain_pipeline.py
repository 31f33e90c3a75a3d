"""The job as one would write it by hand: checkout, markdown-it-py, an rdflib graph each, bulk load."""

import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from markdown_it import MarkdownIt
from pyoxigraph import RdfFormat, Store
from rdflib import DCTERMS, RDF, Graph, Literal, Namespace, URIRef

RQ = Namespace("urn:reqs2ttl:vocab#")
url, output = sys.argv[1], Path(sys.argv[2])
subprocess.run(["git", "clone", "--quiet", url, output / "clone"], check=True)
(output / "ttl").mkdir()

files = defaultdict(list)
for file in sorted(output.glob("clone/*/requirements/*.md")):
    files[file.stem].append(file)

parser, everything = MarkdownIt(), []
for name, translations in files.items():
    graph, requirement = Graph(), URIRef(f"http://localhost:7878/requirement/{name}")
    graph.add((requirement, RDF.type, URIRef("http://open-services.net/ns/rm#Requirement")))
    graph.add((requirement, DCTERMS.identifier, Literal(name)))
    graph.add((requirement, RQ.hasId, Literal(name[3:])))
    for file in translations:
        language, markdown = file.parts[-3], file.read_text()
        blocks = (token.children for token in parser.parse(markdown) if token.type == "inline")
        lines = ["".join(child.content for child in block).removeprefix(name).strip() for block in blocks]
        source = URIRef(f"{requirement}#{language}")
        graph.add((requirement, DCTERMS.title, Literal(lines[0], lang=language)))
        graph.add((requirement, RQ.hasContent, Literal("\n".join(lines), lang=language)))
        graph.add((requirement, RQ.hasSource, source))
        graph.add((source, RQ.path, Literal(str(file.relative_to(output / "clone")))))
        graph.add((source, RQ.markdown, Literal(markdown)))
    everything.append(graph.serialize(format="turtle"))
    (output / "ttl" / f"{name}.ttl").write_text(everything[-1])

Store(output / "store").bulk_load("".join(everything), RdfFormat.TURTLE)
