"""Which objects are headings, or other text between the requirements."""

import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise

from converter.requirements.shapes.reqif.content import Content, ObjectType, SpecObject, plain_text
from converter.requirements.shapes.reqif.roles import Roles

_HEADING_TYPE = re.compile(
    r"(?i)(?:heading|headline|section|chapter|folder|document|überschrift|kapitel)(?:[ _-]?(?:type|\d))?"
)
_FREE_TEXT_TYPE = "TEXT"  # StrictDoc's, for what stands between requirements
_STATES_TYPE = re.compile(r"(?i)(?:type?|kind|category|art)$")


def heading_identifiers(
    objects: list[SpecObject], roles: Mapping[ObjectType, Roles], content: Content
) -> set[str]:
    """DOORS tells a heading by its lack of a text. Polarion and Simulink put titles in the same attribute."""
    stated = {each.identifier for each in objects if _has_heading_type(each)}
    headings = stated | {each.identifier for each in objects if each.type.name == _FREE_TEXT_TYPE}
    by_type: dict[ObjectType, list[SpecObject]] = defaultdict(list)
    for each in objects:
        if each.identifier not in headings:
            by_type[each.type].append(each)
    containers = _containers(content)
    for kind, own in by_type.items():
        role = roles[kind]
        written = [each for each in own if _has_text(each, role)]
        unwritten = {
            each.identifier for each in own if role.heading in each.values and not _has_text(each, role)
        }
        if written:
            holds_titles = 2 * sum(role.heading in each.values for each in written) > len(written)
        else:
            holds_titles = bool(stated or (role.text and "requirement" in kind.name.lower()))
        if not holds_titles:
            headings |= unwritten
        elif written and not stated:
            headings |= unwritten & containers
    return headings


def heading_of(found: SpecObject, roles: Roles) -> tuple[str, str]:
    """Its title, and the Markdown below it."""
    title, text = found.plain(roles.heading) or found.plain(roles.title), found.rich(roles.text)
    if title in ("", text.plain) and found.type.name != _FREE_TEXT_TYPE:
        return text.plain or found.long_name or found.plain(roles.id), ""
    return title, text.markdown


def _containers(content: Content) -> set[str]:
    """The objects that have others below them, and take part in no relation."""
    pairs = (pair for specification in content.specifications for pair in pairwise(specification.nodes))
    related = {end for relation in content.relations for end in (relation.source, relation.target)}
    return {node.object for node, following in pairs if following.depth > node.depth} - related


def _has_text(found: SpecObject, roles: Roles) -> bool:
    return any(definition in found.values for definition in (roles.text, *roles.languages.values()))


def _has_heading_type(found: SpecObject) -> bool:
    stated = (
        plain_text(values)
        for definition, values in found.values.items()
        if definition.kind == "ENUMERATION" and _STATES_TYPE.search(definition.name)
    )
    return any(map(_HEADING_TYPE.fullmatch, (found.type.name, *stated)))
