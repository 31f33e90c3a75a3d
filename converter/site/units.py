"""The pages of a requirement and of a document."""

from typing import NamedTuple

from markupsafe import Markup

from converter.graph.build import Build
from converter.graph.documents import places_using, requirements_of
from converter.graph.places import Place, citing_pages
from converter.graph.requirements import LanguageState, translations
from converter.graph.subjects import Subject
from converter.graph.tracing import Trace, Tracing
from converter.graph.translations import mismatches_of, missed_edits
from converter.model.findings import Finding
from converter.model.vocabulary import DCTERMS, OSLC_RM, PREFIXES, RQ
from converter.requirements.translations.changes import WordChange
from converter.site.drawing import draw_links
from converter.site.languages import file_for, text_language
from converter.site.rendering import render
from converter.site.source_files import FileRenderer
from converter.site.statuses import Badge, text_badge, trace_badges
from converter.site.visit import View, Visit

_SIDE_BY_SIDE = 3  # of more languages than this, the reader chooses


class _LanguageColumn(NamedTuple):
    language: str
    file: Subject
    badge: Badge
    html: Markup
    text_language: str
    missed_edits: dict[str, list[WordChange]]  # by the language that they were made in
    mismatches: list[str]
    failures: list[Finding]


class _ShownTrace(NamedTuple):
    own: Trace
    parents: list[tuple[Trace, Subject]]
    children: list[tuple[Trace, Subject]]


def show_requirement(build: Build, visit: Visit, subject: Subject) -> View:
    renderer = FileRenderer(build, visit)
    found = translations(subject)
    return render(
        "requirement.html",
        build,
        visit,
        subject=subject,
        columns=[_column(subject, file, renderer) for file in _compared(found, visit)],
        versions=[translation for translation in found if translation.file],
        missing=[translation for translation in found if not translation.file],
        side_by_side=_SIDE_BY_SIDE,
        uses=[_readers_first(places, visit) for places in places_using(build, subject)],
        citing=[build.subject(iri) for iri in citing_pages(build, subject)],
        wholes=subject.linked_from(DCTERMS.hasPart),
        own_parts=subject.linked(DCTERMS.hasPart),
        front_matter=[name for name in subject.properties if name.value.startswith(PREFIXES["fm"])],
        trace=_trace(build, subject),
        trace_badges=trace_badges,
        drawing=draw_links(build, subject),
    )


def show_document(build: Build, visit: Visit, subject: Subject) -> View:
    files, renderer = subject.sources(), FileRenderer(build, visit)
    file = file_for(files, visit.language)
    return render(
        "document.html",
        build,
        visit,
        subject=subject,
        files=files,
        file=file,
        html=renderer.render(subject, file),
        failures=renderer.failures.of(subject, file),
        used=len(requirements_of(build, subject.iri)),
        includers=subject.linked_from(RQ.includes),
        citing=[build.subject(iri) for iri in citing_pages(build, subject)],
    )


def _compared(found: list[LanguageState], visit: Visit) -> list[Subject]:
    """The reader's language first. Beside it stand those that were chosen, or else its original."""
    files = {each.language: each.file for each in found if each.file}
    if not files:
        return []
    own = file_for(list(files.values()), visit.language)
    others = {language: file for language, file in files.items() if file is not own}
    if len(files) > _SIDE_BY_SIDE:
        usual = [language for language in (*own.texts(RQ.earlierContent), *others) if language in others]
        chosen = others.keys() & visit.compared or set(usual[:1])
        others = {language: file for language, file in others.items() if language in chosen}
    return [own, *others.values()]


def _column(subject: Subject, file: Subject, renderer: FileRenderer) -> _LanguageColumn:
    return _LanguageColumn(
        file.value(RQ.language),
        file,
        text_badge(Place(subject, file), renderer.failures),
        renderer.render(subject, file),
        text_language(file),
        missed_edits(subject, file),
        mismatches_of(file),
        renderer.failures.of(subject, file),
    )


def _readers_first(places: list[Place], visit: Visit) -> list[Place]:
    return sorted(places, key=lambda place: place.file.value(RQ.language) != visit.language)


def _trace(build: Build, subject: Subject) -> _ShownTrace | None:
    tracing = build.derived(Tracing)
    if not (subject.is_a(OSLC_RM.Requirement) and tracing.is_used()):
        return None
    sides = (
        [(tracing.of(iri), build.subject(iri)) for iri in side] for side in tracing.neighbours(subject.iri)
    )
    return _ShownTrace(tracing.of(subject.iri), *sides)
