"""Requirement IDs: how they compare, their numbers, and what they look like in a repository."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from unicodedata import normalize

_NUMBER = re.compile(r"(?!(?<=[^\W\d_])[0-9](?![0-9]|\.[0-9]))[0-9]+(?:\.[0-9]+)*")
_UUID = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-")  # its last digits count nothing
_DIGITS = "0123456789"
_INDEX_FILES = ("/index", "/_index", "/readme")


def folded(name: str) -> str:
    return name.lower() if name.isascii() else normalize("NFC", name).casefold()


def stem(path: str, suffix: bool = True) -> str:
    """The last part of a path, less the suffix where it has one."""
    name = path.rpartition("/")[2]
    return (name.rpartition(".")[0] or name) if suffix else name


def number_of(identifier: str) -> str:
    """The first number in the name. A lone digit in a word, as in k8s or SYS2-REQ-14, yields to any other."""
    name = stem(identifier, suffix=False)
    number = _NUMBER.search(name) or re.search(r"[0-9](?![^\W\d_])", name)
    return number[0] if number else identifier


@dataclass(frozen=True)
class IdShape:
    """Enough to spell any requirement's ID, and small enough to stay the same as requirements come and go."""

    # Folded prefix → its usual spelling, folder included, and the fewest digits that follow it.
    series: dict[str, tuple[str, int]]
    exceptions: dict[str, str]  # folded name → ID, wherever the rule would spell it wrong

    @cached_property
    def mention(self) -> re.Pattern[str]:
        """Finds IDs in running text, but not in URLs."""
        forms = [
            rf"{re.escape(prefix)}[0-9]{{{digits if digits > 2 else 1},}}"
            for prefix, (_, digits) in self.series.items()
        ]
        return re.compile(rf"(?i)(?<![\w/=#-])(?:{'|'.join(forms) or '(?!)'})(?![\w]|\.[0-9])")

    def in_series(self, name: str) -> bool:
        return bool(self.mention.fullmatch(name))

    def spelling(self, name: str) -> str:
        """The ID that a link or mention means."""
        key = folded(name)
        if key in self.exceptions:
            return self.exceptions[key]
        prefix = key.rstrip(_DIGITS)
        if prefix != key and prefix in self.series:
            return self.series[prefix][0] + key[len(prefix) :]
        return normalize("NFC", name)


def id_shape(identifiers: Iterable[str], other_spellings: dict[str, str]) -> IdShape:
    """`other_spellings` maps the names that some files have in place of their ID."""
    numbered: dict[str, list[str]] = defaultdict(list)
    for identifier in identifiers:
        numbered[identifier.rstrip(_DIGITS)].append(identifier)
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    digits: dict[str, int] = {}
    for prefix, members in sorted(numbered.items()):
        name = folded(stem(prefix, suffix=False))
        shortest = min(map(len, members)) - len(prefix)
        # One "oauth2" makes no series; one "req0001" does.
        if (
            name[:1].isalpha()
            and not _UUID.search(name)
            and (shortest >= 3 or (shortest and len(members) > 2))
        ):
            spellings[name][prefix] = len(members)
            digits[name] = min(shortest, digits.get(name, shortest))
    series = {name: (counts.most_common(1)[0][0], digits[name]) for name, counts in sorted(spellings.items())}
    usual = {prefix for prefix, _ in series.values()}
    exceptions = {folded(name): identifier for name, identifier in other_spellings.items()}
    for prefix, members in numbered.items():
        if prefix not in usual and folded(stem(prefix, suffix=False)) in series:
            exceptions |= {folded(member): member for member in members}
        elif folded(prefix).endswith(_INDEX_FILES) and prefix.rpartition("/")[0] not in numbered:
            exceptions[folded(prefix.rpartition("/")[0])] = prefix
    return IdShape(series, dict(sorted(exceptions.items())))
