"""An [[xml]] source: a unit for each row or file."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from hashlib import blake2b

from converter.jobs.kinds import Workshop
from converter.model.documents import Document
from converter.model.findings import Finding
from converter.model.settings.xml import XmlSettings
from converter.model.units import FailedUnit, Reading, Unit
from converter.sources.documents import read_documents
from converter.xml.parsing import SUFFIXES
from converter.xml.records import describe_record, record_context


@contextmanager
def read(settings: XmlSettings, workshop: Workshop) -> Iterator[Reading]:
    context = record_context(settings, workshop.base_iri)
    yield Reading(context, _units(read_documents(settings, SUFFIXES)), describe_record)


def _units(documents: Iterable[Document | Finding]) -> Iterator[Unit | FailedUnit]:
    for document in documents:
        if isinstance(document, Finding):
            yield FailedUnit(document.path, document)
        elif (content := document.content) and not content.isspace():
            # The same bytes read differently as text, where a declared encoding does not count.
            data, kind = (content.encode(), b"text") if isinstance(content, str) else (content, b"")
            fingerprint = blake2b(data, digest_size=16, person=kind).digest()
            yield Unit(document.key, fingerprint, (document.key, content), len(data))
