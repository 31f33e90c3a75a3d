"""A page as triples."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from pyoxigraph import Literal, NamedNode

from converter.html.links import Link, find_links
from converter.html.tables import Table, tables_of
from converter.html.text import main_text
from converter.html.tree import one_line, parse
from converter.html.urls import UNKNOWN_SITE, address_of, known, resolve, stays_on_page, without_fragment
from converter.model.credentials import Secret, adopt_secrets, redact, redact_content
from converter.model.documents import Document
from converter.model.iris import escape, url_node, with_fragment
from converter.model.units import Description, Statement
from converter.model.vocabulary import DCTERMS, RDF, RQ, SCHEMA

Facts = Iterable[tuple[NamedNode, Any]]  # a value is a node, a string, a number, or None

_INDEX_FILE = re.compile(r"(?<=/)index\.s?html?$")
# What a script or an inline file holds is no address, and may be very long.
_NO_ADDRESS = ("javascript:", "data:")


@dataclass(frozen=True)
class PageContext:
    iri: str  # ends in a slash; a page's key follows it
    base_url: str | None
    extract: tuple[str, ...]
    selector: str | None = None
    secrets: tuple[Secret, ...] = ()  # of the sources' URLs, which a page may repeat


def describe(site: PageContext, document: Document) -> Description | None:
    if document.content is None:
        return None
    adopt_secrets(site.secrets)
    own = address_of(document)
    name = redact(document.key)
    page = NamedNode(site.iri + escape(name, keep="" if "://" in name else "/"))
    document = document._replace(url=document.url or site.base_url)
    tree = parse(document)
    heading = tree.select_one("head > title") or tree.select_one("h1")
    title = one_line(heading.text) if heading else None
    links = [link for link, _ in find_links(tree, address_of(document))] if "links" in site.extract else []
    links = [link for link in links if _node(site, link.url)]
    home = resolve("./", site.base_url) if site.base_url else resolve("/", own)
    parts = {
        RQ.hasLink: [_link(site, page, number, link, home) for number, link in enumerate(links, 1)],
        RQ.hasTable: [_table(page, table) for table in tables_of(document)]
        if "tables" in site.extract
        else [],
    }
    addresses = dict.fromkeys([without_fragment(own), _INDEX_FILE.sub("", without_fragment(own))])
    targets = dict.fromkeys(link.url for link in links if not stays_on_page(link.href))
    facts: Facts = [
        (RDF.type, SCHEMA.WebPage),
        (DCTERMS.identifier, name),
        (SCHEMA.url, _node(site, own) or page),
        *((RQ.address, _node(site, address)) for address in addresses),
        (DCTERMS.title, title),
        (RQ.hasContent, main_text(document, selector=site.selector) if "text" in site.extract else None),
        *((RQ.linksTo, _node(site, url)) for url in targets),
        *((has, part[0][0]) for has, group in parts.items() for part in group),
    ]
    below = (triple for group in parts.values() for part in group for triple in part)
    return Description(page.value, [*_about(page, facts), *below])


def _link(site: PageContext, page: NamedNode, number: int, link: Link, home: str | None) -> list[Statement]:
    leaves_page = link.url and not stays_on_page(link.href)
    facts: Facts = [
        (RDF.type, RQ.Link),
        (RQ.position, number),
        (RQ.label, link.label),
        (RQ.target, _node(site, link.url)),
        (RQ.targetPage, _node(site, without_fragment(link.url or "")) if leaves_page else None),
        (RQ.internal, True if home and (link.url or "").startswith(home) else None),
    ]
    return _about(with_fragment(page.value, f"link-{number}"), facts)


def _table(page: NamedNode, table: Table) -> list[Statement]:
    name = f"table-{table.number}"
    cells = [
        _about(
            with_fragment(page.value, f"{name}-{row}-{position}"),
            [
                (RDF.type, RQ.Cell),
                (RQ.row, row),
                (RQ.position, position),
                (RQ.column, column),
                (RQ.value, value),
            ],
        )
        for row, values in enumerate(table.rows, 1)
        for position, (column, value) in enumerate(zip(table.columns, values, strict=True), 1)
        if value
    ]
    facts: Facts = [
        (RDF.type, RQ.Table),
        (RQ.position, table.number),
        (RQ.caption, table.caption),
        *((RQ.hasCell, cell[0][0]) for cell in cells),
    ]
    return [*_about(with_fragment(page.value, name), facts), *(triple for cell in cells for triple in cell)]


def _node(site: PageContext, url: str | None) -> NamedNode | None:
    """Pages without a known address have their IRIs for addresses."""
    if url is None or url.startswith(_NO_ADDRESS):
        return None
    return url_node(redact_content(known(url) or site.iri + url.removeprefix(UNKNOWN_SITE)))


def _about(subject: NamedNode, facts: Facts) -> list[Statement]:
    """Leaves out what is None or empty, and says nothing twice."""
    stated = dict.fromkeys((name, _term(value)) for name, value in facts if value not in (None, ""))
    return [(subject, name, value) for name, value in stated]


def _term(value: NamedNode | str | int) -> NamedNode | Literal:
    if isinstance(value, str):
        return Literal(redact_content(value))
    return value if isinstance(value, NamedNode) else Literal(value)
