"""A build as it would be without its HTML pages or XML records."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

from pyoxigraph import Store

from converter.graph.build import Build
from converter.graph.last_build import LastBuild
from converter.model.findings import Finding
from converter.model.vocabulary import RQ, SCHEMA

# The kinds of input that can be left out, with the classes of their units.
OPTIONAL_KINDS = {"html": (SCHEMA.WebPage, RQ.PictureFolder), "xml": (RQ.Record,)}

_SEE_STATUS = "`reqs2ttl status` tells why"


class Selection(Build):
    """Its graph is a copy in memory, so no query can reach what is left out, and workers can share it."""

    def __init__(self, whole: Build, left_out: Collection[str]) -> None:
        vars(self).update(vars(whole), store=Store(), derivations={})
        self._whole, self._left_out = whole, left_out
        classes = [each for kind in left_out for each in OPTIONAL_KINDS[kind]]
        query = "SELECT ?unit ?key {{ ?unit a {} OPTIONAL {{ ?unit dcterms:identifier ?key }} }}"
        keys = dict(row for each in classes for row in whole.select(query.format(each)))
        units = set(map(_without_fragment, keys))
        quads: Iterable[Any] = whole.store
        self.store.extend(quad for quad in quads if _without_fragment(quad.subject.value) not in units)
        self._keys_left_out = set(keys.values())

    def findings(self) -> list[Finding]:
        return [each for each in self._whole.findings() if each.path not in self._keys_left_out]

    def last_build(self) -> LastBuild | None:
        """Only what it says about files of this graph. The rest may name any source, server or row."""
        if not (last := self._whole.last_build()):
            return None
        paths = set(self.column("SELECT DISTINCT ?path { ?file rq:path ?path }")) - self._keys_left_out
        sources = [
            replace(source, source=source.name or source.kind, failure=source.failure and _SEE_STATUS)
            for source in last.report.sources
            if source.kind not in self._left_out
        ]
        report = replace(
            last.report,
            sources=sources,
            findings=[each for each in last.report.findings if each.path in paths],
            failure=last.report.failure and _SEE_STATUS,
        )
        return LastBuild(report, last.outcome)


def _without_fragment(iri: str) -> str:
    """What all the subjects of one unit have in common."""
    return iri.partition("#")[0]
