"""The requirements of a build: which there are, in which languages, and what they refer to."""

from collections.abc import Iterator
from typing import NamedTuple

from pyoxigraph import NamedNode

from converter.graph.build import Build
from converter.graph.catalog import Catalog
from converter.graph.subjects import Subject, attribute_key, language_order
from converter.model.text import natural_order
from converter.model.vocabulary import RQ

STATUS_LABELS = {
    "current": "Current",
    "outdated": "May be out of date",
    "untranslated": "Untranslated",
    "missing": "Missing",
}


class Listed(NamedTuple):
    iri: str
    id: str
    source: str  # its name, if it has one


def requirements(build: Build) -> list[Listed]:
    """By source, and then with req2 before req10."""
    query = """SELECT ?requirement ?id ?source {
        ?requirement a oslc_rm:Requirement ; dcterms:identifier ?id
        OPTIONAL { ?requirement rq:sourceName ?source } }"""
    return sorted(map(Listed._make, build.select(query)), key=lambda r: (r.source, natural_order(r.id), r))


def languages(build: Build) -> list[str]:
    """Those that a file stands for, is really in, or is missing in."""
    return build.derived(Catalog).languages


def has_files_of_many(build: Build) -> bool:
    return any(True for _ in build.store.quads_for_pattern(None, RQ.endLine, None))


def attribute_keys(build: Build) -> list[str]:
    query = "SELECT DISTINCT ?property { ?requirement a oslc_rm:Requirement ; ?property ?value }"
    return sorted(filter(None, map(attribute_key, build.column(query))))


def last_changes(build: Build) -> dict[str, str]:
    query = (
        "SELECT ?item (MAX(?time) AS ?newest) { ?item rq:hasSource/dcterms:modified ?time } GROUP BY ?item"
    )
    return dict(build.select(query))


def linked_pairs(build: Build, link: NamedNode) -> list[tuple[str, str]]:
    """From a requirement to anything, even what does not exist."""
    query = f"""SELECT ?source ?target {{ ?source {link} ?target
        FILTER EXISTS {{ ?source a oslc_rm:Requirement }} }}"""
    return sorted(build.select(query))


def attribute_values(build: Build) -> Iterator[tuple[str, str, str, str]]:
    """Key, requirement, value and the value's datatype."""
    query = """SELECT ?property ?requirement ?value (DATATYPE(?value) AS ?type) {
        ?requirement a oslc_rm:Requirement ; ?property ?value FILTER STRSTARTS(STR(?property), STR(fm:)) }"""
    return ((str(attribute_key(name)), iri, value, kind) for name, iri, value, kind in build.select(query))


class LanguageState(NamedTuple):
    language: str
    status: str  # empty where history does not tell
    file: Subject | None

    @property
    def label(self) -> str:
        return STATUS_LABELS.get(self.status, "")


def file_status(file: Subject) -> str:
    return file.value(RQ.translationStatus).partition("#")[2].lower()


def translations(subject: Subject) -> list[LanguageState]:
    found = [LanguageState(file.value(RQ.language), file_status(file), file) for file in subject.sources()]
    missing = sorted(subject.values(RQ.missingLanguage), key=language_order)
    return found + [LanguageState(language, "missing", None) for language in missing]
