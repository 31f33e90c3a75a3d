"""The rows of a link map that have a star, such as https://old.example/*,https://new.example/blog/*."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

from converter.html.urls import site_of, star_pattern, without_fragment, without_scheme
from converter.model.errors import InputError

_LETTER = re.compile(r"%[0-9A-Fa-f]{2}|.", re.DOTALL)
_WHOLE_WORD = re.compile(r"(?<![\w*])\w++(?!\*)")
_WORD = re.compile(r"\w+")
_STAR_BY_NAME = re.compile(r":splat\b|\$\{(\d)\}|\$(\d)")  # as hosting services write their redirects
_HOST_OR_FOLDER = re.compile(r"(?:[\w-]+\.)+(?!(?:php|aspx?|jsp|cgi|s?html?)/)[a-zA-Z]{2,}/")


class WildcardRow(NamedTuple):
    line: int
    old: str  # as written
    url: str  # the same, resolved
    new: str


def wildcard_row(line: int, old: str, url: str, new: str) -> WildcardRow:
    site = site_of(url)
    if not site or "*" in site:
        raise InputError(f"in {old!r}, * must follow the host and a slash: https://old.example/*", line=line)
    for address in filter(_HOST_OR_FOLDER.match, (old, new)):
        message = f"{address!r} could start with a host or a folder: write https://{address} or ./{address}"
        raise InputError(message, line=line)
    numbers = [int(braced or bare) for braced, bare in _STAR_BY_NAME.findall(new) if braced or bare]
    if numbers != list(range(1, len(numbers) + 1)):
        raise InputError("the new address must take the stars in their order: $1, then $2", line=line)
    new = _STAR_BY_NAME.sub("*", new)
    if new.count("*") not in (0, old.count("*")):
        raise InputError("the new address needs as many * as the old one, or none", line=line)
    return WildcardRow(line, old, url, new)


class Wildcards:
    """Rows are found by the text before their first star and by their rarest word: many cost little more."""

    def __init__(self, rows: Iterable[WildcardRow]) -> None:
        by_pattern: dict[str, WildcardRow] = {}
        for row in rows:
            first = by_pattern.setdefault(_page(row.url), row)
            if first.new != row.new:
                message = f"this row contradicts line {first.line}: both are for {row.old!r}"
                raise InputError(message, line=row.line)
        self.rows = list(by_pattern.values())
        self._by_start: dict[str, dict[str, list[tuple[str, WildcardRow]]]] = {}
        uses = Counter(word for pattern in by_pattern for word in _WHOLE_WORD.findall(pattern))
        for pattern, row in by_pattern.items():
            start = pattern.partition("*")[0].rstrip("/")
            word = min(_WHOLE_WORD.findall(pattern, len(start)), key=uses.__getitem__, default="")
            self._by_start.setdefault(start, {}).setdefault(word, []).append((pattern, row))
        self._lengths = sorted(set(map(len, self._by_start)))
        self._compiled: dict[str, re.Pattern[str]] = {}

    def match(self, href: str, urls: Iterable[str]) -> tuple[str, int] | None:
        """The new address and the line of the row that says most about any of a link's URLs."""
        fitting = [found for url in urls for found in self._fitting(_page(url))]
        if not fitting:
            return None
        _, row, values = max(fitting, key=lambda found: found[0])
        if row.url.endswith("*"):
            values[-1] = _as_written(values[-1], href.partition("#")[0].strip())
        start, *rest = row.new.split("*")
        new = start + "".join(map(str.__add__, values, rest))
        # A path that starts with two slashes would name another host.
        return f"/.{new}" if new.startswith("//") and not start.startswith("//") else new, row.line

    def _fitting(self, page: str) -> Iterator[tuple[tuple[int, int], WildcardRow, list[str]]]:
        for pattern, row in self._candidates(page):
            if pattern not in self._compiled:
                self._compiled[pattern] = re.compile(star_pattern([*map(re.escape, pattern.split("*"))]))
            # /docs is the same page as /docs/.
            path, mark, query = page.partition("?")
            for spelling in (page, f"{path}/{mark}{query}") if pattern == f"{path}/*" else (page,):
                if found := self._compiled[pattern].fullmatch(spelling):
                    said = len(pattern.partition("/")[2].replace("*", ""))
                    yield (said, -row.line), row, list(found.groups())
                    break

    def _candidates(self, page: str) -> Iterator[tuple[str, WildcardRow]]:
        for length in self._lengths:
            if length <= len(page) and (by_word := self._by_start.get(page[:length])):
                for word in {"", *_WORD.findall(page, length)}:
                    yield from by_word.get(word, ())


def _page(url: str) -> str:
    return without_scheme(without_fragment(url))


def _as_written(ending: str, href: str) -> str:
    """The end of a resolved URL in the link's own spelling, with its umlauts and escapes."""
    if href.endswith(ending):
        return ending
    wanted, letters = unquote_to_bytes(ending), _LETTER.findall(href)
    start, size = len(letters), 0
    while start and size < len(wanted):
        start -= 1
        size += len(unquote_to_bytes(letters[start]))
    written = "".join(letters[start:])
    return written if unquote_to_bytes(written) == wanted else ending
