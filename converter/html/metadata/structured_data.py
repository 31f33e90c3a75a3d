"""The things that a page's JSON-LD and microdata describe, as resources of that page.

A page may name any subject, also another page or a requirement. So each gets an IRI below the page's own.
"""

from collections.abc import Iterator
from typing import Any

from pyoxigraph import Literal, NamedNode, RdfFormat, parse

from converter.html.metadata.json_ld import SCHEMA_ORG, OnFault, blocks_of, current_spelling
from converter.html.statements import PageContext, about
from converter.html.tree import Tree
from converter.html.urls import UNKNOWN_SITE, resolve
from converter.model.credentials import redact_content
from converter.model.errors import InputError
from converter.model.iris import url_node, with_fragment
from converter.model.literals import typed_literal
from converter.model.units import Statement
from converter.model.vocabulary import DCTERMS, PREFIXES, RDF, RQ, SCHEMA, term

Said = dict[Any, list[tuple[NamedNode, Any]]]  # properties and values, by subject

# The product's queries and pages go by these, so no page may state them.
_OWN_NAMESPACES = tuple(PREFIXES[name] for name in ("rq", "fm", "oslc_rm"))
_OWN_TERMS = {SCHEMA.WebPage, *(each for each in vars(DCTERMS).values() if isinstance(each, NamedNode))}
_URL_NAMES = "url sameAs image logo contentUrl embedUrl thumbnailUrl mainEntityOfPage item"
_URL_PROPERTIES = {NamedNode(SCHEMA_ORG + name) for name in _URL_NAMES.split()}
_STRING = term("xsd:string")


def describe_things(
    site: PageContext, page: NamedNode, tree: Tree, base: str, on_fault: OnFault
) -> list[list[Statement]]:
    said = _read(tree, base, on_fault)
    own = {subject: with_fragment(page.value, f"thing-{number}") for number, subject in enumerate(said, 1)}

    def facts(subject: Any) -> Iterator[tuple[NamedNode, Any]]:
        yield RDF.type, RQ.Thing
        yield RQ.declaredId, site.node(subject.value) if isinstance(subject, NamedNode) else None
        for name, value in said[subject]:
            if isinstance(value, Literal):
                yield name, _url(site, name, value, base) or _stored(value)
            elif value in own and name != RDF.type and name != SCHEMA.url:
                yield name, own[value]
            elif isinstance(value, NamedNode) and (node := site.node(current_spelling(value.value))):
                yield SCHEMA.additionalType if name == RDF.type and _is_own(node) else name, node

    return [about(own[subject], facts(subject)) for subject in said]


def _read(tree: Tree, base: str, on_fault: OnFault) -> Said:
    said: Said = {}
    base_iri = (url_node(base) or NamedNode(UNKNOWN_SITE)).value
    for line, block in blocks_of(tree, base, on_fault):
        try:
            quads = list(parse(block, RdfFormat.JSON_LD, base_iri=base_iri, rename_blank_nodes=True))
        except SyntaxError as error:
            on_fault(InputError(f"this structured data is left out: {error.msg}", line=line))
            continue
        for quad in quads:
            name = NamedNode(current_spelling(quad.predicate.value))
            if not _is_own(name):
                said.setdefault(quad.subject, []).append((name, quad.object))
    return said


def _is_own(name: NamedNode) -> bool:
    return name in _OWN_TERMS or name.value.startswith(_OWN_NAMESPACES)


def _url(site: PageContext, name: NamedNode, value: Literal, base: str) -> NamedNode | None:
    text = value.value.strip()
    is_url = name in _URL_PROPERTIES and (len(text.split()) == 1 or text.startswith(("http", "/")))
    return site.node(resolve(text, base)) if is_url else None


def _stored(value: Literal) -> Literal | str:
    text = redact_content(value.value)
    if value.language and text:
        return Literal(text, language=value.language)
    if value.datatype == _STRING or not text:
        return text
    return typed_literal(text, value.datatype.value) or text
