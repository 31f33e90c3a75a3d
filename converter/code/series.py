"""What the IDs of a build look like, as far as that tells a tag from other text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

_NUMBERED = re.compile(r"([^\W\d_][\w-]*?)([0-9]+)((?:\.[0-9]+)*)[A-Za-z]?")
_OUTLINE_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)+")
_LAST_NUMBER = re.compile(r"(.*?)([0-9]{1,9})")
_LONGEST_RANGE = 200


class Series(NamedTuple):
    prefix: str  # such as FR-
    digits: int  # the fewest that follow it
    is_dotted: bool  # as in FR-1.2
    is_short: bool = False  # as FR1 and N05.06, which need their exact form to be told from other text

    def number(self, dot: str = r"\.") -> str:
        digits = f"[0-9]{{{self.digits},{3 if self.is_short else ''}}}"
        if not self.is_dotted:
            return digits
        needs_dot = self.is_short and len(self.prefix) == 1
        return f"{digits}(?:{dot}[0-9]+){'+' if needs_dot else '*'}"


@dataclass(frozen=True)
class IdForms:
    """It stays the same as requirements come and go, so that no file of code is read again for them."""

    series: tuple[Series, ...] = ()  # only those whose IDs cannot be taken for anything else
    has_outline_numbers: bool = False  # such as 3.2
    has_artifact_types: bool = False  # such as dsn~import

    @cached_property
    def first_words(self) -> tuple[str, ...]:
        """With their separator: LH- for LH-FA-001."""
        return tuple(sorted({re.sub(r"(?<=[-_]).*", "", each.prefix) for each in self.series}))

    @cached_property
    def pattern(self) -> str:
        forms = "|".join(re.escape(each.prefix) + each.number() for each in self.series)
        return rf"(?:{forms or '(?!)'})[A-Za-z]?(?![^\W_])"

    @cached_property
    def _in_names(self) -> re.Pattern[str]:
        forms = (re.sub("[-_]", "[-_]?", each.prefix) + f"({each.number('[._]')})" for each in self.series)
        return re.compile(rf"(?i)(?:(?<![^\W_])|(?<=test))(?:{'|'.join(forms) or '(?!)'})(?![0-9])")

    def in_name(self, name: str) -> Iterator[str]:
        """The IDs in a name that cannot spell them exactly, such as test_fr_001_adds."""
        for match in self._in_names.finditer(name):
            group = match.lastindex or 0
            yield self.series[group - 1].prefix + match[group].replace("_", ".")


def id_forms(identifiers: Iterable[str]) -> IdForms:
    names = {identifier.rpartition("/")[2] for identifier in identifiers}
    members: dict[str, list[re.Match[str]]] = defaultdict(list)
    for match in filter(None, map(_NUMBERED.fullmatch, names)):
        members[match[1]].append(match)
    series = []
    for prefix, matches in sorted(members.items()):
        is_padded = any(match[2].startswith("0") for match in matches)
        digits = min(len(match[2]) for match in matches)
        is_labelled = len(prefix) > 2 and prefix.isupper() and prefix[-1] in "-_"
        # SHA-256 or x509 alone is a word; FR-001 alone is the start of a series.
        is_series = is_padded or len(matches) > 1 or matches[0][2] == "1"
        # F-01, N05.06 and FR1 are told by their company. R1 and F10 name too much else.
        is_marked = len(prefix) > 1 or (is_padded and all(match[3] for match in matches))
        is_distinct = prefix.isupper() and len(matches) > 2 and is_marked and (is_padded or prefix.isalpha())
        is_dotted = any(match[3] for match in matches)
        if (is_labelled or digits > 2) and is_series:
            series.append(Series(prefix, 1 if is_labelled and not is_padded else digits, is_dotted))
        elif is_distinct:
            series.append(Series(prefix, digits, is_dotted, is_short=True))
    return IdForms(
        tuple(series), any(map(_OUTLINE_NUMBER.fullmatch, names)), any("~" in name for name in names)
    )


def full_id(first: str, other: str) -> str:
    """What `other` stands for after `first`: 003 after FR-001 is FR-003."""
    start = _LAST_NUMBER.fullmatch(first)
    return start[1] + other if start and other.isdecimal() else other


def id_range(first: str, last: str) -> list[str]:
    """Only the two ends, unless they differ in nothing but their last number."""
    last = full_id(first, last)
    start, end = _LAST_NUMBER.fullmatch(first), _LAST_NUMBER.fullmatch(last)
    if not (start and end and start[1] == end[1] and 0 < int(end[2]) - int(start[2]) <= _LONGEST_RANGE):
        return [first, last]
    return [f"{start[1]}{number:0{len(start[2])}}" for number in range(int(start[2]), int(end[2]) + 1)]
