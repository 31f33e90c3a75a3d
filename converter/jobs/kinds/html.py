"""[[html]] in a build: each page is a unit."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from hashlib import blake2b

from converter.html.triples import Site, describe
from converter.html.urls import check_base_url
from converter.jobs.kinds import Workshop
from converter.jobs.pages.reading import HTML_SUFFIXES
from converter.model.documents import Document, size_of
from converter.model.findings import Finding
from converter.model.iris import escape
from converter.model.settings.html import HtmlSettings
from converter.model.units import FailedUnit, Reading, Unit
from converter.sources.documents import read_documents, survey_folder


@contextmanager
def read(settings: HtmlSettings, workshop: Workshop) -> Iterator[Reading]:
    check_base_url(settings.base_url)
    site = Site(
        iri=f"{workshop.base_iri}{escape(settings.name)}/",
        base_url=settings.base_url,
        extract=settings.extract,
    )
    note = survey_folder(settings, HTML_SUFFIXES)
    yield Reading(site, _units(read_documents(settings, HTML_SUFFIXES)), describe, note=note)


def _units(documents: Iterable[Document | Finding]) -> Iterator[Unit | FailedUnit]:
    for document in documents:
        if isinstance(document, Document):
            yield Unit(document.key, _fingerprint(document), Document(*document[:4]), size_of(document))
        elif document.severity == "error":
            yield FailedUnit(document.path, document)


def _fingerprint(document: Document) -> bytes:
    content = document.content
    digest = blake2b(ascii((document.url, document.charset, type(content))).encode(), digest_size=16)
    digest.update(content.encode() if isinstance(content, str) else content or b"")
    return digest.digest()
