"""Where several files have the same IDs: which defines them, and which only repeats them."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Collection
from typing import NamedTuple

from converter.model.findings import Finding
from converter.requirements.identifiers import folded
from converter.requirements.layout.definitions import Candidate
from converter.requirements.layout.file_names import path_rank
from converter.requirements.layout.places import scope_pattern
from converter.requirements.shapes.labels import series_of

_EDITION = re.compile(r"(?i)[-_. ]v(\d{1,4}(?:\.\d{1,4})*)(?=[-_. ])")
_CURRENT_EDITION = [10_000]  # of a file that names none
_FEWEST_COPIED = 3


class Definitions(NamedTuple):
    files: list[Candidate]  # each without the IDs that it only repeats
    repeating: list[str]  # the paths of those that define nothing
    doubts: list[Finding]  # about repeats that may be requirements of their own


def without_repeats(files: list[Candidate], defined: Collection[str], is_guess: bool) -> Definitions:
    """`defined` has the IDs of the requirements that are whole files."""
    whole = set(map(folded, defined))
    # By scope, language and ID. The scope None stands for any.
    defined_in: dict[tuple[str | None, str | None, str], Candidate] = {}
    defining, repeating, doubts = [], [], []
    for file in sorted(_without_cited_series(files), key=_precedence, reverse=True):
        scope, language = file.place.scope, file.place.language
        ids = {name: folded(name) for name in file.holds.ids}
        is_specification = path_rank(file.path) > 1
        # Outside all scopes, a file may repeat the IDs of any, unless it is a specification of its own.
        within = scope if scope or (is_specification and file.holds.is_binding) else None
        rivals = {name: rival for name in ids if (rival := defined_in.get((within, language, ids[name])))}
        repeats = _repeats(file, rivals, is_guess) if rivals else {}
        doubts += _doubts(file, repeats)
        own = {name for name in ids if name not in repeats}
        is_superseded = any(_edition(file) < _edition(rival) for rival in repeats.values())
        is_mostly_own = 2 * len(own) > len(ids)
        if 2 * len(whole.intersection(ids.values())) >= len(ids) or not (
            is_mostly_own or (own and is_specification and not is_superseded)
        ):
            repeating.append(file.path)
            continue
        holds = file.holds._replace(ids=tuple(name for name in file.holds.ids if name in own))
        defining.append(file._replace(holds=holds))
        defined_in.update({(each, language, ids[name]): file for name in own for each in (scope, None)})
    return Definitions(sorted(defining, key=lambda file: file.path), sorted(repeating), doubts)


def _without_cited_series(files: list[Candidate]) -> list[Candidate]:
    """Beside its own IDs, a specification may list some of another's, such as those that it departs from."""
    # Of each series: the rank of the file that has the most of it, and each ID's place there.
    fullest: dict[tuple[str, str | None, str], tuple[int, dict[str, int]]] = defaultdict(lambda: (0, {}))
    for file in files:
        for series, ids in _by_series(file).items():
            if len(ids) > len(fullest[key := (file.place.scope, file.place.language, series)][1]):
                fullest[key] = path_rank(file.path), {name: place for place, name in enumerate(ids)}

    def is_cited(file: Candidate, series: str, ids: list[str]) -> bool:
        rank, places = fullest[file.place.scope, file.place.language, series]
        is_part = rank >= path_rank(file.path) and 2 < len(ids) <= len(places) / 2 and places.keys() >= {*ids}
        # The first few of a series more likely count from 1 again.
        return is_part and max(places[name] for name in ids) >= len(ids)

    def own_part(file: Candidate) -> Candidate:
        cited = {
            series
            for series, ids in _by_series(file).items()
            if series in file.holds.remarks and is_cited(file, series, ids)
        }
        own = tuple(name for name in file.holds.ids if series_of(name) not in cited)
        is_mostly_own = 2 * len(own) > len(file.holds.ids)
        return file._replace(holds=file.holds._replace(ids=own)) if is_mostly_own else file

    return list(map(own_part, files))


def _by_series(file: Candidate) -> dict[str, list[str]]:
    found = defaultdict(list)
    for name in dict.fromkeys(file.holds.ids):
        found[series_of(name)].append(name)
    return found


def _repeats(file: Candidate, rivals: dict[str, Candidate], is_guess: bool) -> dict[str, Candidate]:
    """Of the IDs that other files define. The rest of them are duplicates, and the user must choose."""
    others = {rival.path: rival for rival in rivals.values()}
    copied = {path for path, other in others.items() if is_guess and _is_copy(file, other)}
    peers = {
        path for path, other in others.items() if path not in copied and _are_peers(file, other, is_guess)
    }
    rivals = {name: rival for name, rival in rivals.items() if rival.path not in peers}
    ids = set(file.holds.ids)
    if 2 * len(rivals) >= len(ids):
        return rivals
    # A specification may have its own series beside a list of another's. One or two IDs are a slip.
    sizes, shared = Counter(map(series_of, ids)), Counter(map(series_of, rivals))
    listed = {series for series, count in shared.items() if count > 2 and 2 * count >= sizes[series]}
    return {
        name: rival for name, rival in rivals.items() if rival.path in copied or series_of(name) in listed
    }


def _doubts(file: Candidate, repeats: dict[str, Candidate]) -> list[Finding]:
    """A specification that has other words under the same IDs may only count from 1 again."""
    others = list({rival.path: rival for rival in repeats.values()}.values())
    same = sum(len(file.holds.digests & other.holds.digests) for other in others)
    if 2 * same >= len(repeats) or not (file.holds.is_binding or path_rank(file.path) > 1):
        return []
    other = others[0]
    message = (
        f"{len(repeats)} of its IDs, such as {next(iter(repeats))}, are left out because {other.path} has "
        "them too: if they are other requirements, give each file a scope with "
        f"--pattern '{scope_pattern(other.path, file.path)}'"
    )
    return [Finding("duplicate", "warning", file.path, None, message)]


def _precedence(file: Candidate) -> tuple[bool, tuple[bool, int, bool], list[int], int, str]:
    return file.place.scope != "", file.likelihood, _edition(file), file.holds.size, file.path


def _edition(file: Candidate) -> list[int]:
    """Of srs-v1.2.md and srs-v2.md, the later defines."""
    edition = _EDITION.search(posixpath.basename(file.path))
    return list(map(int, edition[1].split("."))) if edition else _CURRENT_EDITION


def _is_copy(file: Candidate, other: Candidate) -> bool:
    return len(file.holds.digests & other.holds.digests) >= _FEWEST_COPIED


def _are_peers(file: Candidate, other: Candidate, is_guess: bool) -> bool:
    """Nothing says that one has more right to an ID than the other."""
    if (file.likelihood, file.place.scope) != (other.likelihood, other.place.scope):
        return False
    if is_guess and _edition(file) != _edition(other):
        return False
    is_namesake = is_guess and posixpath.basename(file.path) == posixpath.basename(other.path)
    return is_namesake or not file.holds.forms.isdisjoint(other.holds.forms)
