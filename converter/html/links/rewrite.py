"""Changing some links of a document, and no other byte."""

import re
from collections.abc import Callable, Collection, Iterator
from html import escape, unescape
from typing import NamedTuple

from converter.html.links.extract import Link, Place, find_links
from converter.html.links.mentions import AddressMention, find_mentions
from converter.html.markup import MARKUP_OR_TEXT, Edit, Markup, markup_of, splice
from converter.html.tree import Element, described_picture, parse_text
from converter.html.urls import address_of
from converter.model.documents import Content, Document
from converter.model.errors import InputError
from converter.model.text import one_line
from converter.model.wrappers import edit_cell

_ATTRIBUTE = re.compile(r"""[^=]*(=[ \t\n\r\f]*)?(["']?)""")
_ESCAPED_QUOTES = {'"': "&quot;", "'": "&#39;"}
_NEEDS_QUOTES = re.compile(r"""[\s"'<>`]|^$""")
_ANCHOR_TAG = re.compile(r"</?a[\s/>]", re.IGNORECASE)


# Gives a link's new href and label, or None to leave it.
Chooser = Callable[[Link], tuple[str, str] | None]


class Elsewhere(NamedTuple):
    """What to do with the addresses of some sites that stand outside links."""

    sites: Collection[str]
    choose: Callable[[AddressMention], str | None]  # gives the new address, or None to leave it


def rewrite(
    document: Document,
    choose: Chooser,
    resources: bool = False,
    elsewhere: Elsewhere | None = None,
    labels: bool = True,
) -> tuple[Content, bool]:
    """The content, of the type and in the encoding that it came in, and whether it has changed."""

    def edit(html: bytes | str) -> Content:
        piece = document if html is document.content else document._replace(content=html)
        return _rewritten(piece, choose, resources, elsewhere, labels)

    new = edit_cell(document.content or "", edit, everywhere=elsewhere is not None)
    return document.content if new is None else new, new is not None


def _rewritten(
    document: Document, choose: Chooser, resources: bool, elsewhere: Elsewhere | None, labels: bool
) -> Content:
    markup = markup_of(document)
    edits: list[Edit] = []
    srcsets: dict[Element, list[Edit]] = {}
    links = find_links(parse_text(markup.text), address_of(document), resources, labels)
    for link, (element, attribute, start) in links:
        if (chosen := choose(link)) is None:
            continue
        href, label = chosen
        if link.href.startswith(('\\"', "\\'")):
            raise InputError("this HTML is escaped with backslashes, which a change could damage")
        if attribute == "srcset":
            srcsets.setdefault(element, []).append((start, start + len(link.href), href))
        elif href != link.href:
            edits.append(_set_attribute(markup, element, attribute, href))
        if label != link.label:
            edits += _relabel(markup, element, link.label, label)
            if one_line(element.attr("title") or "") == link.label:
                edits.append(_set_attribute(markup, element, "title", label))
    for element, candidates in srcsets.items():
        old = element.attr("srcset") or ""
        if (new := splice(old, candidates)) != old:
            edits.append(_set_attribute(markup, element, "srcset", new))
    if elsewhere:
        for mention in find_mentions(markup.text, elsewhere.sites, _spans(markup, links)):
            if (address := elsewhere.choose(mention)) is not None:
                edits.append((mention.start, mention.end, mention.spelled(address)))
    return markup.edited(edits) if edits else None


def _spans(markup: Markup, links: list[tuple[Link, Place]]) -> list[tuple[int, int]]:
    spans = (place.attrs[name] for _, (element, name, _) in links if (place := element.source_location))
    return [(markup.index(span.start_offset), markup.index(span.end_offset)) for span in spans]


def _set_attribute(markup: Markup, element: Element, name: str, value: str) -> Edit:
    if (location := element.source_location) is None:
        raise InputError(f"the place of <{element.tag} {name}> cannot be told", line=element.source_line)
    span = location.attrs[name]
    start, end = markup.index(span.start_offset), markup.index(span.end_offset)
    head = _ATTRIBUTE.match(markup.text, start, end)
    assert head
    equals, quote = head.groups()
    escaped = escape(value, quote=False)
    if quote:
        return (head.end(), end - 1, escaped.replace(quote, _ESCAPED_QUOTES[quote]))
    if not equals or _NEEDS_QUOTES.search(value):
        escaped = f'"{escape(value)}"'
    return (head.end(), end, escaped if equals else f"={escaped}")


def _relabel(markup: Markup, element: Element, old: str, new: str) -> list[Edit]:
    """The new label takes the place of the old one's first piece of text, so the markup around it stays."""
    missing = "".join(old.split())
    edits: list[Edit] = []
    for start, end in _text_runs(markup, element):
        run = markup.text[start:end]
        letters = "".join(unescape(run).split())
        if not missing.startswith(letters):
            break
        missing = missing[len(letters) :]
        if letters or edits:
            start += 0 if edits else len(run) - len(run.lstrip())
            end -= 0 if missing else len(run) - len(run.rstrip())
            edits.append((start, end, "" if edits else escape(new, quote=False)))
        if edits and not missing:
            return edits
    picture = described_picture(element) if element.tag == "a" else element
    if edits or picture is None or element.text.strip():
        raise InputError(f"the label {old!r} is too entangled in markup to replace", line=element.source_line)
    return [_set_attribute(markup, picture, "alt", new)]


def _text_runs(markup: Markup, anchor: Element) -> Iterator[tuple[int, int]]:
    """The stretches of text after an anchor's start tag. Many anchors have no end tag to go by."""
    if anchor.tag != "a" or (location := anchor.source_location) is None:
        return
    position = markup.index(location.start_tag.end_offset)
    while found := MARKUP_OR_TEXT.match(markup.text, position):
        if found["tag"] and _ANCHOR_TAG.match(found["tag"]):
            return
        if found["text"]:
            yield found.span()
        position = found.end()
