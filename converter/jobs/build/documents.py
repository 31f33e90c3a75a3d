"""A source in a build whose units are documents, such as pages or XML records."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module

from converter.jobs.build.context import SourceContext
from converter.model.documents import Document, SourceOptions
from converter.model.findings import Finding
from converter.model.units import DocumentConverter, FailedUnit, OpenSource, Unit
from converter.sources.folder.files import OUTSIDE_LINK
from converter.sources.resolve import resolve_source

_MOVED_OUT = (
    "documents were here, and now a symbolic link leads out of the folder: bring them back, or remove it"
)


@contextmanager
def open_source(settings: SourceOptions, context: SourceContext) -> Iterator[OpenSource]:
    kind, source = import_module(f"{context.package}.units"), resolve_source(settings)

    def first_look() -> Iterator[Document]:
        yield from (item for item in source.documents(kind.SUFFIXES) if isinstance(item, Document))

    note = source.survey(kind.SUFFIXES)
    documents = None if context.checkpoint or settings.fetch else first_look()
    converter: DocumentConverter = kind.converter_for(settings, context.base_iri, documents)
    yield OpenSource(
        converter.context,
        _units(source.documents(kind.SUFFIXES), converter.unit_of),
        converter.describe,
        note="; ".join(filter(None, [note, *converter.notes])) or None,
        checkpoint=b"looked at",
    )


def _units(
    documents: Iterable[Document | Finding], unit_of: Callable[[Document], Unit | None]
) -> Iterator[Unit | FailedUnit]:
    for document in documents:
        if isinstance(document, Document):
            if unit := unit_of(document):
                yield unit
        elif document.severity == "error":
            yield FailedUnit(document.path, document)
        elif document.code == OUTSIDE_LINK:
            finding = replace(document, severity="error", message=_MOVED_OUT)
            yield FailedUnit(document.path, finding, only_if_known=True)
