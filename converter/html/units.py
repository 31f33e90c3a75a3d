"""[[html]] in a build: each page is a unit, and so is the list of one folder's pictures."""

from hashlib import blake2b

from converter.html.links.aliases import aliases_of
from converter.html.markup import HTML_SUFFIXES
from converter.html.pictures import PictureFolder, describe_folder
from converter.html.settings import HtmlSettings
from converter.html.statements import PageContext
from converter.html.tree import check_selector
from converter.html.triples import describe
from converter.html.urls import check_base_url
from converter.model.credentials import known_secrets
from converter.model.documents import Document, digest_of, size_of
from converter.model.iris import escape
from converter.model.properties import column_properties
from converter.model.units import LISTINGS_FOLDER, Description, DocumentConverter, Unit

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
        aliases=aliases_of(settings),
        columns=column_properties(settings.columns, settings.name, base_iri),
    )
    return DocumentConverter(site, describe_unit, _page_unit)


def describe_unit(site: PageContext, payload: Document | PictureFolder) -> Description | None:
    return describe(site, payload) if isinstance(payload, Document) else describe_folder(site, payload)


def _page_unit(document: Document) -> Unit:
    return Unit(document.key, digest_of(document), document, size_of(document))


def folder_unit(folder: PictureFolder) -> Unit:
    listing = ascii(folder.names).encode()
    digest = blake2b(listing, digest_size=16).digest()
    return Unit(f"{folder.path}pictures", digest, folder, len(listing), LISTINGS_FOLDER)
