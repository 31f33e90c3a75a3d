"""Requirement IDs: how they compare, their numbers, and what they look like in a repository."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from unicodedata import normalize

_NUMBER = re.compile(r"(?!(?<=[^\W\d_])[0-9](?![0-9]|\.[0-9]))[0-9]+(?:\.[0-9]+)*")
_UUID = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-")  # its last digits count nothing
# REQ-001, SYS-REQ-4.2, req0114 or 0007, where a title follows it in a file's name.
NUMBERED_PREFIX = (
    r"(?:[^\W\d_][^\W_]*+[-_.]){0,4}?[^\W\d_]*+[0-9]++(?:[-_.][0-9]++(?![^\W_]))*+"
    r"(?!(?<=[A-Z][0-9])[-_.][A-Z]+[-_.]?[0-9])"  # SYS2 of SYS2-REQ-14
)
_TITLED_NAME = re.compile(rf"({NUMBERED_PREFIX})[-_. ]+\S")
_TITLE_WORDS = re.compile(r"(?:[a-z]+[-_ ]){3,}")
_DIGITS = "0123456789"
_INDEX_FILES = ("/index", "/_index", "/readme")


def folded(name: str) -> str:
    return name.lower() if name.isascii() else normalize("NFC", name).casefold()


def stem(path: str, suffix: bool = True) -> str:
    """The last part of a path, less the suffix where it has one."""
    name = path.rpartition("/")[2]
    return (name.rpartition(".")[0] or name) if suffix else name


def without_title(name: str) -> str:
    """REQ-001-sign-in → REQ-001. Folders before it stay."""
    start = name.rfind("/") + 1
    titled = _TITLED_NAME.match(name, start)
    return name[: titled.end(1)] if titled else name


def series_of(identifier: str) -> str:
    return folded(stem(identifier.rstrip(_DIGITS), suffix=False))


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
            (prefix, f"[0-9]{{{digits if digits > 2 else 1},}}+")
            for prefix, (_, digits) in sorted(self.series.items())
        ]
        return re.compile(rf"(?i)(?<![\w/=#-]){_any_of(forms) if forms else '(?!)'}(?![\w]|\.[0-9])")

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


def _any_of(forms: list[tuple[str, str]]) -> str:
    """A regular expression for sorted (text, expression after it). A shared start is tried once."""
    branches = []
    for _, group in groupby(forms, key=lambda form: form[0][:1]):
        alike = list(group)
        start = os.path.commonprefix([text for text, _ in alike])  # noqa: RUF071 (texts, not paths)
        rests = [(text[len(start) :], after) for text, after in alike]
        branches.append(re.escape(start) + (_any_of(rests) if len(rests) > 1 else rests[0][1]))
    return f"(?:{'|'.join(branches)})"


def id_shape(identifiers: Iterable[str], other_spellings: dict[str, str]) -> IdShape:
    """`other_spellings` maps the names that some files have in place of their ID."""
    numbered: dict[str, list[str]] = defaultdict(list)
    for identifier in identifiers:
        numbered[identifier.rstrip(_DIGITS)].append(identifier)
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    digits: dict[str, int] = {}
    total = sum(map(len, numbered.values()))
    for prefix, members in sorted(numbered.items()):
        # Among many files, each "search-loan-fee-" is a title before a number, and no series.
        if 100 * len(members) < total and _TITLE_WORDS.fullmatch(stem(prefix, suffix=False)):
            continue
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
