"""The ID of each object: the one that its tool shows, as far as that tells the objects apart."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from zlib import crc32

from converter.model.text import one_line
from converter.requirements.identifiers import folded
from converter.requirements.shapes.reqif.content import ObjectType, Specification, SpecObject, plain_text
from converter.requirements.shapes.reqif.roles import Roles


def stated_ids(
    objects: list[SpecObject], roles: Mapping[ObjectType, Roles], specifications: list[Specification]
) -> dict[str, str]:
    """By IDENTIFIER, for the objects that have one."""
    stated = {
        each.identifier: one_line(plain_text(each.values[definition]))
        for each in objects
        if (definition := roles[each.type].id) and definition in each.values
    }
    ids = _with_modules({key: name for key, name in stated.items() if name}, specifications)
    # What most objects have in common, such as "TBD" or an anonymised value, is no ID.
    for name, count in Counter(ids.values()).most_common(1):
        if count > 2 and 2 * count > len(ids):
            return {key: other for key, other in ids.items() if other != name}
    return ids


def own_ids(identifiers: list[str]) -> dict[str, str]:
    """For objects with no ID. Eclipse makes IDENTIFIERs that differ only in case, which IDs must not."""
    counts = Counter(map(folded, identifiers))
    return {
        name: name if counts[folded(name)] == 1 else f"{name}-{crc32(name.encode()):08x}"
        for name in identifiers
    }


def _with_modules(ids: dict[str, str], specifications: list[Specification]) -> dict[str, str]:
    """DOORS counts from 1 in each module. A number gets its module's prefix or, if it must, its name."""
    modules = {node.object: module for module in reversed(specifications) for node in module.nodes}
    numbers = {key: modules[key] for key, name in ids.items() if name.isdigit() and key in modules}
    holders: dict[str, set[str]] = defaultdict(set)
    for key, module in numbers.items():
        holders[module.prefix + ids[key]].add(module.name)
    clashing = {name for names in holders.values() if len(names) > 1 for name in names}
    return ids | {
        key: (f"{one_line(module.name)}/" if module.name in clashing else "") + module.prefix + ids[key]
        for key, module in numbers.items()
    }
