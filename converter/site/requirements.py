"""/requirements: the list, with search and filters."""

from typing import NamedTuple

from converter.graph import requirements as catalog
from converter.graph.search import search_words, searchable
from converter.graph.subjects import Subject
from converter.graph.translations import STATUS_LABELS, LanguageState, translations
from converter.model.vocabulary import DCTERMS, OSLC_RM, RQ
from converter.server.messages import HttpError, Request, Response
from converter.server.served_build import ServedBuild
from converter.site.paging import slice_of
from converter.site.rendering import render

_MAX_SEARCH_WORDS = 50


class _ListEntry(NamedTuple):
    requirement: Subject
    title: tuple[str, str]
    translations: list[LanguageState]


def show(build: ServedBuild, request: Request) -> Response:
    parameters = request.parameters()
    chosen = {name: parameters.get(name, "") for name in ("q", "status", "language", "document")}
    words = search_words(chosen["q"])
    if len(words) > _MAX_SEARCH_WORDS:
        raise HttpError(400, f"A search may have at most {_MAX_SEARCH_WORDS} words.")
    page = slice_of(_containing(build, _filtered(build, chosen), words), request)
    return render(
        "requirements.html",
        build,
        request,
        page=page,
        rows=[_row(Subject(build.store, iri), words, chosen["language"]) for iri in page.entries],
        chosen=chosen,
        statuses=STATUS_LABELS,
        languages=build.derived(catalog.languages),
        documents=build.derived(catalog.collections),
    )


def _filtered(build: ServedBuild, chosen: dict[str, str]) -> list[str]:
    found = build.derived(catalog.members, OSLC_RM.Requirement.value)
    status, language = chosen["status"].lower(), chosen["language"].lower()
    if status and status not in STATUS_LABELS:
        raise HttpError(400, f"There is no status {status!r}. There are: {', '.join(STATUS_LABELS)}.")
    if language and language not in build.derived(catalog.languages):
        return []
    if status or language:
        found = list(filter(build.derived(catalog.with_status, status, language).__contains__, found))
    if chosen["document"]:
        found = list(filter(catalog.used_by(build, chosen["document"]).__contains__, found))
    return found


def _containing(build: ServedBuild, iris: list[str], words: list[str]) -> list[str]:
    for word in words:
        texts = build.derived(catalog.requirement_texts)
        iris = [iri for iri in iris if word in texts[iri]]
    return iris


def _row(requirement: Subject, words: list[str], language: str) -> _ListEntry:
    """The title is in the language that the search matched, else in the chosen one."""
    contents = requirement.texts(RQ.hasContent)

    def fitness(title: tuple[str, str]) -> tuple[int, bool]:
        return sum(word in searchable(contents.get(title[0], "")) for word in words), title[0] == language

    title = max(requirement.texts(DCTERMS.title).items(), key=fitness, default=("", ""))
    return _ListEntry(requirement, title, translations(requirement))
