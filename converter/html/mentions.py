"""Addresses that stand outside links: in block comments, styles, other attributes, shortcodes and text."""

import re
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, unquote

from converter.html.markup import MARKUP_OR_TEXT

_SLASH = r"(?:\\*/|\\+u002[fF]|&#x2[fF];|&#0?47;)"
# Up to a quote, bracket or space, however it is escaped, or to the next address of a list.
_END = rf"&(?:quot|apos|lt|gt|nbsp|#0*(?:3[49]|160|82\d\d)|#x2[27]);|,(?:https?:)?{_SLASH}{{2}}"
_LETTER = r"""[^\s"'<>\\`()\[\]{}|^“”„‘’«»…、。，]"""
_REST = rf"(?:(?!{_END})(?:{_LETTER}|\\+/|\\+u(?!00(?:2[027]|3[ce]|5c|0.))[0-9a-f]{{4}}|\(\w*\)|\[\w*\]))*+"
_FROM_ROOT = re.compile(
    rf"""(?:url\(\s*|\]\(|(?:src|url|href|link)\\*["']?\s*[=:]\s*(?=\\*["']))(?:\\*["']|&quot;)?"""
    rf"(?P<address>{_SLASH}(?!{_SLASH}){_REST})",
    re.IGNORECASE,
)
_ESCAPE = re.compile(r"\\+u(?P<code>[0-9a-f]{4})|\\+/|&#x2f;|&#0?47;|&(?:amp|#0*38|#x26);", re.IGNORECASE)
_ENCODED = re.compile(r"https?%3a%2f%2f[^&]*", re.IGNORECASE)  # as a whole, as page builders store a link
_OPENING = re.compile(r"""(?:(?P<style>\burl\(\s*["']?)|(?P<markdown>\]\())\Z""", re.IGNORECASE)
_INSIDE_ANOTHER = re.compile(r"""[/?][^\s"'<>(),;]*\Z""")
_ATTRIBUTE = re.compile(r"""[\s/"']([^\s/>="']++)\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]*)""")
# Words for a reader, code, and names that only look like addresses.
_KEPT_ATTRIBUTE = re.compile(r"on.*|alt|title|label|placeholder|aria-.*|xmlns.*|item(?:type|id)|vocab|prefix")
_TAG_NAME = re.compile(r"</?([^\s/>]+)")
_QUOTING_TAGS = frozenset(["a", "code", "pre", "kbd", "samp", "textarea", "title"])
_BLOCK_COMMENT = re.compile(r"<!--\s*wp:")
_JSON_SCRIPT = re.compile(r"<script[^>]*\btype\s*=\s*[\"']?[\w/+]*json", re.IGNORECASE)
_SHORTCODE = re.compile(r"(?<!\[)\[[a-zA-Z][\w-]*(?:[\s=][^\[\]]*+)?\](?:[^\s\[]++(?=\[/))?")
_SAFE_LETTERS = "/:?#&=%+~@!$*,;"
_LOOK_BACK = 300


class Mention(NamedTuple):
    start: int
    end: int
    raw: str
    address: str  # without escapes
    place: str  # in words, for the report
    ampersand: str | None  # how one is written there. None if the address cannot be changed safely

    def spelled(self, new: str) -> str:
        """The new address, escaped as the old one was. No new character in it can end its surroundings."""
        if _ENCODED.match(self.raw):
            own = {unquote(escape): escape for escape in re.findall("%[0-7][0-9a-fA-F]", self.raw)}
            return "".join(own.get(c) or quote(c, safe=self.raw.replace("%", "")) for c in new)
        own = {_unescaped(found): found[0] for found in _ESCAPE.finditer(self.raw)}
        if "&" in self.address:
            own.setdefault("&", "&")
        escapes = {"&": self.ampersand or "&"} | own
        kept = _SAFE_LETTERS + self.address
        text = "".join(escapes.get(c) or (c if c in kept else quote(c)) for c in new)
        return text.replace("--", r"\u002d\u002d") if self.place == "block" and "--" not in self.raw else text


def find_mentions(text: str, sites: Collection[str], links: Sequence[tuple[int, int]]) -> Iterator[Mention]:
    """The addresses on these sites, and those that start at a site's root, outside the spans of `links`."""
    found = [*_on_sites(sites, text), *_FROM_ROOT.finditer(text)]
    found.sort(key=lambda match: match.start("address"))
    surroundings, link_at, done = None, _span_finder(sorted(links)), 0
    for match in found:
        start, end = match.span("address")
        is_whole = match.re is _FROM_ROOT or bool(match["scheme"])
        is_inner = match.re is not _FROM_ROOT and _INSIDE_ANOTHER.search(
            text, max(start - _LOOK_BACK, 0), start
        )
        if start < done or (link_at(start) and not is_inner):
            continue
        if not text.startswith(('"', "'", "\\", ")", "&"), end):
            end = start + len(match["address"].rstrip(".,;:!?"))
        if encoded := _ENCODED.match(text, start, end):
            end = encoded.end()
        raw, done = text[start:end], end
        address = unquote(raw) if encoded else _without_escapes(raw)
        if is_inner:
            place, ampersand = "another address", None
        else:
            surroundings = surroundings or _Surroundings(text)
            place, ampersand = surroundings.of(start, end)
        # After a brace, a template goes on. And bytes that are no UTF-8 could not be written again.
        is_safe = is_whole and not text.startswith("{", end) and "\ufffd" not in address
        yield Mention(start, end, raw, address, place, ampersand if is_safe else None)


def names_a_site(sites: Collection[str], text: str) -> bool:
    return any(_on_sites(sites, text))


def _on_sites(sites: Collection[str], text: str) -> Iterable[re.Match[str]]:
    lowered = text.lower()
    present = [site for site in sites if site in lowered]
    return _address_pattern(tuple(present)).finditer(text) if present else ()


@lru_cache(maxsize=64)
def _address_pattern(sites: tuple[str, ...]) -> re.Pattern[str]:
    host = rf"(?:www\.)?(?:{'|'.join(map(re.escape, sites))})(?![\w@-]|\.\w)"
    start = rf"(?P<scheme>(?:https?:|(?<![:/\\])){_SLASH}{{2}}|https?%3a%2f%2f)|(?<![\w.@-])|(?<=%2f)"
    return re.compile(rf"(?P<address>(?:{start}){host}(?:(?=[/\\?#%]|:\d|&#){_REST})?)", re.IGNORECASE)


def _without_escapes(raw: str) -> str:
    """Two escapes may be the halves of one character."""
    return _ESCAPE.sub(_unescaped, raw).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _unescaped(found: re.Match[str]) -> str:
    if found["code"]:
        return chr(int(found["code"], 16))
    return "/" if found[0].endswith(("/", "f;", "F;", "47;")) else "&"


def _span_finder(spans: Sequence[tuple[int, int]]) -> Callable[[int], tuple[int, int] | None]:
    """For spans in order that do not overlap: the one that holds a position."""
    starts = [start for start, _ in spans]

    def span_at(position: int) -> tuple[int, int] | None:
        number = bisect_right(starts, position) - 1
        return spans[number] if number >= 0 and position < spans[number][1] else None

    return span_at


class _Surroundings:
    """Tells for positions, asked in order, what they stand in and how an ampersand is written there."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._parts = MARKUP_OR_TEXT.finditer(text)
        self._part = next(self._parts, None)
        self._quoting: set[str] = set()  # the open elements whose text is shown as it is
        self._attributes: Iterator[re.Match[str]] | None = None
        self._attribute: re.Match[str] | None = None
        self._shortcode_at = _span_finder([found.span() for found in _SHORTCODE.finditer(text)])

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
        before = self._text[max(start - _LOOK_BACK, 0) : start].rpartition("\n")[2]
        if opening := _OPENING.search(before):
            return str(opening.lastgroup), "&"
        after = self._text[end : end + _LOOK_BACK].partition("\n")[0]
        if before.strip() or after.strip():
            return "text", None
        # Alone on its line, WordPress embeds it. Alone in its cell, it is a setting and no HTML.
        return "line", "&amp;" if "<" in self._text else "&"


def _name_of(tag: str) -> str:
    return found[1].lower() if (found := _TAG_NAME.match(tag)) else ""
