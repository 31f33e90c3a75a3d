"""The links of a document."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from converter.html.tree import Element, Tree, alternative_text, mark_breaks, parse
from converter.html.urls import address_of, resolve
from converter.model.documents import Document
from converter.model.text import one_line

_ANCHORS = "a[href], area[href]"
_RESOURCES = f"{_ANCHORS}, link[href], [src], [srcset], video[poster], object[data]"
_ATTRIBUTES = {"a": "href", "area": "href", "link": "href", "video": "poster", "object": "data"}
_SRCSET_CANDIDATE = re.compile(r"([^\s,]\S*?)(?:,+(?:\s|$)|$|\s[^,]*)")


class Link(NamedTuple):
    href: str  # as written, with character references decoded
    url: str | None  # None if the href is no URL; on UNKNOWN_SITE if it is relative to no known address
    label: str


# An element, its attribute, and where in that the link starts, since a srcset holds several.
Place = tuple[Element, str, int]


def links_of(document: Document, resources: bool = False) -> list[Link]:
    return [link for link, _ in find_links(parse(document), address_of(document), resources)]


def find_links(
    tree: Tree, address: str, resources: bool = False, labels: bool = True
) -> list[tuple[Link, Place]]:
    """Each link of the source once, in order. Without `labels`, which take time, each label is empty."""
    if resources:
        places = [found for element in tree.select(_RESOURCES) for found in _resources(element)]
    else:
        places = [(anchor.attr("href") or "", (anchor, "href", 0)) for anchor in tree.select(_ANCHORS)]
    base = tree.base_url(address) if places else address
    links: list[tuple[Link, Place]] = []
    latest: dict[str, int] = {}
    for href, place in places:
        element = place[0]
        if href in latest and element.source_location is None:
            # The parser repeats an anchor that is left open at a block's edge: this is more of its label.
            link, first = links[latest[href]]
            links[latest[href]] = link._replace(label=one_line(f"{link.label} {_label(element)}")), first
        else:
            latest[href] = len(links)
            links.append((Link(href, resolve(href, base), _label(element) if labels else ""), place))
    return links


def _resources(element: Element) -> Iterator[tuple[str, Place]]:
    for attribute in (_ATTRIBUTES.get(element.tag), "src"):
        if attribute and (href := element.attr(attribute)) is not None:
            yield href, (element, attribute, 0)
    for candidate in _SRCSET_CANDIDATE.finditer(element.attr("srcset") or ""):
        yield candidate[1], (element, "srcset", candidate.start())


def _label(element: Element) -> str:
    """The text that a reader sees; for a picture, its alternative text."""
    if element.tag != "a":
        return one_line(element.attr("alt") or "")
    if element.select_one("*"):
        mark_breaks(element)
    return one_line(element.text) or alternative_text(element)
