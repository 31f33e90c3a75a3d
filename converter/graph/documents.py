"""The documents of a build, and the requirements that they hold."""

from pyoxigraph import Literal, NamedNode

from converter.graph.build import Build
from converter.model.text import natural_order
from converter.model.vocabulary import OSLC_RM, RQ


def collections(build: Build) -> list[tuple[str, str]]:
    """The IRI and ID of each document that includes requirements or other documents."""
    # Joined to the union from outside, every ID in the graph would be tried against it.
    query = """SELECT DISTINCT ?document ?id {
        { ?document a oslc_rm:RequirementCollection ; dcterms:identifier ?id }
        UNION { ?document a rq:Document ; rq:includes [] ; dcterms:identifier ?id } }"""
    return sorted(build.select(query), key=lambda row: (natural_order(row[1]), row))


def documents_named(build: Build, identifier: str) -> list[str]:
    return build.column(f"SELECT ?d {{ ?d dcterms:identifier {Literal(identifier)} ; a rq:Document }}")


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
    files = {file.value(RQ.path): file.iri for file in subject.linked(RQ.hasSource)}
    for target in sorted(set(subject.values(OSLC_RM.uses)) - included):
        for own in build.subject(target).linked(RQ.hasSource):
            if (path := own.value(RQ.path)) in files:
                places.append((files[path], int(own.value(RQ.line) or 0), target, False))
    return [
        (target, is_document) for _, _, target, is_document in sorted(places, key=lambda place: place[:2])
    ]


def documents_using(build: Build, requirement: str) -> list[str]:
    query = f"SELECT DISTINCT ?document {{ {NamedNode(requirement)} ^oslc_rm:uses/^rq:includes* ?document }}"
    return sorted(build.column(query), key=natural_order)
