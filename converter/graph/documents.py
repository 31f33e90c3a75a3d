"""The documents of a build, and the requirements that they hold."""

from collections.abc import Collection, Iterator

from pyoxigraph import Literal, NamedNode

from converter.graph.build import Build
from converter.graph.places import Place
from converter.graph.subjects import Subject, language_order
from converter.model.text import natural_order
from converter.model.vocabulary import DCTERMS, OSLC_RM, RQ


def collections(build: Build) -> list[tuple[str, str]]:
    """The IRI and ID of each document that includes requirements or other documents."""
    # Joined to the union from outside, every ID in the graph would be tried against it.
    query = """SELECT DISTINCT ?document ?id {
        { ?document a oslc_rm:RequirementCollection ; dcterms:identifier ?id }
        UNION { ?document a rq:Document ; rq:includes [] ; dcterms:identifier ?id } }"""
    return sorted(build.select(query), key=lambda row: (natural_order(row[1]), row))


def documents_named(build: Build, name: str) -> list[str]:
    """By IRI, or by an ID, which several sources may have."""
    if build.has_subject(name):
        return [name]
    return build.column(f"SELECT ?d {{ ?d dcterms:identifier {Literal(name)} ; a rq:Document }}")


def document(build: Build, iri: str) -> Subject:
    """Read once, since each of its thousands of items may ask for it."""
    return build.derived(Build.subject, iri)


def document_at(build: Build, item: Subject, path: str) -> Place | None:
    """The file of many that a text of this item stands in."""
    owners = (document(build, iri) for iri in item.linking(OSLC_RM.uses))
    places = (Place(owner, document(build, iri)) for owner in owners for iri in owner.values(RQ.hasSource))
    return next((place for place in places if place.file.value(RQ.path) == path), None)


def items_in(build: Build, owner: Subject, file: Subject, but: Collection[str]) -> Iterator[Place]:
    """The texts that stand in one file of a document."""
    for item in map(build.subject, sorted(set(owner.values(OSLC_RM.uses)).difference(but))):
        for own in item.linked(RQ.hasSource):
            if own.value(RQ.path) == file.value(RQ.path):
                yield Place(item, own, int(own.value(RQ.line) or 0))


def requirements_of(build: Build, document: str) -> list[str]:
    """In the order in which they are read, also those of the documents that it includes."""
    found, seen, pending = [], set(), [(document, True)]
    while pending:
        iri, is_document = pending.pop()
        if iri not in seen:
            seen.add(iri)
            if is_document:
                pending += reversed(_included(build, iri))
            else:
                found.append(iri)
    return found


def _included(build: Build, document: str) -> list[tuple[str, bool]]:
    """What its include tags name, and the items of its own files. Each with whether it is a document."""
    query = f"""SELECT ?file ?line ?target ?kind {{
        {NamedNode(document)} rq:hasSource ?file . ?file rq:hasInclude ?include .
        ?include rq:target ?target ; rq:line ?line . ?target a ?kind
        FILTER (?kind IN (oslc_rm:Requirement, rq:Document))
    }} ORDER BY ?file ?line STRLEN(STR(?include)) ?include"""
    places = [
        (file, int(line), target, kind.endswith("#Document"))
        for file, line, target, kind in build.select(query)
    ]
    included = {target for _, _, target, _ in places}
    subject = build.subject(document)
    for file in subject.linked(RQ.hasSource):
        places += [
            (file.iri, item.line, item.owner.iri, False) for item in items_in(build, subject, file, included)
        ]
    return [
        (target, is_document) for _, _, target, is_document in sorted(places, key=lambda place: place[:2])
    ]


def documents_using(build: Build, requirement: str) -> list[str]:
    query = f"SELECT DISTINCT ?document {{ {NamedNode(requirement)} ^oslc_rm:uses/^rq:includes* ?document }}"
    return sorted(build.column(query), key=natural_order)


def places_using(build: Build, requirement: Subject) -> list[list[Place]]:
    """For each document that uses it: those of its files that do, with the line. Not every language does."""
    owners = (requirement, *requirement.linked(DCTERMS.hasPart))
    files = [file for owner in owners for file in owner.linked(RQ.hasSource)]
    pending = list(_including(build, requirement.iri, {"", *(file.value(RQ.path) for file in files)}))
    for file in files:
        if file.value(RQ.line) and (place := document_at(build, requirement, file.value(RQ.path))):
            pending.append(place._replace(line=int(file.value(RQ.line))))
    found: dict[str, Place] = {}
    for place in pending:
        if place.file.iri not in found:
            found[place.file.iri] = place
            pending += _including(build, place.owner.iri, {place.file.value(RQ.path)})
    return [
        sorted((each for each in found.values() if each.owner.iri == iri), key=_in_language_order)
        or [Place(owner := document(build, iri), owner.sources()[0])]  # it names a file that is not there
        for iri in documents_using(build, requirement.iri)
    ]


def _including(build: Build, target: str, paths: set[str]) -> Iterator[Place]:
    query = f"""SELECT ?document ?file ?line ?path {{ ?include rq:target {NamedNode(target)} ; rq:line ?line .
        ?file rq:hasInclude ?include . ?document rq:hasSource ?file ; a rq:Document
        OPTIONAL {{ ?include rq:path ?path }} }} ORDER BY ?line"""
    for owner, file, line, path in build.select(query):
        if path in paths:
            yield Place(document(build, owner), document(build, file), int(line))


def _in_language_order(place: Place) -> tuple[bool, str]:
    return language_order(place.file.value(RQ.language))
