"""The pages of a requirement and of a document."""

from typing import NamedTuple

from markupsafe import Markup
from pyoxigraph import NamedNode

from converter.graph.requirements import documents_using, used_by
from converter.graph.subjects import Subject
from converter.graph.translations import LanguageState, translations
from converter.model.vocabulary import DCTERMS, PREFIXES, RQ
from converter.requirements.changes import WordChange, word_changes
from converter.server.messages import Request, Response
from converter.server.served_build import ServedBuild
from converter.site.drawing import draw_links
from converter.site.rendering import render
from converter.site.source_files import FileRenderer, text_language


class _LanguageColumn(NamedTuple):
    translation: LanguageState
    html: Markup
    text_language: str
    missed_edits: dict[str, list[WordChange]]  # by the language that they were made in


def show_requirement(build: ServedBuild, request: Request, subject: Subject) -> Response:
    renderer = FileRenderer(build, request)
    found = translations(subject)
    return render(
        "requirement.html",
        build,
        request,
        subject=subject,
        columns=[_column(subject, translation, renderer) for translation in found if translation.file],
        missing=[translation for translation in found if not translation.file],
        documents=[Subject(build.store, iri) for iri in documents_using(build, subject)],
        wholes=_linking(subject, DCTERMS.hasPart),
        own_parts=subject.linked(DCTERMS.hasPart),
        front_matter=[name for name in subject.properties if name.value.startswith(PREFIXES["fm"])],
        drawing=draw_links(subject),
    )


def show_document(build: ServedBuild, request: Request, subject: Subject) -> Response:
    files = subject.sources()
    wanted = request.parameters().get("language")
    file = next((file for file in files if file.value(RQ.language) == wanted), files[0])
    return render(
        "document.html",
        build,
        request,
        subject=subject,
        files=files,
        file=file,
        html=FileRenderer(build, request).render(file),
        used=len(used_by(build, subject.name)),
        includers=_linking(subject, RQ.includes),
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


def _linking(subject: Subject, predicate: NamedNode) -> list[Subject]:
    return [Subject(subject.store, iri) for iri in subject.linking(predicate)]
