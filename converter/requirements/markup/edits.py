"""Changing Markdown before it is parsed, such that every line keeps its number."""

import re

# Unicode sets these noncharacters aside for a program's own use.
FILLER = "\ufdd0"  # shows nothing, but keeps a line from being blank, or a mark from being read as one
SET_ASIDE = "\ufdd1"  # around the number of a piece of code
OWN_LINE = "\ufdd2"  # after a caption, which the next line does not continue
MARKERS = re.compile(f"[{FILLER}{SET_ASIDE}{OWN_LINE}]")

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def in_place_of(text: str, start: int, end: int, shown: str = "") -> str:
    """What to put for text[start:end], so that only `shown` is seen of it."""
    breaks = text.count("\n", start, end)
    if not has_own_lines(text, start, end):
        return shown + f"\n{FILLER}" * breaks
    if _is_between_rows(text, start, end):  # a blank line would end the table
        return (shown or FILLER) + f"\n{FILLER}" * breaks
    return (shown and shown + OWN_LINE) + "\n" * breaks


def shown_for(match: re.Match[str], shown: str = "") -> str:
    return in_place_of(match.string, match.start(), match.end(), shown)


def has_own_lines(text: str, start: int, end: int) -> bool:
    while start and text[start - 1] in " \t":
        start -= 1
    while end < len(text) and text[end] in " \t":
        end += 1
    return text[start - 1 : start] in ("", "\n") and text[end : end + 1] in ("", "\n")


def literal(text: str) -> str:
    """Markdown or HTML that shows this text."""
    return _PUNCTUATION.sub(lambda mark: f"&#{ord(mark[0])};", text)


def _is_between_rows(text: str, start: int, end: int) -> bool:
    above = text.rfind("\n", 0, start)
    follows_row = above > 0 and text.startswith(("|", FILLER), text.rfind("\n", 0, above) + 1)
    return follows_row and text.startswith("\n|", end)
