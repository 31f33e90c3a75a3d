"""What a position of a document stands in, such as a style or a sentence, and whether it may be changed."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence

from converter.html.markup import MARKUP_OR_TEXT

_OPENING = re.compile(r"""(?:(?P<style>\burl\(\s*["']?)|(?P<markdown>\]\())\Z""", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""[\s/"']([^\s/>="']++)\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]*)""")
# Words for a reader, code, and names that only look like addresses.
_KEPT_ATTRIBUTE = re.compile(r"on.*|alt|title|label|placeholder|aria-.*|xmlns.*|item(?:type|id)|vocab|prefix")
_TAG_NAME = re.compile(r"</?([^\s/>]+)")
_QUOTING_TAGS = frozenset(["a", "code", "pre", "kbd", "samp", "textarea", "title"])
_BLOCK_COMMENT = re.compile(r"<!--\s*wp:")
_JSON_SCRIPT = re.compile(r"<script[^>]*\btype\s*=\s*[\"']?[\w/+]*json", re.IGNORECASE)
_SHORTCODE = re.compile(r"(?<!\[)\[[a-zA-Z][\w-]*(?:[\s=][^\[\]]*+)?\](?:[^\s\[]++(?=\[/))?")
LOOK_BACK = 300


def span_finder(spans: Sequence[tuple[int, int]]) -> Callable[[int], tuple[int, int] | None]:
    """For spans in order that do not overlap: the one that holds a position."""
    starts = [start for start, _ in spans]

    def span_at(position: int) -> tuple[int, int] | None:
        number = bisect_right(starts, position) - 1
        return spans[number] if number >= 0 and position < spans[number][1] else None

    return span_at


class MentionPlaces:
    """Tells for positions, asked in order, what they stand in and how an ampersand is written there."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._parts = MARKUP_OR_TEXT.finditer(text)
        self._part = next(self._parts, None)
        self._quoting: set[str] = set()  # the open elements whose text is shown as it is
        self._attributes: Iterator[re.Match[str]] | None = None
        self._attribute: re.Match[str] | None = None
        self._shortcode_at = span_finder([found.span() for found in _SHORTCODE.finditer(text)])

    def of(self, start: int, end: int) -> tuple[str, str | None]:
        part = self._part_at(start)
        if part is None:
            return "markup", None
        if part["tag"]:
            return self._in_tag(part, start)
        if part["text"]:
            return self._in_text(start, end)
        if not part[1]:
            return (
                ("block", r"\u0026") if _BLOCK_COMMENT.match(part.string, part.start()) else ("comment", None)
            )
        if part[1].lower() == "style":
            return "style", "&"
        return "script", "&" if _JSON_SCRIPT.match(part.string, part.start()) else None

    def _part_at(self, position: int) -> re.Match[str] | None:
        while self._part and self._part.end() <= position:
            if (tag := self._part["tag"]) and (name := _name_of(tag)) in _QUOTING_TAGS:
                (self._quoting.discard if tag[1] == "/" else self._quoting.add)(name)
            self._part, self._attributes = next(self._parts, None), None
        return self._part if self._part and self._part.start() <= position else None

    def _in_tag(self, tag: re.Match[str], position: int) -> tuple[str, str | None]:
        if self._attributes is None:
            self._attributes = _ATTRIBUTE.finditer(self._text, tag.start(), tag.end())
            self._attribute = next(self._attributes, None)
        while self._attribute and self._attribute.end() <= position:
            self._attribute = next(self._attributes, None)
        if not self._attribute or self._attribute.end(1) > position:
            return "markup", None
        name = self._attribute[1].lower()
        # Another <base> would move every relative link, also those that no row names.
        is_base = self._text[tag.start() : tag.start() + 6].lower().rstrip() == "<base"
        return name, None if is_base or _KEPT_ATTRIBUTE.fullmatch(name) else "&amp;"

    def _in_text(self, start: int, end: int) -> tuple[str, str | None]:
        if self._quoting:
            return "label" if self._quoting == {"a"} else "code", None
        if self._shortcode_at(start):
            return "shortcode", "&"
        before = self._text[max(start - LOOK_BACK, 0) : start].rpartition("\n")[2]
        if opening := _OPENING.search(before):
            return str(opening.lastgroup), "&"
        after = self._text[end : end + LOOK_BACK].partition("\n")[0]
        if before.strip() or after.strip():
            return "text", None
        # Alone on its line, WordPress embeds it. Alone in its cell, it is a setting and no HTML.
        return "line", "&amp;" if "<" in self._text else "&"


def _name_of(tag: str) -> str:
    return found[1].lower() if (found := _TAG_NAME.match(tag)) else ""
