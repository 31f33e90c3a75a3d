"""A page's JSON-LD and microdata, both as JSON-LD that needs nothing from the web."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from converter.html.tree import Tree
from converter.model.errors import InputError
from converter.model.text import one_line

MAX_DEPTH = 100
MAX_TERMS = 1000  # the parser copies all that are in force, for each node that has a context
SCHEMA_ORG = "https://schema.org/"

_SCHEMA_ORG_ADDRESS = re.compile(r"(?i)\s*(?:https?:)?(?://)?(?:www\.)?schema\.org(?:/|\s*$)")
# All that matters of the context at schema.org, but for which properties hold URLs.
_SCHEMA_ORG_CONTEXT = {"@vocab": SCHEMA_ORG, "schema": SCHEMA_ORG, "id": "@id", "type": "@type"}
# Templates wrap a script in a comment or in CDATA.
_WRAPPING = re.compile(r"(?:\s|//|/\*|\*/|<!--|<!\[CDATA\[)*+")
_TOO_DEEP = f"it is nested more than {MAX_DEPTH} levels deep"

OnFault = Callable[[InputError], object]


def current_spelling(iri: str) -> str:
    """Pages write schema.org's terms with http and https, and with www."""
    found = _SCHEMA_ORG_ADDRESS.match(iri)
    return SCHEMA_ORG + iri[found.end() :] if found else iri


def blocks_of(tree: Tree, base: str, on_fault: OnFault) -> Iterator[tuple[int | None, str]]:
    """Each block as JSON, with its line."""
    for script in tree.select("script[type*='ld+json' i]"):
        if value := _WRAPPING.sub("", script.text, 1):
            try:
                # Not strict: descriptions often hold raw line breaks.
                yield script.source_line, _block(json.JSONDecoder(strict=False).raw_decode(value)[0])
            except (ValueError, RecursionError) as error:
                cause = _TOO_DEEP if isinstance(error, RecursionError) else error
                on_fault(InputError(f"this JSON-LD is left out: {cause}", line=script.source_line))
    _free_stray_items(tree)
    try:
        if items := tree.microdata(base):
            yield None, _block([_from_microdata(item, SCHEMA_ORG) for item in items])
    except (ValueError, RecursionError):
        on_fault(InputError("the microdata is left out: its items hold themselves, or are nested too deeply"))


def _free_stray_items(tree: Tree) -> None:
    """Blogger and other templates make an item the property of one that is not there, which would hide it."""
    referred = {name for each in tree.select("[itemref]") for name in (each.attr("itemref") or "").split()}
    for element in tree.select("[itemscope][itemprop]:not([itemscope] *)"):
        if element.attr("id") not in referred:
            del element.attrs["itemprop"]


def _block(value: object) -> str:
    """Pages that name no context mean that of schema.org."""
    nodes = value if isinstance(value, list) else [value]
    terms: set[str] = set()
    graph = _self_contained(nodes, 0, terms)
    if len(terms) > MAX_TERMS:
        raise ValueError(f"its contexts define more than the limit of {MAX_TERMS:,} terms")
    return json.dumps({"@context": _SCHEMA_ORG_CONTEXT, "@graph": graph})


def _self_contained(value: object, depth: int, terms: set[str]) -> Any:
    """Adds to `terms` what its contexts define."""
    if depth > MAX_DEPTH:
        raise RecursionError
    if isinstance(value, list):
        return [_self_contained(item, depth + 1, terms) for item in value]
    if not isinstance(value, dict):
        return value
    members = {
        name: _self_contained(item, depth + 1, terms) for name, item in value.items() if name != "@import"
    }
    if "@context" in members:
        members["@context"] = _local_contexts(members["@context"])
        terms.update(name for context in members["@context"] for name in context or ())
    return members


def _local_contexts(given: object) -> list[object]:
    """Under a context that would have to be fetched, a bare name is not known to be schema.org's."""
    contexts = given if isinstance(given, list) else [given]
    named = [each for each in contexts if isinstance(each, str)]
    is_schema_org = any(map(_SCHEMA_ORG_ADDRESS.match, named))
    first = [_SCHEMA_ORG_CONTEXT] if is_schema_org else [None] if named else []
    return [*first, *(each for each in contexts if isinstance(each, dict))]


def _from_microdata(item: Any, vocabulary: str) -> dict[str, object]:
    types = [current_spelling(name) for name in (item.type or "").split()]
    if types and ":" in types[0]:
        vocabulary = types[0][: max(map(types[0].rfind, "/#:")) + 1]
    node: dict[str, object] = {"@type": types, **({"@id": item.id} if item.id else {})}
    for name, values in item.properties.items():
        node[name if ":" in name else vocabulary + name] = [
            one_line(value) if isinstance(value, str) else _from_microdata(value, vocabulary)
            for value in values
        ]
    return node
