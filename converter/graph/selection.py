"""A build as it would be without its HTML pages or XML records."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from pyoxigraph import Store

from converter.graph.build import Build
from converter.graph.last_build import LastBuild
from converter.graph.subjects import Subject
from converter.model.credentials import redact
from converter.model.findings import Finding
from converter.model.vocabulary import RQ, SCHEMA

# The kinds of input that can be left out, with the classes of their units.
OPTIONAL_KINDS = {"html": (SCHEMA.WebPage, RQ.PictureFolder), "xml": (RQ.Record,)}

_SUBJECTS_KEPT = 5_000  # each is on several pages and lists
_SEE_STATUS = "`reqs2ttl status` tells why"


class Selection(Build):
    """Its graph is a copy in memory, so no query can reach what is left out, and workers can share it."""

    def __init__(self, whole: Build, left_out: Collection[str]) -> None:
        vars(self).update(vars(whole), store=Store(), derivations={})
        classes = [each for kind in left_out for each in OPTIONAL_KINDS[kind]]
        query = "SELECT ?unit ?key {{ ?unit a {} OPTIONAL {{ ?unit dcterms:identifier ?key }} }}"
        keys = dict(row for each in classes for row in whole.select(query.format(each)))
        units, keys_left_out = set(map(_without_fragment, keys)), set(keys.values())
        quads: Iterable[Any] = whole.store
        self.store.extend(quad for quad in quads if _without_fragment(quad.subject.value) not in units)
        self._recent_subject = lru_cache(_SUBJECTS_KEPT)(super().subject)

        self._findings = [each for each in whole.findings() if redact(each.path) not in keys_left_out]
        paths = set(self.column("SELECT DISTINCT ?path { ?file rq:path ?path }")) - keys_left_out
        last = whole.last_build()
        self._last_build = last and _without_causes(last, left_out, paths)

    def subject(self, iri: str) -> Subject:
        return self._recent_subject(iri)

    def findings(self) -> list[Finding]:
        return self._findings

    def last_build(self) -> LastBuild | None:
        return self._last_build


def _without_causes(last: LastBuild, left_out: Collection[str], paths: set[str]) -> LastBuild:
    """Only what it says about these files stays. The rest may name any server, folder or row."""
    sources = [
        replace(source, source=source.name or source.kind, failure=source.failure and _SEE_STATUS)
        for source in last.report.sources
        if source.kind not in left_out
    ]
    report = replace(
        last.report,
        sources=sources,
        findings=[each for each in last.report.findings if each.path in paths],
        failure=last.report.failure and _SEE_STATUS,
        exit_code=last.report.exit_code or 0,  # that the next build is under way will not stay true
    )
    return LastBuild(report, last.outcome)


def _without_fragment(iri: str) -> str:
    """What all the subjects of one unit have in common."""
    return iri.partition("#")[0]
