"""The catalog: two files beside a generation's store, each with a line for every requirement.

Lists, coverage and the search read these, since a pass over the graph takes seconds at 100,000 requirements.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from converter.model.spellings import searchable
from converter.model.text import natural_order
from converter.model.vocabulary import DCTERMS, OSLC_RM, RDF, RQ

# Raise it when a line comes out differently, also through `searchable`: the next build then redoes them all.
CATALOG_VERSION = 3
CATALOG_FILES = ("requirements.tsv", "words.tsv")

_NEEDED = {
    DCTERMS.identifier: "id",
    DCTERMS.title: "title",
    RQ.hasContent: "content",
    RQ.sourceName: "source",
    RQ.hasSource: "file",
    RQ.missingLanguage: "missing",
    RQ.language: "language",
    RQ.contentLanguage: "written in",
    RQ.translationStatus: "status",
    RQ.placeholder: "placeholder",
}

_Said = dict[tuple[Any, str], list[Any]]  # (subject, property) → values


class CatalogEntry(NamedTuple):
    """The cells of a line are separated by tabs."""

    facts: str  # source, place in its order, IRI, statuses ("de:outdated en:current"), and bytes of `words`
    words: str  # as `searchable` spells them: ID, titles, and the texts with those of the parts


def catalog_entry(triples: Iterable[Any]) -> CatalogEntry | None:
    """From one unit's triples, the first of which is its type. None for a unit that is no requirement."""
    rest = iter(triples)
    owner, predicate, kind = next(rest)
    if kind != OSLC_RM.Requirement or predicate != RDF.type:
        return None
    said: _Said = {}
    for subject, predicate, value in rest:
        if name := _NEEDED.get(predicate):
            said.setdefault((subject, name), []).append(value)
    identifier = _value(said, owner, "id")
    source = " ".join(_value(said, owner, "source").split())
    order = "".join(natural_order(identifier).split())
    facts = [source, order, owner.value, " ".join(sorted(_states(said, owner)))]
    titles = sorted(title.value for title in said.get((owner, "title"), ()))
    texts = {text.value for (_, name), values in said.items() if name in ("id", "content") for text in values}
    words = [identifier, " | ".join(titles), " | ".join(sorted(texts.difference(titles, [identifier])))]
    line = "\t".join(map(searchable, words))
    return CatalogEntry("\t".join([*facts, str(len(line.encode()) + 1)]), line)


def _states(said: _Said, owner: Any) -> Iterable[str]:
    """A language without a status is one that a misplaced text is written in."""
    yield from (f"{tag.value}:missing" for tag in said.get((owner, "missing"), ()))
    for file in said.get((owner, "file"), ()):
        language = _value(said, file, "language")
        status = _value(said, file, "status").partition("#")[2].lower() or "present"
        if (file, "placeholder") in said:
            has_text = any(text.language == language for text in said.get((owner, "content"), ()))
            status = status if has_text else "untranslated"
        yield f"{language}:{status}"
        yield from (f"{tag.value}:" for tag in said.get((file, "written in"), ()))


def _value(said: _Said, subject: Any, name: str) -> str:
    values = said.get((subject, name))
    return values[0].value if values else ""
