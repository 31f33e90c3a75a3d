"""A source in a build whose units are documents, such as pages or XML records."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from itertools import chain

from converter.html.settings import HtmlSettings
from converter.jobs.build.changes import NOT_UNIQUE
from converter.jobs.build.context import SourceContext
from converter.model.documents import Document
from converter.model.errors import UsageError
from converter.model.findings import Finding
from converter.model.settings.columns import column_settings
from converter.model.units import DocumentConverter, FailedUnit, OpenSource, Unit
from converter.sources.cells import plain
from converter.sources.folder.files import OUTSIDE_LINK
from converter.sources.resolve import resolve_source
from converter.sources.row_changes import RowChanges
from converter.xml.settings import XmlSettings

_MOVED_OUT = (
    "documents were here, and now a symbolic link leads out of the folder: bring them back, or remove it"
)


@contextmanager
def open_source(settings: HtmlSettings | XmlSettings, context: SourceContext) -> Iterator[OpenSource]:
    columns = tuple(each.column for each in column_settings(settings.columns))
    kind = import_module(f"{context.package}.units")
    source = resolve_source(replace(settings, extra_columns=columns))
    if columns and not source.has_rows:
        raise UsageError("`columns` is for a source with rows: a database, a dataset or an export")

    def first_look() -> Iterator[Document]:
        yield from (item for item in source.documents(kind.SUFFIXES) if isinstance(item, Document))

    note = source.survey(kind.SUFFIXES)
    documents = None if context.checkpoint or settings.fetch else first_look()
    converter: DocumentConverter = kind.converter_for(settings, context.base_iri, documents)
    changes = RowChanges(context.checkpoint, repr(converter.context))
    changed_part = source.only_changed(changes)
    units = _units((changed_part or source).documents(kind.SUFFIXES), converter.unit_of)
    yield OpenSource(
        converter.context,
        chain(units, _repeated(changes)),
        converter.describe,
        note="; ".join(filter(None, [note, *converter.notes])) or None,
        scope=changes.scope if changed_part else None,
        checkpoint=changes.checkpoint,
    )


def _repeated(changes: RowChanges) -> Iterator[FailedUnit]:
    for key in changes.repeated:
        yield FailedUnit(key, Finding("duplicate", "error", key, None, NOT_UNIQUE))


def _units(
    documents: Iterable[Document | Finding], unit_of: Callable[[Document], Unit | None]
) -> Iterator[Unit | FailedUnit]:
    for document in documents:
        if isinstance(document, Document):
            if unit := unit_of(_with_texts(document) if document.fields else document):
                yield unit
        elif document.severity == "error":
            yield FailedUnit(document.path, document)
        elif document.code == OUTSIDE_LINK:
            finding = replace(document, severity="error", message=_MOVED_OUT)
            yield FailedUnit(document.path, finding, only_if_known=True)


def _with_texts(document: Document) -> Document:
    """Each of its fields as the texts that it holds: none for an empty cell, and several for a list."""
    fields = {}
    for name, value in (document.fields or {}).items():
        texts = (plain(item).strip() for item in (value if isinstance(value, list) else [value]))
        fields[name] = [text.encode(errors="replace").decode() for text in texts if text]
    return document._replace(fields=fields)
