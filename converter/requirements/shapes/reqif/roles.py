"""Which attribute of an object is its ID, title or text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from converter.model import reqif
from converter.model.errors import InputError
from converter.model.languages import named_language
from converter.requirements.shapes.reqif.content import (
    AttributeDefinition,
    ObjectType,
    SpecObject,
    bare,
    plain_text,
)

# The names that tools use, in lower case and without signs. The first that a type has counts.
_USUAL_NAMES = {
    "id": "reqifforeignid iepuid puid objectidentifier requirementid reqid uid id identifier objectid"
    " absolutenumber",
    "title": "reqifname title name titel summary objectshorttext",
    "heading": "reqifchaptername objectheading heading chaptername überschrift",
    "text": "reqiftext objecttext text requirementtext statement richtext plaintext reqifdescription"
    " description beschreibung anforderung requirement",
}
_TEXT_IN_LANGUAGE = re.compile(r"(?i)(?:reqif\.|object )?text[ _.(\[-]+([^\W_]+(?:[-_][^\W_]+){0,2})[)\]_]?")
_STATED_LANGUAGE = re.compile(reqif.LANGUAGE_PREFIX + r"([a-z]{2,8}(?:-[a-z\d]{2,8})*)")
_SHORTEST_SENTENCE = 12  # bytes


class Roles(NamedTuple):
    """Of one type's attributes."""

    id: AttributeDefinition | None
    title: AttributeDefinition | None
    heading: AttributeDefinition | None
    text: AttributeDefinition | None
    languages: dict[str, AttributeDefinition]  # the texts that name theirs


def roles_by_type(objects: Iterable[SpecObject], named: Mapping[str, str]) -> dict[ObjectType, Roles]:
    """`named` is the `reqif` table of the settings: role → an attribute's name."""
    by_type: dict[ObjectType, list[SpecObject]] = defaultdict(list)
    for each in objects:
        by_type[each.type].append(each)
    definitions = {
        kind: list(dict.fromkeys([*kind.definitions, *(name for each in own for name in each.values)]))
        for kind, own in by_type.items()
    }
    names = sorted({definition.name for own in definitions.values() for definition in own})
    for role, name in named.items():
        if names and bare(name) not in map(bare, names):
            raise InputError(f"reqif.{role}: there is no attribute {name!r}. There are: {', '.join(names)}")
    return {kind: _roles(definitions[kind], own, named) for kind, own in by_type.items()}


def _roles(
    definitions: list[AttributeDefinition], objects: list[SpecObject], named: Mapping[str, str]
) -> Roles:
    free = [each for each in definitions if not each.description.startswith(reqif.KEY_PREFIX)]
    by_name = {bare(each.name): each for each in reversed(free)}
    chosen = {role: by_name[bare(name)] for role, name in named.items() if bare(name) in by_name}
    used = {definition for each in objects for definition in each.values}
    for role, usual in _USUAL_NAMES.items():
        fitting = [by_name[name] for name in usual.split() if name in by_name]
        fitting = [each for each in fitting if each.kind in ("STRING", "XHTML", "INTEGER")]
        fitting = [each for each in fitting if each not in chosen.values()]
        if fitting and role not in chosen:
            chosen[role] = next((each for each in fitting if each in used), fitting[0])
    languages = {tag: each for each in free if (tag := _language_of(each)) and each not in chosen.values()}
    languages |= {role.removeprefix("text_"): each for role, each in chosen.items() if "_" in role}
    text = chosen.get("text")
    if not text and not languages:
        text = _longest([each for each in free if each not in chosen.values()], objects)
    return Roles(chosen.get("id"), chosen.get("title"), chosen.get("heading"), text, languages)


def _language_of(definition: AttributeDefinition) -> str | None:
    if stated := _STATED_LANGUAGE.fullmatch(definition.description):
        return stated[1]
    match = _TEXT_IN_LANGUAGE.fullmatch(definition.name)
    return named_language(match[1]) if match else None


def _longest(definitions: list[AttributeDefinition], objects: list[SpecObject]) -> AttributeDefinition | None:
    """Where no name tells, the text is the attribute with the most in it, unless that is a word or two."""
    possible = [
        each
        for each in definitions
        if each.kind in ("STRING", "XHTML") and not each.name.startswith("ReqIF.")
    ]
    totals = {}
    for definition in possible:
        texts = [plain_text(each.values[definition]) for each in objects if definition in each.values]
        size = sum(len(text.encode()) for text in texts)
        if texts and (definition.kind == "XHTML" or size >= _SHORTEST_SENTENCE * len(texts)):
            totals[definition] = size
    return max(totals, key=totals.__getitem__, default=None)
