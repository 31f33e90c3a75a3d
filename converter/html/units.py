"""[[html]] in a build: each page is a unit."""

from hashlib import blake2b

from converter.html.markup import HTML_SUFFIXES
from converter.html.settings import HtmlSettings
from converter.html.tree import check_selector
from converter.html.triples import PageContext, describe
from converter.html.urls import check_base_url
from converter.model.credentials import known_secrets
from converter.model.documents import Document
from converter.model.iris import escape
from converter.model.units import DocumentConverter, Unit

SUFFIXES = HTML_SUFFIXES


def converter_for(settings: HtmlSettings, base_iri: str, _: object) -> DocumentConverter:
    check_base_url(settings.base_url)
    if settings.selector is not None:
        check_selector(settings.selector)
    site = PageContext(
        iri=f"{base_iri}{escape(settings.name)}/",
        base_url=settings.base_url,
        extract=settings.extract,
        selector=settings.selector,
        secrets=known_secrets(),
    )
    return DocumentConverter(site, describe, _unit)


def _unit(document: Document) -> Unit:
    key, content, url, charset = document[:4]
    data = content.encode() if isinstance(content, str) else content or b""
    digest = blake2b(ascii((url, charset, type(content).__name__)).encode(), digest_size=16)
    digest.update(data)
    return Unit(key, digest.digest(), document, len(data))
