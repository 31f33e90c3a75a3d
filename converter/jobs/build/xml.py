"""An [[xml]] source: a unit for each row or file."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import blake2b

from converter.jobs.build.documents import document_units
from converter.jobs.build.kinds import SourceContext
from converter.model.documents import Document
from converter.model.errors import InputError
from converter.model.units import OpenSource, Unit
from converter.model.vocabulary import PREFIXES
from converter.sources.resolve import read_documents, survey_folder
from converter.xml.literals import stored_datatype
from converter.xml.parsing import SUFFIXES, parse
from converter.xml.records import RecordContext, describe_record, record_context
from converter.xml.settings import XmlSettings


@contextmanager
def read(settings: XmlSettings, workshop: SourceContext) -> Iterator[OpenSource]:
    context = record_context(settings, workshop.base_iri)
    note = survey_folder(settings, SUFFIXES)
    # Only for new settings: a field that is rightly rare must not make every update parse every row.
    unmatched = [] if workshop.checkpoint or settings.fetch else _unmatched(settings, context)
    notes = [note, f"no record has a match for {', '.join(unmatched)}" if unmatched else None]
    note = "; ".join(filter(None, notes if workshop.checkpoint else [*notes, *_widened(context)])) or None
    units = document_units(read_documents(settings, SUFFIXES), _unit)
    yield OpenSource(context, units, describe_record, note=note, checkpoint=b"fields tried")


def _unmatched(settings: XmlSettings, context: RecordContext) -> list[str]:
    """The fields whose XPath finds nothing anywhere, which is most likely a typing error."""
    fields = list(context.fields)
    for document in read_documents(settings, SUFFIXES):
        if isinstance(document, Document) and document.content:
            with suppress(InputError):  # the conversion reports it
                root = parse(document.content)
                fields = [field for field in fields if not field.selector.values(root)]
        if not fields:
            break
    return [field.name for field in fields]


def _widened(context: RecordContext) -> Iterator[str]:
    for field in context.fields:
        if field.datatype and (stored := stored_datatype(field.datatype)) != field.datatype:
            yield f"{field.name} is checked as {field.datatype} and stored as {stored}".replace(
                PREFIXES["xsd"], "xsd:"
            )


def _unit(document: Document) -> Unit | None:
    key, content = document.key, document.content
    if not content or content.isspace():
        return None
    # The same bytes read differently as text, where a declared encoding does not count.
    data, kind = (content.encode(), b"text") if isinstance(content, str) else (content, b"")
    return Unit(key, blake2b(data, digest_size=16, person=kind).digest(), (key, content), len(data))
