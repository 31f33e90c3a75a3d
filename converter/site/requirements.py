"""/requirements: the list, with search and filters."""

from collections import Counter
from typing import NamedTuple

from converter.graph.build import Build
from converter.graph.catalog import Catalog
from converter.graph.documents import collections, documents_named, requirements_of
from converter.graph.failures import BuildFailures
from converter.graph.places import Place, source_of
from converter.graph.requirements import translations
from converter.graph.search import holding, marked, ranked, search_words, words_held
from converter.graph.subjects import Subject
from converter.model.findings import in_source
from converter.model.vocabulary import DCTERMS, RQ
from converter.site.paging import slice_of
from converter.site.rendering import render
from converter.site.statuses import TEXT_STATUSES, Badge, text_badge
from converter.site.visit import HttpError, View, Visit

_MAX_SEARCH_WORDS = 50
_STATUSES = {**TEXT_STATUSES, "translated": "Has text"}
_CONTEXT = 70  # characters on each side of a match
_MATCHES_SHOWN = 3
_LANGUAGES_NAMED = 3

Pieces = list[tuple[str, bool]]  # of a text, each with whether the search matched it


class _ListEntry(NamedTuple):
    requirement: Subject
    name: Pieces
    language: str  # of the title and the excerpt
    link_language: str
    title: Pieces
    excerpt: Pieces
    badges: list[Badge]


def show(build: Build, visit: Visit) -> View:
    parameters, catalog = visit.parameters(), build.derived(Catalog)
    chosen = {name: parameters.get(name, "") for name in ("q", "status", "language", "source", "document")}
    chosen["status"], chosen["language"] = chosen["status"].lower(), chosen["language"].lower()
    words = search_words(chosen["q"])
    if len(words) > _MAX_SEARCH_WORDS:
        raise HttpError(400, f"A search may have at most {_MAX_SEARCH_WORDS} words.")
    found = _filtered(build, catalog, chosen)
    if words:
        found = ranked(catalog, words, holding(catalog, words, found))
    page, failures = slice_of(found, visit), BuildFailures(build)
    if chosen["document"] and len(named := documents_named(build, chosen["document"])) == 1:
        chosen["document"] = named[0]  # as the form has it
    return render(
        "requirements.html",
        build,
        visit,
        page=page,
        rows=[_entry(build.subject(catalog.iris[each]), words, visit, failures) for each in page.entries],
        chosen=chosen,
        statuses=_STATUSES,
        languages=catalog.languages,
        sources=sorted(sources - {""}) if len(sources := set(catalog.sources)) > 1 else [],
        documents=build.derived(_document_choices),
    )


def _filtered(build: Build, catalog: Catalog, chosen: dict[str, str]) -> list[int]:
    found, status, language = catalog.in_order, chosen["status"], chosen["language"]
    if status and status not in _STATUSES:
        raise HttpError(400, f"There is no status {status!r}. There are: {', '.join(_STATUSES)}.")
    if status or language:
        found = catalog.with_status(found, status, language)
    if chosen["source"]:
        found = [each for each in found if catalog.sources[each] == chosen["source"]]
    if chosen["document"]:
        documents = documents_named(build, chosen["document"])
        used = {iri for each in documents for iri in build.derived(requirements_of, each)}
        found = [each for each in found if catalog.iris[each] in used]
    return found


def _document_choices(build: Build) -> list[tuple[str, str]]:
    """IRI and label. An ID that two sources have is followed by the source."""
    found = build.derived(collections)
    counts = Counter(name for _, name in found)
    return [
        (iri, in_source(name, source_of(build.subject(iri)) if counts[name] > 1 else ""))
        for iri, name in found
    ]


def _entry(requirement: Subject, words: list[str], visit: Visit, failures: BuildFailures) -> _ListEntry:
    """It is shown in the language that the search matched, else in the reader's."""
    items = [requirement, *requirement.linked(DCTERMS.hasPart)] if words else []
    held = [(count, item, language) for item in items for language, count in words_held(item, words).items()]
    default = (0, requirement, requirement.title_in(visit.language)[0])
    _, item, language = max(held, key=lambda it: (it[0], it[2] == visit.language), default=default)
    title = _shortened(requirement.title_in(language)[1])
    text = " ".join(item.texts(RQ.hasContent).get(language, "").split()) if words else ""
    has_own_file = language in [file.value(RQ.language) for file in requirement.sources()[1:]]
    return _ListEntry(
        requirement,
        marked(requirement.name, words),
        language,
        visit.language or (language if words and has_own_file else ""),
        marked(title, words),
        _excerpt(marked(text.removeprefix(title.removesuffix(" …")), words)),
        _badges(requirement, failures),
    )


def _badges(requirement: Subject, failures: BuildFailures) -> list[Badge]:
    """One for each language. Many with the same status share one, which counts them."""
    by_status: dict[str, list[str]] = {}
    for language, status, file in translations(requirement):
        kind = text_badge(Place(requirement, file), failures).kind if file else status
        by_status.setdefault(kind, []).append(language)
    return [
        Badge(kind, name if kind in ("", "current") else f"{name} {kind}")
        for kind, languages in by_status.items()
        for name in (languages if len(languages) <= _LANGUAGES_NAMED else [f"{len(languages)} languages"])
    ]


def _shortened(title: str) -> str:
    return title if len(title) <= 200 else title[:200].rsplit(" ", 1)[0] + " …"


def _excerpt(pieces: Pieces) -> Pieces:
    """The first matches, each with the words around it."""
    matches = [place for place, (_, is_match) in enumerate(pieces) if is_match][:_MATCHES_SHOWN]
    excerpt = []
    for place, (text, is_match) in enumerate(pieces[: matches[-1] + 2] if matches else ()):
        if not is_match and len(text) > 2 * _CONTEXT:
            head = text[:_CONTEXT].rsplit(" ", 1)[0] if place else ""
            tail = text[-_CONTEXT:].split(" ", 1)[-1] if place < matches[-1] else ""
            text = f"{head} … {tail}"
        excerpt.append((text, is_match))
    return excerpt
