"""What a page's <html>, <link> and <meta> tags say about it."""

import re
from collections.abc import Iterator
from typing import Any

from pyoxigraph import NamedNode

from converter.html.statements import PageContext
from converter.html.tree import Tree
from converter.html.urls import resolve
from converter.model.literals import rdf_language_tag
from converter.model.text import one_line
from converter.model.vocabulary import DCTERMS, RQ, SCHEMA

_OPEN_GRAPH = re.compile(r"(og|article|book|profile|music|video|product):([\w:.-]+)", re.ASCII)
_OPEN_GRAPH_URL = re.compile(r"og:(?:url|(?:image|video|audio)(?::(?:secure_)?url)?)")


def page_facts(site: PageContext, tree: Tree, base: str) -> Iterator[tuple[NamedNode, Any]]:
    canonical = _first(tree, "link[rel~=canonical i]", "href")
    yield RQ.canonicalUrl, site.node(resolve(canonical, base)) if canonical else None
    yield SCHEMA.inLanguage, _language(tree)
    yield DCTERMS.description, _first(tree, "meta[name=description i]", "content")
    for meta in tree.select("meta[content]"):
        content = one_line(meta.attr("content") or "")
        # Many sites write `name` in the place of `property`.
        names = f"{meta.attr('property') or ''} {meta.attr('name') or ''}".lower().split()
        for found in filter(None, map(_OPEN_GRAPH.fullmatch, names)) if content else ():
            namespace = "http://ogp.me/ns#" if found[1] == "og" else f"http://ogp.me/ns/{found[1]}#"
            is_url = _OPEN_GRAPH_URL.fullmatch(found[0])
            yield NamedNode(namespace + found[2]), site.node(resolve(content, base)) if is_url else content


def _first(tree: Tree, selector: str, attribute: str) -> str | None:
    return next(filter(None, (one_line(each.attr(attribute) or "") for each in tree.select(selector))), None)


def _language(tree: Tree) -> str | None:
    declared = (
        _first(tree, "html", "lang")
        or _first(tree, "html", "xml:lang")
        or _first(tree, "meta[http-equiv=content-language i]", "content")
    )
    return rdf_language_tag(declared) if declared else None
