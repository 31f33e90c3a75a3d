"""/requirements: the list, with search and filters."""

from collections import Counter
from typing import NamedTuple

from converter.graph.build import Build
from converter.graph.documents import collections, documents_named, requirements_of
from converter.graph.lookups import members
from converter.graph.requirements import STATUS_LABELS, LanguageState, languages, translations, with_status
from converter.graph.search import search, search_words
from converter.graph.subjects import Subject
from converter.model.vocabulary import DCTERMS, OSLC_RM
from converter.site.paging import slice_of
from converter.site.rendering import render
from converter.site.visit import HttpError, View, Visit

_MAX_SEARCH_WORDS = 50


class _ListEntry(NamedTuple):
    requirement: Subject
    title: tuple[str, str]
    translations: list[LanguageState]


def show(build: Build, visit: Visit) -> View:
    parameters = visit.parameters()
    chosen = {name: parameters.get(name, "") for name in ("q", "status", "language", "document")}
    words = search_words(chosen["q"])
    if len(words) > _MAX_SEARCH_WORDS:
        raise HttpError(400, f"A search may have at most {_MAX_SEARCH_WORDS} words.")
    found, matches = _filtered(build, chosen), Counter[tuple[str, str]]()
    if words:
        hits, matches = search(build, chosen["q"])
        found = list(filter(hits.__contains__, found))
    page = slice_of(found, visit)
    return render(
        "requirements.html",
        build,
        visit,
        page=page,
        rows=[_entry(build.subject(iri), matches, chosen["language"]) for iri in page.entries],
        chosen=chosen,
        statuses=STATUS_LABELS,
        languages=build.derived(languages),
        documents=list(dict.fromkeys(name for _, name in build.derived(collections))),
    )


def _filtered(build: Build, chosen: dict[str, str]) -> list[str]:
    found = build.derived(members, OSLC_RM.Requirement.value)
    status, language = chosen["status"].lower(), chosen["language"].lower()
    if status and status not in STATUS_LABELS:
        raise HttpError(400, f"There is no status {status!r}. There are: {', '.join(STATUS_LABELS)}.")
    if language and language not in build.derived(languages):
        return []
    if status or language:
        found = list(filter(build.derived(with_status, status, language).__contains__, found))
    if chosen["document"]:
        used = {
            iri for each in documents_named(build, chosen["document"]) for iri in requirements_of(build, each)
        }
        found = list(filter(used.__contains__, found))
    return found


def _entry(requirement: Subject, matches: Counter[tuple[str, str]], language: str) -> _ListEntry:
    """The title is in the language that the search matched, else in the chosen one."""
    titles = requirement.texts(DCTERMS.title).items()
    title = max(titles, key=lambda it: (matches[requirement.iri, it[0]], it[0] == language), default=("", ""))
    return _ListEntry(requirement, title, translations(requirement))
