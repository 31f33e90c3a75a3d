"""The pictures that pages use, and those that a folder holds. A query compares the two."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from pyoxigraph import NamedNode

from converter.html.links.extract import Link
from converter.html.statements import Facts, PageContext, about
from converter.html.urls import UNKNOWN_SITE, resolve, without_fragment, without_scheme
from converter.model.iris import escape, with_fragment
from converter.model.units import Description, Statement
from converter.model.vocabulary import RDF, RQ, SCHEMA

PICTURE_SUFFIXES = (
    ".png",
    ".jpg",
    ".jpeg",
    ".gif",
    ".svg",
    ".webp",
    ".avif",
    ".ico",
    ".bmp",
    ".tif",
    ".tiff",
)

_AFTER_PATH = re.compile("[?#]")


class PictureFolder(NamedTuple):
    path: str  # inside the source: empty, or ending in a slash
    names: tuple[str, ...]


def is_picture(url: str) -> bool:
    return _AFTER_PATH.split(url, 1)[0].lower().endswith(PICTURE_SUFFIXES)


def describe_pictures(site: PageContext, page: NamedNode, pictures: list[Link]) -> list[list[Statement]]:
    labels: dict[str, str] = {}
    for picture in pictures:
        if picture.url and site.node(picture.url):
            labels[picture.url] = labels.get(picture.url) or picture.label
    described = []
    for number, (url, label) in enumerate(labels.items(), 1):
        facts: Facts = [
            (RDF.type, RQ.Picture),
            (SCHEMA.contentUrl, site.node(url)),
            (SCHEMA.caption, label),
            (RQ.expectedFile, _expected_file(site, url)),
        ]
        described.append(about(with_fragment(page.value, f"picture-{number}"), facts))
    return described


def _expected_file(site: PageContext, url: str) -> NamedNode | None:
    """None where the folder cannot tell whether the picture exists."""
    if site.unlisted is None or not is_picture(url):
        return None
    root = resolve(f"{site.base_url.rstrip('/')}/") if site.base_url else UNKNOWN_SITE
    start, address = (without_scheme(without_fragment(each)) for each in (root or "", url.partition("?")[0]))
    if not address.startswith(start):
        return None
    path = re.sub("//+", "/", unquote(address[len(start) :], errors="surrogateescape")).lstrip("/")
    is_hidden = "/." in f"/{path}"
    if is_hidden or any(f"{path}/".startswith(f"{each.rstrip('/')}/") for each in site.unlisted):
        return None
    return _file(site, path)


def describe_folder(site: PageContext, folder: PictureFolder) -> Description:
    # No page has this IRI, since hidden folders are not read.
    subject = _file(site, f".pictures/{folder.path}")
    files = ((RQ.holdsFile, _file(site, folder.path + name)) for name in folder.names)
    return Description(subject.value, about(subject, [(RDF.type, RQ.PictureFolder), *files]))


def _file(site: PageContext, path: str) -> NamedNode:
    return NamedNode(site.iri + escape(path, keep="/"))
