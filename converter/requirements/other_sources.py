"""What the sources of one build know of each other, so that links between them resolve."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from converter.requirements.conventions import Conventions, OtherSource
from converter.requirements.identifiers import folded, series_of


class SourceOutline(NamedTuple):
    location: str  # a URL without its password, or an absolute path
    conventions: Conventions
    identifiers: frozenset[str]  # of its requirements
    outside_includes: tuple[str, ...]


def as_seen_from(own: SourceOutline, outlines: Sequence[SourceOutline]) -> tuple[OtherSource, ...]:
    """Only what names their requirements, since a change to it converts all of this source again."""
    holders = Counter(name for each in (own, *outlines) for name in each.conventions.shape.series)
    share_iris = all(each.conventions.iri_template == own.conventions.iri_template for each in outlines)
    taken = set() if share_iris else set(map(folded, own.identifiers))
    others = []
    for location, conventions, identifiers, _ in outlines:
        # Where a series tells whose an ID is, or all give it the same IRI, the ID itself need not be known.
        ambiguous = {
            folded(identifier): identifier
            for identifier in (() if share_iris else sorted(identifiers))
            if holders[series_of(identifier)] != 1 and folded(identifier) not in taken
        }
        naming = replace(conventions, scopes={}, needs={}, pages={})
        others.append(OtherSource(naming, _folder(own.location, location), ambiguous))
    return tuple(others)


def _folder(start: str, location: str) -> str | None:
    if start == location:
        return ""
    return (
        os.path.relpath(location, start) + "/" if os.path.isabs(start) and os.path.isabs(location) else None
    )
