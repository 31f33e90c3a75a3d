"""[[html]] in a build: each page is a unit."""

from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import blake2b

from converter.html.settings import HtmlSettings
from converter.html.triples import PageContext, describe
from converter.html.urls import check_base_url
from converter.jobs.build.documents import document_units
from converter.jobs.build.kinds import SourceContext
from converter.jobs.html.reading import HTML_SUFFIXES
from converter.model.credentials import known_secrets
from converter.model.documents import Document
from converter.model.iris import escape
from converter.model.units import OpenSource, Unit
from converter.sources.resolve import read_documents, survey_folder


@contextmanager
def read(settings: HtmlSettings, workshop: SourceContext) -> Iterator[OpenSource]:
    check_base_url(settings.base_url)
    site = PageContext(
        iri=f"{workshop.base_iri}{escape(settings.name)}/",
        base_url=settings.base_url,
        extract=settings.extract,
        secrets=known_secrets(),
    )
    note = survey_folder(settings, HTML_SUFFIXES)
    yield OpenSource(
        site, document_units(read_documents(settings, HTML_SUFFIXES), _unit), describe, note=note
    )


def _unit(document: Document) -> Unit:
    key, content, url, charset, _, _ = document
    data = content.encode() if isinstance(content, str) else content or b""
    digest = blake2b(ascii((url, charset, type(content).__name__)).encode(), digest_size=16)
    digest.update(data)
    return Unit(key, digest.digest(), document, len(data))
