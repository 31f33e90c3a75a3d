"""/translate: all that a translator has to do in one language."""

from typing import NamedTuple

from converter.graph.build import Build
from converter.graph.catalog import Catalog
from converter.graph.places import Place
from converter.graph.requirements import translations
from converter.graph.subjects import Subject
from converter.graph.translations import mismatched, mismatches_of, missed_edits
from converter.model.vocabulary import DCTERMS, RQ
from converter.requirements.translations.changes import WordChange
from converter.site.charts import translation_bars
from converter.site.paging import slice_of
from converter.site.rendering import render
from converter.site.statuses import TEXT_STATUSES, Badge
from converter.site.visit import View, Visit

_PAGE_SIZE = 500
_KINDS = {
    "outdated": TEXT_STATUSES["outdated"],
    "mismatch": "Disagrees",
    "untranslated": TEXT_STATUSES["untranslated"],
    "missing": TEXT_STATUSES["missing"],
}


class _Task(NamedTuple):
    """For a requirement, or for one of its parts."""

    place: Place  # of the translation; where that is missing, of the original
    badge: Badge
    edits: dict[str, list[WordChange]]
    original: tuple[str, str]  # language and text
    translation: str
    mismatches: list[str]


def show(build: Build, visit: Visit) -> View:
    language, kind = (visit.parameters().get(name, "").lower() for name in ("language", "status"))
    bars = build.derived(translation_bars)
    if language not in [bar.name for bar in bars]:
        return render("translate.html", build, visit, language=language, bars=bars, page=None)
    by_kind = build.derived(_to_do, language)
    chosen = (iri for each, iris in by_kind.items() if kind in ("", each) for iri in iris)
    page = slice_of(list(dict.fromkeys(chosen)), visit, _PAGE_SIZE)
    requirements = map(build.subject, page.entries)
    items = (item for each in requirements for item in (each, *each.linked(DCTERMS.hasPart)))
    return render(
        "translate.html",
        build,
        visit,
        language=language,
        bars=bars,
        page=page,
        kind=kind,
        kinds=[(each, _KINDS[each], len(iris)) for each, iris in by_kind.items() if iris],
        tasks=[task for item in items if (task := _task(item, language))],
    )


def _to_do(build: Build, language: str) -> dict[str, list[str]]:
    catalog, disagreeing = build.derived(Catalog), mismatched(build, language)
    found = {kind: catalog.with_status(catalog.in_order, kind, language) for kind in _KINDS}
    found["mismatch"] = [each for each in catalog.in_order if catalog.iris[each] in disagreeing]
    return {kind: [catalog.iris[each] for each in numbers] for kind, numbers in found.items()}


def _task(item: Subject, language: str) -> _Task | None:
    own = next((each for each in translations(item) if each.language == language), None)
    if not own:
        return None
    file, texts = own.file, item.texts(RQ.hasContent)
    edits, mismatches = (missed_edits(item, file), mismatches_of(file)) if file else ({}, [])
    translation = texts.pop(language, "")
    kind = own.status if own.status in _KINDS else "mismatch" if mismatches else ""
    if not kind and translation:
        return None
    kind = kind or "untranslated"  # it says only TODO
    place = Place(item, file := file or item.sources()[0], int(file.value(RQ.line) or 0))
    original = next(iter(texts.items()), ("", ""))
    return _Task(place, Badge(kind, _KINDS[kind]), edits, original, translation, mismatches)
