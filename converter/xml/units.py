"""An [[xml]] source: a unit for each row or file."""

from collections.abc import Iterator
from contextlib import suppress
from hashlib import blake2b

from converter.model.documents import Document
from converter.model.errors import InputError
from converter.model.literals import stored_datatype
from converter.model.units import DocumentConverter, Unit
from converter.model.vocabulary import prefixed
from converter.xml import parsing
from converter.xml.parsing import parse
from converter.xml.records import RecordContext, describe_record, record_context
from converter.xml.settings import XmlSettings

SUFFIXES = parsing.SUFFIXES


def converter_for(
    settings: XmlSettings, base_iri: str, documents: Iterator[Document] | None
) -> DocumentConverter:
    context = record_context(settings, base_iri)
    # Only for new settings: a field that is rightly rare must not make every update parse every row.
    if documents is None:
        return DocumentConverter(context, describe_record, _unit)
    unmatched = _unmatched(documents, context)
    notes = [f"no record has a match for {', '.join(unmatched)}"] if unmatched else []
    return DocumentConverter(context, describe_record, _unit, [*notes, *_widened(context)])


def _unmatched(documents: Iterator[Document], context: RecordContext) -> list[str]:
    """The fields whose XPath finds nothing anywhere, which is most likely a typing error."""
    fields = list(context.fields)
    for document in documents:
        if document.content:
            with suppress(InputError):  # the conversion reports it
                root = parse(document.content)
                fields = [field for field in fields if not field.selector.values(root)]
        if not fields:
            break
    return [field.named.name for field in fields]


def _widened(context: RecordContext) -> Iterator[str]:
    for field in (*(each.named for each in context.fields), *context.columns):
        if field.datatype and (stored := stored_datatype(field.datatype)) != field.datatype:
            yield f"{field.name} is checked as {prefixed(field.datatype)} and stored as {prefixed(stored)}"


def _unit(document: Document) -> Unit | None:
    key, content = document.key, document.content
    if not content or content.isspace():
        return None
    # The same bytes read differently as text, where a declared encoding does not count.
    data, kind = (content.encode(), b"text") if isinstance(content, str) else (content, b"")
    digest = blake2b(data, digest_size=16, person=kind)
    if document.fields:
        digest.update(ascii(document.fields).encode())
    return Unit(key, digest.digest(), (key, content, document.fields), len(data))
