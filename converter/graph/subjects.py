"""Reading the graph one subject at a time."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, cast
from urllib.parse import unquote

from pyoxigraph import Literal, NamedNode, Store, Triple

from converter.model.text import natural_order
from converter.model.vocabulary import DCTERMS, PREFIXES, RDF, RQ


class Subject:
    """What the graph says about one IRI. False if it says nothing."""

    def __init__(self, store: Store, iri: str) -> None:
        self.store = store
        self.iri = iri
        self.node = NamedNode(iri)
        self.properties: dict[NamedNode, list[Any]] = {}
        for quad in store.quads_for_pattern(self.node, None, None):
            self.properties.setdefault(quad.predicate, []).append(quad.object)

    def __bool__(self) -> bool:
        return bool(self.properties)

    def is_a(self, kind: NamedNode) -> bool:
        return kind in self.properties.get(RDF.type, ())

    def values(self, predicate: NamedNode) -> list[str]:
        return sorted((term.value for term in self.properties.get(predicate, ())), key=natural_order)

    def value(self, predicate: NamedNode) -> str:
        return next((term.value for term in self.properties.get(predicate, ())), "")

    def texts(self, predicate: NamedNode) -> dict[str, str]:
        """By language, English first, as the pages are."""
        literals = (term for term in self.properties.get(predicate, ()) if isinstance(term, Literal))
        found = {literal.language or "": literal.value for literal in literals}
        return {language: found[language] for language in sorted(found, key=language_order)}

    def linked(self, predicate: NamedNode) -> list["Subject"]:
        return [Subject(self.store, iri) for iri in self.values(predicate)]

    def linked_from(self, predicate: NamedNode) -> list["Subject"]:
        return [Subject(self.store, iri) for iri in self.linking(predicate)]

    def linking(self, predicate: NamedNode) -> list[str]:
        quads = self.store.quads_for_pattern(None, predicate, self.node)
        return sorted((cast(NamedNode, quad.subject).value for quad in quads), key=natural_order)

    @property
    def name(self) -> str:
        return self.value(DCTERMS.identifier) or self.iri.partition("#")[0].rstrip("/").rpartition("/")[2]

    @property
    def title(self) -> tuple[str, str]:
        """Language and text."""
        return self.title_in("")

    def title_in(self, language: str) -> tuple[str, str]:
        """In another language where it has none in this one."""
        titles = self.texts(DCTERMS.title)
        return (language, titles[language]) if language in titles else next(iter(titles.items()), ("", ""))

    @property
    def attributes(self) -> dict[str, list[str]]:
        """Front matter and the like, by key."""
        named = {attribute_key(predicate.value): predicate for predicate in self.properties}
        return {key: sorted({term.value for term in self.properties[named[key]]}) for key in named if key}

    def sources(self) -> list["Subject"]:
        return list(self._sources)

    @cached_property
    def _sources(self) -> list["Subject"]:
        return sorted(self.linked(RQ.hasSource), key=lambda file: language_order(file.value(RQ.language)))

    def owns(self, term: object) -> bool:
        """A unit's other subjects, such as its files and links, differ from its IRI in the fragment."""
        return isinstance(term, NamedNode) and term.value.startswith(self.iri.partition("#")[0] + "#")

    def unit_triples(self) -> Iterator[Triple]:
        seen, pending = {self.iri}, [self]
        for subject in pending:
            for predicate, terms in subject.properties.items():
                for term in terms:
                    yield Triple(subject.node, predicate, term)
                    if self.owns(term) and term.value not in seen:
                        seen.add(term.value)
                        pending.append(Subject(self.store, term.value))


def language_order(language: str) -> tuple[bool, str]:
    return language != "en", language


def attribute_key(iri: str) -> str | None:
    return unquote(iri.removeprefix(PREFIXES["fm"])) if iri.startswith(PREFIXES["fm"]) else None
