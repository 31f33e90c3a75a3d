"""A Markdown file by its lines: which of them can open an item, and where its headings and fences are.

Every version of every file is split to follow its items, so this does not parse: the parser reads only the
text of the items that have changed.
"""

import re
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass

from converter.requirements.front_matter import split_front_matter

RULE = re.compile(r" {0,3}([-*_])(?:[ \t]*\1){2,}[ \t]*$")
LIST_MARKER = re.compile(r"[ \t]*(?:[-*+]|\d{1,9}[.)])[ \t\xa0]+")

_FENCE = re.compile(r"[ \t]*(?:[-*+] +)?(`{3,}(?=[^`]*$)|~{3,}(?=[^~]*$))[ \t]*(.*)")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t\xa0]+(.*)")
_UNDERLINE = re.compile(r" {0,3}(?:={2,}|-{2,})[ \t]*$")
# A generator's comment, or an element that closes at the start of a line.
_MAY_HIDE_LINES = re.compile(r"\{(?:[%{#]|/\*|::)|%%|\n[ \t]*</")
_MAY_BE_MARKUP = frozenset("#`~<=-*+")


@dataclass(frozen=True)
class Heading:
    index: int
    rank: int
    text: str  # Markdown
    below: int  # the index of the line after it


@dataclass(frozen=True)
class Fence:
    index: int
    end: int  # the index of its closing line
    info: str


@dataclass(frozen=True)
class Outline:
    """An index is a line's number less one."""

    path: str
    text: str
    lines: list[str]
    visible: list[str]  # the lines, blank within front matter, fences, comments and hidden elements
    headings: list[Heading]
    fences: list[Fence]

    def section_end(self, index: int, rank: int = 6) -> int:
        """The index of the next heading of that rank or above, or of the file's end."""
        start = bisect_right(self.headings, index, key=lambda heading: heading.index)
        following = (self.headings[place] for place in range(start, len(self.headings)))
        return next((heading.index for heading in following if heading.rank <= rank), len(self.lines))

    def heading_above(self, index: int) -> Heading | None:
        place = bisect_right(self.headings, index, key=lambda heading: heading.index)
        return self.headings[place - 1] if place else None

    def lines_under(self, fits: Callable[[str], object], top_rank: int = 2) -> set[int]:
        """The numbers of the lines in the sections whose heading fits."""
        return {
            line
            for heading in self.headings
            if heading.rank >= top_rank and fits(heading.text)
            for line in range(heading.below + 1, self.section_end(heading.index, heading.rank) + 1)
        }

    def trimmed(self, start: int, end: int) -> int:
        """`end`, moved up past blank lines and rules."""
        while end > start + 1 and (not self.lines[end - 1].strip() or RULE.match(self.lines[end - 1])):
            end -= 1
        return end

    def under(self, heading: Heading, title: str, end: int) -> str:
        """The lines from a heading to `end`, with another text in the heading's place."""
        opening = [f"{'#' * heading.rank} {title}" if title else "", ""][: heading.below - heading.index]
        return "\n".join(opening + self.lines[heading.below : end])


def outline(text: str, path: str) -> Outline:
    """Lines end in LF."""
    lines = text.split("\n")
    index = split_front_matter(text).body_line - 1
    visible = [""] * index + lines[index:]
    headings, fences = [], []
    unseen = _unseen(text)
    while index < len(lines):
        line, last = lines[index], index
        if index in unseen:
            visible[index] = ""
        elif line.lstrip()[:1] not in _MAY_BE_MARKUP:
            pass
        elif fence := _FENCE.match(line):
            last = _closing_line(lines, index + 1, re.compile(rf"^[ \t]*{fence[1]}{fence[1][0]}*[ \t]*$"))
            fences.append(Fence(index, last, fence[2].strip()))
            visible[index : last + 1] = [""] * (last + 1 - index)
        elif line.lstrip().startswith("<!--") and not line.partition("-->")[2].strip():
            last = _closing_line(lines, index, re.compile("-->"))
            visible[index : last + 1] = [""] * (last + 1 - index)
        elif heading := _HEADING.match(line):
            words = heading[2].rstrip()
            bare = words.rstrip("#")
            words = bare.rstrip() if bare.endswith(" ") else words
            headings.append(Heading(index, len(heading[1]), words, index + 1))
        elif _UNDERLINE.match(line) and _is_lone_line(visible, index - 1):
            headings.append(Heading(index - 1, 1 if "=" in line else 2, lines[index - 1].strip(), index + 1))
        index = last + 1
    return Outline(path, text, lines, visible, headings, fences)


def _unseen(text: str) -> set[int]:
    if not _MAY_HIDE_LINES.search(text):
        return set()
    from converter.requirements.markup.visible import unseen_lines

    return unseen_lines(text)


def _closing_line(lines: list[str], start: int, closing: re.Pattern[str]) -> int:
    return next((index for index in range(start, len(lines)) if closing.search(lines[index])), len(lines) - 1)


def _is_lone_line(visible: list[str], index: int) -> bool:
    line = visible[index] if index >= 0 else ""
    is_text = line.strip() and line[0] not in "#|>" and not LIST_MARKER.match(line) and not RULE.match(line)
    return bool(is_text) and (index == 0 or not visible[index - 1].strip())
