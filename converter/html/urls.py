"""Resolving and comparing URLs, by the rules that browsers follow."""

import re
from collections.abc import Sequence
from functools import lru_cache
from urllib.parse import quote, unquote

import can_ada

from converter.model.documents import Document
from converter.model.errors import UsageError

_SCHEME_AND_WWW = re.compile(r"https?://(?:[^/@]*+@|)(?:www\.|)")  # `|)` is quicker than `)?`
_FOLDER_ENDING = re.compile(r"/(?:index\.s?html?)?$")

# Documents without an address stand on this site, so that the links between them still resolve.
UNKNOWN_SITE = "https://unknown.invalid/"

# It starts with one set of characters, which is searched for quickly.
_ESCAPE = re.compile(r"[%\[\]|^'](?:(?<!%)|[0-9A-Fa-f]{2})")
_DELIMITERS = frozenset("/?#&=+;%")
_WEB_HOST = re.compile(_SCHEME_AND_WWW.pattern + "([^/]*)")
_PLACEHOLDER_STARTS = "_{$<@[%"
_PLACEHOLDER = re.compile(r"__[A-Z_]*URL__|\{(?:[{%$]|[A-Z_]+[:}])|\$[{@]|<[?%]|@@|\[[\[~]|%%")
_SITE_PLACEHOLDER = re.compile(r"__GHOST_URL__/*")
_parsed_base = lru_cache(maxsize=8)(can_ada.parse)  # a page's links share one


def has_placeholder(href: str) -> bool:
    """Whether it starts with what a CMS or a template fills in, and so only looks like a relative path."""
    return href[:1] in _PLACEHOLDER_STARTS and bool(_PLACEHOLDER.match(href))


def resolve(href: str, base: str = UNKNOWN_SITE) -> str | None:
    """The absolute URL, or None where a browser would find none or a placeholder hides it."""
    if has_placeholder(href):
        root = _SITE_PLACEHOLDER.match(href)
        return resolve("/" + href[root.end() :], base) if root else None
    try:
        return (_parsed_base(base) + href).href
    except (ValueError, TypeError):  # the latter for half a surrogate pair
        return None


_own_address = lru_cache(maxsize=1)(resolve)  # each step of a page's conversion asks for it


def address_of(document: Document) -> str:
    """The document's own URL, resolved."""
    return (document.url and _own_address(document.url)) or UNKNOWN_SITE + quote(
        document.key, errors="replace"
    )


def placed(document: Document, base_url: str | None) -> Document:
    """A row without an address of its own has its links resolved against the base URL."""
    return document._replace(url=base_url) if base_url and not document.url else document


def check_base_url(url: str | None) -> None:
    if url is not None and known(resolve("./", url)) is None:
        raise UsageError(f"the base URL must be absolute, like https://forum.example.org/, not {url!r}")


def known(url: str | None) -> str | None:
    """The URL, unless it only stands in for one."""
    return None if url is None or url.startswith(UNKNOWN_SITE) else url


def shown(url: str) -> str:
    """For a message: without the site, if that only stands in for one."""
    return url.removeprefix(UNKNOWN_SITE)


def comparable(url: str) -> str:
    """A resolved URL in one spelling: `%7e` and `~` are equal, `%2F` and `/` are not."""
    return _ESCAPE.sub(_one_spelling, url)


def _one_spelling(found: re.Match[str]) -> str:
    character = unquote(found[0], "latin-1")
    if character in _DELIMITERS or not character.isascii():
        return found[0].upper()
    return quote(character, safe="!$()*,:@")


def without_fragment(url: str) -> str:
    return comparable(url.partition("#")[0])


def without_scheme(url: str) -> str:
    """A web URL from its host on, without `www.`."""
    start = _SCHEME_AND_WWW.match(url)
    return url[start.end() :] if start else url


def star_pattern(pieces: Sequence[str]) -> str:
    """A regular expression for these, with a group of any text between each two.

    Each group but the last takes the first text that fits, so that many cost no more than one.
    """
    first, *rest = pieces
    return first + "".join(f"(?>(.*?){p})" for p in rest[:-1]) + "".join(f"(.*){p}" for p in rest[-1:])


def site_of(url: str) -> str | None:
    """The host of a resolved web URL, without `www.`."""
    found = _WEB_HOST.match(url)
    return found[1] if found else None


def stays_on_page(href: str) -> bool:
    """True for `#top` and the like, which work wherever the page moves."""
    return href.lstrip()[:1] in ("", "#")


def carry_fragment(href: str, new_url: str) -> str:
    """As after an HTTP redirect, the link's fragment holds unless the new URL has its own."""
    _, mark, fragment = href.partition("#")
    return new_url if "#" in new_url else new_url + mark + fragment.rstrip()


def page_key(url: str) -> str:
    """What two resolved URLs share if they lead to the same page.

    Old posts link with http and https, with www and without, and with or without a closing / or index.html.
    """
    path, mark, query = without_scheme(comparable(url.partition("#")[0])).partition("?")
    if path.endswith(("/", "htm", "html")):
        path = _FOLDER_ENDING.sub("", path)
    return f"{path}{mark}{query}" if "/" in path else f"{path}/{mark}{query}"
