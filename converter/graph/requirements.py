"""What the lists need to know of the whole graph. Each part is read when first needed, once a build."""

from pyoxigraph import Literal

from converter.graph.search import searchable
from converter.graph.subjects import Subject, language_order, select
from converter.model.text import natural_order
from converter.server.served_build import ServedBuild


def members(build: ServedBuild, kind: str) -> list[str]:
    iris = (row[0].value for row in select(build.store, f"SELECT ?unit {{ ?unit a <{kind}> }}"))
    return sorted(iris, key=natural_order)


def requirement_texts(build: ServedBuild) -> dict[str, str]:
    """By IRI, all that a search looks at: the ID and the text in every language, with that of the parts."""
    query = """SELECT ?requirement (GROUP_CONCAT(STR(?text); separator="\\n") AS ?texts) {
        { ?requirement a oslc_rm:Requirement ; dcterms:identifier ?text }
        UNION { ?requirement a oslc_rm:Requirement ; rq:hasContent ?text }
        UNION { ?requirement dcterms:hasPart/rq:hasContent ?text }
    } GROUP BY ?requirement"""
    return {row[0].value: searchable(row[1].value) for row in select(build.store, query)}


def languages(build: ServedBuild) -> list[str]:
    rows = select(build.store, "SELECT DISTINCT ?language { ?file rq:language ?language }")
    return sorted((row[0].value for row in rows), key=language_order)


def with_status(build: ServedBuild, status: str, language: str) -> set[str]:
    """An empty status or language stands for any."""
    tag = Literal(language) if language else "?language"
    if status == "missing":
        pattern = f"?requirement rq:missingLanguage {tag}"
    else:
        pattern = f"?file rq:translationStatus rq:{status.title()} ." if status else ""
        pattern += f"?file rq:language {tag} ." if language else ""
        pattern += "?requirement rq:hasSource ?file"
    return {row[0].value for row in select(build.store, f"SELECT DISTINCT ?requirement {{ {pattern} }}")}


def collections(build: ServedBuild) -> list[str]:
    """The IDs of the documents that include requirements or other documents."""
    # Joined to the union from outside, every ID in the graph would be tried against it.
    query = """SELECT DISTINCT ?id {
        { ?document a oslc_rm:RequirementCollection ; dcterms:identifier ?id }
        UNION { ?document a rq:Document ; rq:includes [] ; dcterms:identifier ?id } }"""
    return sorted((row[0].value for row in select(build.store, query)), key=natural_order)


def used_by(build: ServedBuild, document: str) -> set[str]:
    path = "^dcterms:identifier/rq:includes*/oslc_rm:uses"
    query = f"SELECT ?used {{ {Literal(document)} {path} ?used . ?used a oslc_rm:Requirement }}"
    return {row[0].value for row in select(build.store, query)}


def documents_using(build: ServedBuild, requirement: Subject) -> list[str]:
    query = f"SELECT DISTINCT ?document {{ {requirement.node} ^oslc_rm:uses/^rq:includes* ?document }}"
    return sorted((row[0].value for row in select(build.store, query)), key=natural_order)
