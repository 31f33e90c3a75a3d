"""Azure's `**SRS_X_01_001: [** … **]**`, which may stand anywhere in a line, and several in one."""

import re
from collections import Counter
from collections.abc import Iterator

from converter.requirements.shapes.excerpt import Excerpt
from converter.requirements.shapes.outline import LIST_MARKER, Outline

FORM = "**[**"

_OPENING = re.compile(r"\*\* ?([A-Z][\w.-]{0,120}\d) ?(?::|\*\*:? ?\*\*)? ?\\?\[ ?\*\*[ \t]*")
_CLOSING = re.compile(r"\*\* ?\\?\] ?\*\*")


def find(page: Outline, id_regex: str | None) -> Iterator[Excerpt]:
    openings = [
        (index, match)
        for index, line in enumerate(page.visible if "**" in page.text else ())
        if "[" in line and "|" not in line[:1]
        for match in _OPENING.finditer(line)
    ]
    in_line = Counter(index for index, _ in openings)
    for number, (index, opening) in enumerate(openings, 1):
        if id_regex and not re.fullmatch(id_regex, opening[1]):
            continue
        next_index, following = openings[number] if number < len(openings) else (len(page.lines), None)
        if following and next_index == index:
            lines = [opening.string[opening.end() : following.start()]]
        else:
            limit = min(next_index, page.section_end(index))
            lines = [opening.string[opening.end() :], *page.lines[index + 1 : limit]]
        own = _own_lines(lines)
        # Of a line that it shares, only its own part: each would otherwise repeat all the others.
        markdown = opening[0] + "\n".join(lines[: len(own)]) if in_line[index] > 1 else ""
        yield Excerpt(opening[1], index + 1, index + len(own), "\n".join(own), FORM, markdown=markdown)


def _own_lines(lines: list[str]) -> list[str]:
    """Up to the closing bracket, with the list that it announces. Without a bracket, the paragraph."""
    for number, line in enumerate(lines):
        if closing := _CLOSING.search(line):
            own = [*lines[:number], line[: closing.start()]]
            is_announced = own[-1].rstrip().endswith(":")
            return own + (_following_block(lines[number + 1 :]) if is_announced else [])
    return lines[: next((number for number, line in enumerate(lines) if number and not line.strip()), None)]


def _following_block(lines: list[str]) -> list[str]:
    end, is_fenced = 0, False
    for number, line in enumerate(lines):
        is_fence = line.lstrip().startswith("```")
        if line.strip():
            goes_on = end == number or line[0] in " \t|" or LIST_MARKER.match(line)
            if end and not (is_fenced or goes_on):
                break
            end, is_fenced = number + 1, is_fenced != is_fence
    return lines[:end]
