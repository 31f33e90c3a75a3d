"""A page as triples."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from pyoxigraph import NamedNode

from converter.html.links.extract import Link, find_links
from converter.html.metadata.head import page_facts
from converter.html.metadata.structured_data import describe_things
from converter.html.pictures import describe_pictures, is_picture
from converter.html.statements import Facts, PageContext, about
from converter.html.tables.extract import tables_of
from converter.html.tables.triples import describe_table
from converter.html.text import main_text
from converter.html.tree import Tree, parse
from converter.html.urls import address_of, resolve, stays_on_page, without_fragment
from converter.model.credentials import adopt_secrets, redact, redact_content
from converter.model.documents import Document
from converter.model.errors import InputError
from converter.model.findings import Finding
from converter.model.iris import escape, with_fragment
from converter.model.text import one_line
from converter.model.units import Description, Statement
from converter.model.vocabulary import DCTERMS, RDF, RQ, SCHEMA

Parts = list[list[Statement]]  # each starts with a triple about the part itself

_INDEX_FILE = re.compile(r"(?<=/)index\.s?html?$")
# Browsers know `top` on every page, and scripts read the others: #/route, #!route, #page=2.
_NO_ANCHOR = re.compile(r"(?i)top$|[/!]|.*=")


def describe(site: PageContext, document: Document) -> Description | None:
    if document.content is None:
        return None
    adopt_secrets(site.secrets)
    page = _Page(site, document)
    if "links" in site.extract:
        page.add_links()
    if "metadata" in site.extract:
        page.add_metadata()
    if "text" in site.extract:
        page.facts.append((RQ.hasContent, main_text(page.document, selector=site.selector)))
    if "tables" in site.extract:
        page.add_tables()
    page.add_columns()
    return Description(page.node.value, [*about(page.node, page.facts), *page.below], page.findings)


class _Page:
    """A description in the making."""

    def __init__(self, site: PageContext, document: Document) -> None:
        self.site = site
        self.own_address = address_of(document)
        self.document = document._replace(url=document.url or site.base_url)
        self.tree = parse(self.document)
        self.address = address_of(self.document)
        self.base = self.tree.base_url(self.address)
        name = redact(document.key)
        self.node = NamedNode(site.iri + escape(name, keep="" if "://" in name else "/"))
        heading = self.tree.select_one("head > title") or self.tree.select_one("h1")
        self.facts: list[tuple[NamedNode, object]] = [
            (RDF.type, SCHEMA.WebPage),
            (DCTERMS.identifier, name),
            (SCHEMA.url, site.node(self.own_address) or self.node),
            *((RQ.address, site.node(address)) for address in self._addresses()),
            (DCTERMS.title, one_line(heading.text) if heading else None),
        ]
        self.below: list[Statement] = []
        self.findings: list[Finding] = []

    def _addresses(self) -> Iterator[str]:
        own = without_fragment(self.own_address)
        yield from (own, _INDEX_FILE.sub("", own))
        aliases = (resolve(alias, self.address) for alias in self.document.aliases)
        yield from map(without_fragment, filter(None, aliases))

    def _add_parts(self, has: NamedNode, parts: Parts) -> None:
        self.facts += [(has, part[0][0]) for part in parts]
        self.below += [triple for part in parts for triple in part]

    def _page_meant(self, url: str) -> str:
        return self.site.aliases.page_meant(url, self.address)

    def add_links(self) -> None:
        anchors = [*_anchors(self.tree), _fragment(self.own_address)]
        found = find_links(self.tree, self.address, resources=True)
        links = [link for link, (element, *_) in found if element.tag in ("a", "area")]
        links = [link for link in links if self.site.node(link.url)]
        targets = (link.url for link in links if link.url and not stays_on_page(link.href))
        self.facts += [(RQ.linksTo, self.site.node(self._page_meant(url))) for url in targets]
        self.facts += [(RQ.anchor, anchor) for anchor in anchors]
        base_url = self.site.base_url
        home = resolve("./", base_url) if base_url else resolve("/", self.own_address)
        self._add_parts(RQ.hasLink, [self._link(number, link, home) for number, link in enumerate(links, 1)])
        pictures = [
            link
            for link, (element, *_) in found
            if link.href.strip() and (element.tag == "img" or is_picture(link.url or ""))
        ]
        self._add_parts(RQ.hasPicture, describe_pictures(self.site, self.node, pictures))

    def _link(self, number: int, link: Link, home: str | None) -> list[Statement]:
        url = link.url or ""
        meant = self._page_meant(url)
        # Under an alias, a fragment names a part of the old site's page, such as a reply, not of the post.
        fragment = _fragment(url) if meant == url else ""
        facts: Facts = [
            (RDF.type, RQ.Link),
            (RQ.position, number),
            (RQ.label, link.label),
            (RQ.target, self.site.node(url)),
            (RQ.targetPage, None if stays_on_page(link.href) else self.site.node(without_fragment(meant))),
            (RQ.fragment, None if _NO_ANCHOR.match(fragment) else fragment),
            (RQ.internal, True if meant != url or (home and url.startswith(home)) else None),
        ]
        return about(with_fragment(self.node.value, f"link-{number}"), facts)

    def add_metadata(self) -> None:
        def warn(error: InputError) -> None:
            self.findings.append(
                Finding("bad-metadata", "warning", self.document.key, error.line, error.message)
            )

        self.facts += page_facts(self.site, self.tree, self.base)
        self._add_parts(RQ.describes, describe_things(self.site, self.node, self.tree, self.base, warn))

    def add_tables(self) -> None:
        def target_of(href: str) -> NamedNode | None:
            url = resolve(href, self.base)
            return self.site.node(url and self._page_meant(url))

        self._add_parts(
            RQ.hasTable, [describe_table(self.node, t, target_of) for t in tables_of(self.document)]
        )

    def add_columns(self) -> None:
        for column in self.site.columns:
            texts = [redact_content(text) for text in (self.document.fields or {})[column.name]]
            if texts and column.predicate == DCTERMS.title:  # a page has one title, and the row knows best
                self.facts = [fact for fact in self.facts if fact[0] != DCTERMS.title]
            values = column.literals(texts, self.document.key, self.findings)
            self.facts += [(column.predicate, value) for value in values]


def _anchors(tree: Tree) -> Iterator[str]:
    yield "top"
    yield from (unquote(element.attr("id") or "") for element in tree.select("[id]"))
    yield from (unquote(element.attr("name") or "") for element in tree.select("a[name]"))


def _fragment(url: str) -> str:
    """Without the words that a browser is asked to highlight."""
    return unquote(url.partition("#")[2].partition(":~:")[0])
