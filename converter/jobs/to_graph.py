"""The merged graph in memory, for programs that use rdflib."""

from dataclasses import replace
from functools import cache
from tempfile import TemporaryDirectory
from typing import Any

import pyoxigraph
from rdflib import Graph, Literal, URIRef

from converter.jobs.build.context import BuildOptions
from converter.jobs.build.run import raise_failure, run_build
from converter.jobs.build.settings import AnyPath, load_settings
from converter.jobs.workers import Workers
from converter.model.settings.check import CheckSettings
from converter.model.vocabulary import PREFIXES
from converter.store.directory import DataDirectory


def to_graph(
    source: AnyPath | None = None, *, config: AnyPath | None = None, jobs: int | None = None, **options: Any
) -> Graph:
    """The triples that `build` would store, given the same source and options. Leaves nothing on disk."""
    settings = replace(load_settings(source, config, **options), check=CheckSettings(), publish=None)
    graph = Graph(bind_namespaces="core")
    for prefix, namespace in PREFIXES.items():
        graph.bind(prefix, namespace)
    node = cache(_rdflib_node)
    with TemporaryDirectory(prefix="reqs2ttl-") as folder:
        directory = DataDirectory.at(folder)
        raise_failure(run_build(settings, directory, BuildOptions(Workers(jobs))))
        # The files hold the store's triples, and are quicker to read through.
        for file in directory.ttl.rglob("*.ttl"):
            for subject, predicate, value, _ in pyoxigraph.parse(path=file):
                graph.add((node(subject), node(predicate), node(value)))
    return graph


def _rdflib_node(term: Any) -> URIRef | Literal:
    if isinstance(term, pyoxigraph.NamedNode):
        return URIRef(term.value)
    if term.language or term.datatype.value == PREFIXES["xsd"] + "string":
        return Literal(term.value, lang=term.language)
    return Literal(term.value, datatype=term.datatype.value)
