"""What an item states for tracing: the types of its links, what it needs, and its revision."""

import re
from fnmatch import fnmatchcase

from pyoxigraph import NamedNode

from converter.model.vocabulary import DCTERMS, OSLC_RM, PARENT_LINKS
from converter.requirements.front_matter import Properties

_NAMES = {
    OSLC_RM.decomposes: "parent, parents, parent id, parent requirement, has parent, child of, decomposes, "
    "derive, derives, derived from",
    OSLC_RM.satisfies: "covers, satisfies, implements, fulfils, fulfills, traces to, satisfy, "
    "realizes, realises",
    OSLC_RM.elaborates: "refine, refines, elaborates",
    DCTERMS.requires: "depends, depends on, dependencies, requires",
    DCTERMS.relation: "related, related to, relates to",
}
_TYPES = {name: predicate for predicate, names in _NAMES.items() for name in names.split(", ")}
# As in "is derived from" and "Derive Requirement Relationship".
_FILLERS = re.compile(r"^is |(?: requirement)? (?:relationship|relation|link)$")
_ROLE = re.compile(r"[^\W\d_]+(?:[-_][^\W\d_]+)*")


def link_type(kind: str) -> NamedNode | None:
    """The term for a key, a column or a tool's keyword, such as `depends_on`. None for a plain mention."""
    return _TYPES.get(_FILLERS.sub("", re.sub(r"[\s_-]+", " ", kind.strip().lower()))) if kind else None


def leads_to_parent(kind: str) -> bool:
    return link_type(kind) in PARENT_LINKS


def needs_of(identifier: str, attributes: Properties, defaults: dict[str, tuple[str, ...]]) -> list[str]:
    """Its own, else those of the first glob in the settings that fits its ID, with or without the scope."""
    stated = [role.strip() for value in attributes.get("needs", ()) for role in str(value).split(",")]
    # Under the same key, other teams write what a requirement depends on, or a sentence.
    if stated and all(map(_ROLE.fullmatch, stated)):
        return [role for role in dict.fromkeys(map(str.lower, stated)) if role != "none"]
    names = identifier, identifier.rpartition("/")[2]
    fitting = (roles for glob, roles in defaults.items() if any(fnmatchcase(name, glob) for name in names))
    return list(next(fitting, ()))


def stated_revision(identifier: str, attributes: Properties) -> int | None:
    """Only OpenFastTrace's IDs have one that tags and links name."""
    revision = attributes.get("revision", [None])[0]
    return revision if "~" in identifier and type(revision) is int else None
