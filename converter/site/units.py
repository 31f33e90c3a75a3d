"""The pages of a requirement and of a document."""

from typing import NamedTuple

from markupsafe import Markup

from converter.graph.build import Build
from converter.graph.documents import documents_using, requirements_of
from converter.graph.requirements import LanguageState, translations
from converter.graph.subjects import Subject
from converter.model.vocabulary import DCTERMS, PREFIXES, RQ
from converter.requirements.changes import WordChange, word_changes
from converter.site.drawing import draw_links
from converter.site.rendering import render
from converter.site.source_files import FileRenderer, text_language
from converter.site.visit import View, Visit


class _LanguageColumn(NamedTuple):
    translation: LanguageState
    html: Markup
    text_language: str
    missed_edits: dict[str, list[WordChange]]  # by the language that they were made in


def show_requirement(build: Build, visit: Visit, subject: Subject) -> View:
    renderer = FileRenderer(build, visit)
    found = translations(subject)
    return render(
        "requirement.html",
        build,
        visit,
        subject=subject,
        columns=[_column(subject, translation, renderer) for translation in found if translation.file],
        missing=[translation for translation in found if not translation.file],
        documents=[build.subject(iri) for iri in documents_using(build, subject.iri)],
        wholes=subject.linked_from(DCTERMS.hasPart),
        own_parts=subject.linked(DCTERMS.hasPart),
        front_matter=[name for name in subject.properties if name.value.startswith(PREFIXES["fm"])],
        drawing=draw_links(subject),
    )


def show_document(build: Build, visit: Visit, subject: Subject) -> View:
    files = subject.sources()
    wanted = visit.parameters().get("language")
    file = next((file for file in files if file.value(RQ.language) == wanted), files[0])
    return render(
        "document.html",
        build,
        visit,
        subject=subject,
        files=files,
        file=file,
        html=FileRenderer(build, visit).render(file),
        used=len(requirements_of(build, subject.iri)),
        includers=subject.linked_from(RQ.includes),
    )


def _column(subject: Subject, translation: LanguageState, renderer: FileRenderer) -> _LanguageColumn:
    file = translation.file
    assert file
    today = subject.texts(RQ.hasContent)
    missed_edits = {
        language: word_changes(earlier, today.get(language, ""))
        for language, earlier in file.texts(RQ.earlierContent).items()
    }
    return _LanguageColumn(translation, renderer.render(file), text_language(file), missed_edits)
