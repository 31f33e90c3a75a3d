"""A large document as several small ones, in which an XPath finds just what it finds in the whole."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from converter.xml.spans import all_markup, tag_name

PIECE_SIZE = 1_000_000
_DEEPEST = 256  # as for the parser

# The XPaths that only look downwards: no axis, wildcard or position, and no test of anything above.
_NAME = r"[^\W\d][\w.-]*+(?::[^\W\d][\w.-]*+)?+"
_BELOW = rf"(?:text\(\)|\.|@?{_NAME})(?:/@?{_NAME})*"
_LITERAL = r"""(?:'[^']*'|"[^"]*")"""
_TEST = rf"\s*(?:normalize-space\((?:{_BELOW})?\)|{_BELOW})\s*(?:!?=\s*{_LITERAL}\s*)?"
_PREDICATE = rf"\[{_TEST}(?:(?:and|or)\s{_TEST})*\]"
_PATH = rf"\s*(?://?@?{_NAME}(?:{_PREDICATE})*)+(?:/text\(\))?\s*"
_LOOKS_DOWN = re.compile(rf"{_PATH}(?:\|{_PATH})*")
_TESTED_OR_SELECTED = re.compile(r"([\w.-]+)(?=\[|(?:/text\(\))?\s*(?:\||$))")
_DOCTYPE_WITH_DECLARATIONS = re.compile(r"<!DOCTYPE[^<>\[]*+\[")


class Piece(NamedTuple):
    before: str  # the prolog, and the start tags that are open where it starts
    text: str
    after: str  # the end tags that are due where it ends


def names_kept_whole(xpath: str) -> re.Pattern[str] | None:
    """Finds the start tags of the elements that the XPath tests or selects. None if it needs all at once."""
    if not _LOOKS_DOWN.fullmatch(xpath):
        return None
    names = _TESTED_OR_SELECTED.findall(re.sub(_PREDICATE, "[]", xpath))
    return re.compile(rf"[<\s:](?:{'|'.join(map(re.escape, names))})[\s=>]")


def pieces_of(text: str, kept_whole: re.Pattern[str]) -> Iterator[Piece]:
    open_tags: list[re.Match[str]] = []
    prolog, before, start = None, "", 0
    whole_from = 0  # the depth of an open element that must stay whole, once one is known
    for markup in () if _DOCTYPE_WITH_DECLARATIONS.search(text) else all_markup(text):
        kind = markup.lastgroup
        if kind == "start" and prolog is None:
            prolog = text[: markup.start()]
        if len(open_tags) > _DEEPEST:
            break
        if kind == "start" and not markup[0].endswith("/>"):
            open_tags.append(markup)
        elif kind == "end" and open_tags:
            open_tags.pop()
        elif kind in ("end", "stray"):
            break  # the parser will tell what is malformed
        is_due = markup.end() - start > PIECE_SIZE + len(before)
        if not is_due or 0 < whole_from <= len(open_tags):
            continue
        whole_from = next((depth for depth, tag in enumerate(open_tags, 1) if kept_whole.search(tag[0])), 0)
        if open_tags and not whole_from:
            after = "".join(f"</{tag_name(tag)}>" for tag in reversed(open_tags))
            yield Piece(before, text[start : markup.end()], after)
            before, start = "".join([prolog or "", *(tag[0] for tag in open_tags)]), markup.end()
    yield Piece(before, text[start:], "")
