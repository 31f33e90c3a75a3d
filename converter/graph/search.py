"""Finding words in any language, however their accents are typed."""

import re
import unicodedata
from collections import Counter
from typing import NamedTuple

from converter.graph.build import Build

_SPELT_OUT = {"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe", "æ": "ae", "œ": "oe"}
# Letters that Unicode does not split into a base and an accent.
_PLAIN = {"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ı": "i", "’": "'", "\u00ad": ""}
_ACCENTS = re.compile("[\u0300-\u036f]")


class Hits(NamedTuple):
    requirements: set[str]  # that hold all the words, in their ID, any language or their parts
    texts: Counter[tuple[str, str]]  # of those: how many of the words each (IRI, language) holds


def search(build: Build, query: str) -> Hits:
    index = build.derived(_index)
    words = search_words(query)
    found = list(index) if words else []
    for word in words:
        found = [iri for iri in found if word in index[iri][0]]
    texts: Counter[tuple[str, str]] = Counter()
    for iri in found:
        whole, spans = index[iri]
        for item, language, start, end in spans:
            if count := sum(whole.find(word, start, end) >= 0 for word in words):
                texts[item or iri, language] = count
    return Hits(set(found), texts)


def _index(build: Build) -> dict[str, tuple[str, list[tuple[str, str, int, int]]]]:
    """By requirement: all its searchable text, and where each language of it or of a part stands in that."""
    query = """SELECT ?requirement ?part ?id (LANG(?text) AS ?language) ?text {
        { ?requirement a oslc_rm:Requirement ; dcterms:identifier ?id
          OPTIONAL { ?requirement rq:hasContent ?text } }
        UNION { ?part a rq:Part ; dcterms:identifier ?id ; rq:hasContent ?text .
                ?requirement dcterms:hasPart ?part }
    }"""
    index: dict[str, tuple[str, list[tuple[str, str, int, int]]]] = {}
    for requirement, part, identifier, language, text in build.select(query):
        before, spans = index.get(requirement) or ("", [])
        whole = before + searchable(f"{identifier}\n{text}\n")
        index[requirement] = whole, [*spans, (part, language, len(before), len(whole))]
    return index


def searchable(text: str) -> str:
    """The text in each spelling that should find it: Größe as groesse and as grosse."""
    spelt_out = _spelt_out(text)
    plain = spelt_out if text.isascii() else _plain(text.casefold())
    return plain if plain == spelt_out else f"{spelt_out}\n{plain}"


def search_words(query: str) -> list[str]:
    """Words, and phrases in double quotes, to look for in a `searchable` text."""
    found = re.findall(r'"([^"]+)"|([^\s"]+)', _spelt_out(query))
    return list(dict.fromkeys(phrase or word for phrase, word in found))


def _spelt_out(text: str) -> str:
    if text.isascii():
        return text.lower()
    return _plain(_replace(unicodedata.normalize("NFC", text.casefold()), _SPELT_OUT))


def _plain(text: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", _replace(text, _PLAIN)))


def _replace(text: str, replacements: dict[str, str]) -> str:
    for letter, spelling in replacements.items():
        text = text.replace(letter, spelling)
    return text
