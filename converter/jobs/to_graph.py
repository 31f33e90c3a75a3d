"""The merged graph in memory, for programs that use rdflib."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from tempfile import TemporaryDirectory
from typing import Any

import pyoxigraph
from rdflib import Graph, Literal, URIRef

from converter.jobs.build.commit import with_results
from converter.jobs.build.context import BuildOptions
from converter.jobs.build.pipeline import read_sources
from converter.jobs.build.run import raise_failure, updating, writing_to
from converter.jobs.build.settings import AnyPath, load_settings
from converter.jobs.workers import Workers, batched
from converter.model.vocabulary import PREFIXES
from converter.store.directory import DataDirectory
from converter.store.last_run import BuildReport
from converter.store.lock import build_lock
from converter.store.turtle import quads_of


def to_graph(
    source: AnyPath | None = None, *, config: AnyPath | None = None, jobs: int | None = None, **options: Any
) -> Graph:
    """The triples that `build` would store, given the same source and options. Leaves nothing on disk."""
    settings, build_options = load_settings(source, config, **options), BuildOptions(Workers(jobs))
    with TemporaryDirectory(prefix="reqs2ttl-") as folder:
        directory = DataDirectory.at(folder)
        with writing_to(directory), build_lock(directory), updating(directory, build_options) as update:
            update.stop_loading()  # a build without its last stage needs no store
            results = read_sources(settings, update, build_options)
            raise_failure(with_results(BuildReport(""), results, update))
            with _no_garbage_collection():
                return _graph_of(update.ledger.bodies(changed=True))


def _graph_of(bodies: Iterable[bytes]) -> Graph:
    graph = Graph(bind_namespaces="core")
    for prefix, namespace in PREFIXES.items():
        graph.bind(prefix, namespace)
    node = cache(_rdflib_node)
    for batch in batched(bodies, len):
        for quad in quads_of(batch):
            graph.store.add((node(quad.subject), node(quad.predicate), node(quad.object)), graph)
    return graph


@contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """Python would search the growing graph again and again, and find none."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _rdflib_node(term: Any) -> URIRef | Literal:
    if isinstance(term, pyoxigraph.NamedNode):
        return URIRef(term.value)
    if term.language or term.datatype.value == PREFIXES["xsd"] + "string":
        return Literal(term.value, lang=term.language)
    return Literal(term.value, datatype=term.datatype.value)
