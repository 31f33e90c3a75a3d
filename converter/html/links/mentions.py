"""Addresses that stand outside links: in block comments, styles, other attributes, shortcodes and text."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, unquote

from converter.html.links.mention_places import LOOK_BACK, MentionPlaces, span_finder

_SLASH = r"(?:\\*/|\\+u002[fF]|&#x2[fF];|&#0?47;)"
# Up to a quote, bracket or space, however it is escaped, or to the next address of a list.
_END = rf"&(?:quot|apos|lt|gt|nbsp|#0*(?:3[49]|160|82\d\d)|#x2[27]);|,(?:https?:)?{_SLASH}{{2}}"
_LETTER = r"""[^\s"'<>\\`()\[\]{}|^“”„‘’«»…、。，]"""
_REST = rf"(?:(?!{_END})(?:{_LETTER}|\\+/|\\+u(?!00(?:2[027]|3[ce]|5c|0.))[0-9a-f]{{4}}|\(\w*\)|\[\w*\]))*+"
# It starts with a rare character, which is searched for quickly. What comes before is looked at afterwards.
_UP_TO_ROOT = re.compile(rf"""[(=:]\s*+(?:\\*["']|&quot;)?(?={_SLASH}(?!{_SLASH}))""", re.IGNORECASE)
_BEFORE_ROOT = re.compile(
    r"""(?:url\(\s*|\]\(|(?:src|url|href|link)\\*["']?\s*[=:]\s*(?=\\*["']))(?:\\*["']|&quot;)?\Z""",
    re.IGNORECASE,
)
_FROM_ROOT = re.compile(rf"(?P<address>{_SLASH}{_REST})", re.IGNORECASE)
_ESCAPE = re.compile(r"\\+u(?P<code>[0-9a-f]{4})|\\+/|&#x2f;|&#0?47;|&(?:amp|#0*38|#x26);", re.IGNORECASE)
_ENCODED = re.compile(r"https?%3a%2f%2f[^&]*", re.IGNORECASE)  # as a whole, as page builders store a link
_INSIDE_ANOTHER = re.compile(r"""[/?][^\s"'<>(),;]*\Z""")
_SAFE_LETTERS = "/:?#&=%+~@!$*,;"
_LONGEST_START = 60  # of what leads up to a host or a path, with its escapes


class AddressMention(NamedTuple):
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


def find_mentions(
    text: str, sites: Collection[str], links: Sequence[tuple[int, int]]
) -> Iterator[AddressMention]:
    """The addresses on these sites, and those that start at a site's root, outside the spans of `links`."""
    found = [*_on_sites(sites, text), *_from_root(text)]
    found.sort(key=lambda match: match.start("address"))
    places, link_at, done = None, span_finder(sorted(links)), 0
    for match in found:
        start, end = match.span("address")
        is_whole = match.re is _FROM_ROOT or bool(match["scheme"])
        is_inner = match.re is not _FROM_ROOT and _INSIDE_ANOTHER.search(
            text, max(start - LOOK_BACK, 0), start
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
            places = places or MentionPlaces(text)
            place, ampersand = places.of(start, end)
        # After a brace, a template goes on. And bytes that are no UTF-8 could not be written again.
        is_safe = is_whole and not text.startswith("{", end) and "\ufffd" not in address
        yield AddressMention(start, end, raw, address, place, ampersand if is_safe else None)


def names_a_site(sites: Collection[str], text: str) -> bool:
    return any(_on_sites(sites, text))


def _on_sites(sites: Collection[str], text: str) -> Iterator[re.Match[str]]:
    """The pattern is slow, so it starts only shortly before each host."""
    lowered = text.replace("İ", "I").lower()  # the one letter that would become two
    if not (present := tuple(site for site in sites if site in lowered)):
        return
    hosts, addresses, position = *_patterns(present), 0
    while host := hosts.search(lowered, position):
        if not (found := addresses.search(text, max(host.start() - _LONGEST_START, position))):
            return
        yield found
        position = found.end()


def _from_root(text: str) -> Iterator[re.Match[str]]:
    position = 0
    while lead := _UP_TO_ROOT.search(text, position):
        position = lead.end()
        counts = _BEFORE_ROOT.search(text, max(lead.start() - _LONGEST_START, 0), position)
        if counts and (found := _FROM_ROOT.match(text, position)):
            yield found
            position = found.end()


@lru_cache(maxsize=64)
def _patterns(sites: tuple[str, ...]) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """For the sites' hosts in lower case, and for the addresses on them."""
    names = "|".join(map(re.escape, sites))
    host = rf"(?:www\.)?(?:{names})(?![\w@-]|\.\w)"
    start = rf"(?P<scheme>(?:https?:|(?<![:/\\])){_SLASH}{{2}}|https?%3a%2f%2f)|(?<![\w.@-])|(?<=%2f)"
    address = rf"(?P<address>(?:{start}){host}(?:(?=[/\\?#%]|:\d|&#){_REST})?)"
    return re.compile(names), re.compile(address, re.IGNORECASE)


def _without_escapes(raw: str) -> str:
    """Two escapes may be the halves of one character."""
    return _ESCAPE.sub(_unescaped, raw).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _unescaped(found: re.Match[str]) -> str:
    if found["code"]:
        return chr(int(found["code"], 16))
    return "/" if found[0].endswith(("/", "f;", "F;", "47;")) else "&"
