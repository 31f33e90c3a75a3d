"""Whether file names such as REQ-001-sign-in.md are IDs as a whole, or IDs before a title."""

from collections import defaultdict

from converter.requirements.identifiers import folded, without_title
from converter.requirements.layout.survey import Member

_SAMPLES = 100


def are_titles_translated(members: dict[str, list[Member]]) -> bool:
    """Most names have a title, and those that share an ID are mostly in different languages."""
    names = list(members)[:: len(members) // _SAMPLES + 1]
    if 2 * sum(without_title(name) != name for name in names) <= len(names):
        return False
    languages: dict[str, list[set[str]]] = defaultdict(list)  # by ID, those of each name that starts with it
    for name, own in members.items():
        languages[folded(without_title(name))].append({language for _, language, part in own if not part})
    shared = [sets for sets in languages.values() if len(sets) > 1]
    translated = sum(len(set().union(*sets)) == sum(map(len, sets)) for sets in shared)
    return 2 * translated > len(shared)
