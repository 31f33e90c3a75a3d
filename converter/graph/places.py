"""From a path, a line or an address to what the graph holds there."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from pyoxigraph import Literal, NamedNode

from converter.graph.build import Build
from converter.graph.subjects import Subject
from converter.graph.tags import without_revision
from converter.model.findings import Finding, source_named
from converter.model.iris import escape, url_node
from converter.model.text import natural_order
from converter.model.vocabulary import DCTERMS, OSLC_RM, RQ, SCHEMA


class Place(NamedTuple):
    owner: Subject  # a requirement, part, document, page or record, or a file of code
    file: Subject
    line: int = 0


def source_of(subject: Subject) -> str:
    """The name of its source, if that has one. Pages and records tell it only by their IRIs."""
    if subject.is_a(RQ.Record) or subject.is_a(SCHEMA.WebPage):
        return source_in_iri(subject.iri, subject.name)
    wholes = subject.linked_from(DCTERMS.hasPart) if subject.is_a(RQ.Part) else ()
    return next(iter(wholes), subject).value(RQ.sourceName)


def source_in_iri(iri: str, key: str) -> str:
    """What stands last before the key: `people` in …/people/alice#me."""
    written = escape(key, keep="" if "://" in key else "/")
    stem = iri.partition("#")[0]
    start = stem.rfind(f"/{written}/") if f"/{written}/" in stem and not stem.endswith(written) else None
    before = stem[: stem.rfind(written) if start is None else start]
    return re.split("[/:?]", before.rstrip("/:=-_"))[-1]


def place_of(build: Build, finding: Finding) -> Place | None:
    return place_at(build, finding.path, finding.line or 0, source_named(finding.message))


def place_at(build: Build, path: str, line: int = 0, source: str | None = None) -> Place | None:
    """The innermost thing at that line. None where several sources have the path, and none is named."""
    places = [Place(*each, line) for each in _holders(build, path, line)]
    if source is not None and (own := [p for p in places if source_of(p.owner) in (source, escape(source))]):
        places = own
    elif source is not None:
        places = [each for each in places if each.owner is each.file and not each.owner.value(RQ.sourceName)]
    if len({source_of(each.owner) for each in places}) != 1:
        return None
    return max(places, key=lambda each: (int(each.file.value(RQ.line) or 0), each.owner.iri))


def _holders(build: Build, path: str, line: int) -> Iterator[tuple[Subject, Subject]]:
    # Kept only for what the graph has, since the path may be anything that a link says.
    files = build.derived(_files_at, path) if _having(build, RQ.path, Literal(path), 1) else {}
    read = partial(build.derived, Build.subject)  # a document is large, and many links may lead to it
    for file in map(read, [*files.get(None, ()), *files.get(line, ())]):
        yield from ((read(owner), file) for owner in file.linking(RQ.hasSource))
        if file.is_a(RQ.CodeFile) or file.is_a(RQ.TestReport):
            yield file, file
    for subject in map(build.subject, _having(build, DCTERMS.identifier, Literal(path))):
        if subject.is_a(RQ.Record) or subject.is_a(SCHEMA.WebPage):
            yield subject, subject


def _files_at(build: Build, path: str) -> dict[int | None, list[str]]:
    """By line, and under None for whole files. A file of many has one an item."""
    found: dict[int | None, list[str]] = {}
    for file in map(build.subject, _having(build, RQ.path, Literal(path))):
        if any(map(file.is_a, (RQ.SourceFile, RQ.CodeFile, RQ.TestReport))):
            last = int(file.value(RQ.endLine) or 0)
            for line in range(int(file.value(RQ.line)), last + 1) if last else [None]:
                found.setdefault(line, []).append(file.iri)
    return found


def _having(build: Build, predicate: NamedNode, value: Any, most: int | None = None) -> list[str]:
    quads: Any = build.store.quads_for_pattern(None, predicate, value)
    return [quad.subject.value for quad in islice(quads, most)]


def place_at_address(build: Build, url: str) -> Place | None:
    """What a link means by an IRI of ours, by a file's page on its git host, or by an HTML page's address."""
    stem = url.partition("#")[0]
    if iri := next(filter(build.has_subject, (url, stem, f"{stem}#this")), None):
        return Place(subject := build.subject(iri), subject)
    if (node := url_node(stem.partition("?")[0])) and (files := _having(build, RQ.url, node, 1)):
        file = build.subject(files[0])
        owners = file.linked_from(RQ.hasSource)
        return place_at(build, file.value(RQ.path), 0, source_of(owners[0])) if owners else None
    if pages := build.derived(_pages_by_key):
        from converter.html.urls import page_key

        if iri := pages.get(page_key(url)):
            return Place(subject := build.subject(iri), subject)
    return None


def citing_pages(build: Build, subject: Subject) -> list[str]:
    """The HTML pages that link to its IRI, to one of its files or, if it is a page, to its address."""
    if not (linking := build.derived(_linking_pages)):
        return []
    from converter.html.urls import page_key

    urls = [subject.iri, *subject.values(RQ.address), *(file.value(RQ.url) for file in subject.sources())]
    return sorted({page for url in urls if url for page in linking.get(page_key(url), ())} - {subject.iri})


def _pages_by_key(build: Build) -> dict[str, str]:
    return {key: pages[0] for key, pages in _by_key(build, "?page rq:address ?address").items()}


def _linking_pages(build: Build) -> dict[str, list[str]]:
    return _by_key(build, "?link rq:targetPage ?address . ?page rq:hasLink ?link")


def _by_key(build: Build, pattern: str) -> dict[str, list[str]]:
    pages: dict[str, list[str]] = {}
    if rows := sorted(build.select(f"SELECT DISTINCT ?address ?page {{ {pattern} }}")):
        from converter.html.urls import page_key  # only a graph with pages needs the HTML libraries

        for address, page in rows:
            pages.setdefault(page_key(address), []).append(page)
    return pages


def with_id(build: Build, identifier: str, source: str | None, *kinds: NamedNode) -> Subject | None:
    """The one thing of these kinds that has the ID. `source` is None where that is not known."""
    subjects = map(build.subject, _having(build, DCTERMS.identifier, Literal(identifier)))
    kinds = kinds or (OSLC_RM.Requirement, RQ.Part, RQ.Document)
    found = [each for each in subjects if any(map(each.is_a, kinds)) and source in (None, source_of(each))]
    return found[0] if len(found) == 1 else None


def ids_like(build: Build, typed: str) -> list[str]:
    """The IDs that a user may mean: in another letter case, without scope or revision, or by their number."""
    spelling = without_revision(typed.strip()).casefold()
    return sorted(build.derived(_ids_by_spelling).get(spelling, ()), key=natural_order)


def _ids_by_spelling(build: Build) -> dict[str, set[str]]:
    query = """SELECT ?id ?number {
        { ?item a oslc_rm:Requirement ; dcterms:identifier ?id ; rq:hasId ?number }
        UNION { ?item a rq:Document ; dcterms:identifier ?id } }"""
    found: dict[str, set[str]] = {}
    for identifier, number in build.select(query):
        for spelling in filter(None, (identifier, identifier.rpartition("/")[2], number)):
            found.setdefault(spelling.casefold(), set()).add(identifier)
    return found
