"""The list of `--urls`, from a file or a server: plain URLs, a sitemap, or an index of sitemaps."""

import re
import zlib
from collections import deque
from dataclasses import dataclass, field
from gzip import BadGzipFile, GzipFile
from io import BytesIO
from typing import Any
from urllib.parse import urljoin

from lxml import etree

from converter.model.credentials import redact
from converter.model.documents import MAX_DOCUMENT_BYTES, check_size
from converter.model.errors import InputError
from converter.model.findings import Finding, unreadable
from converter.sources.http.addresses import Address, parse_address
from converter.sources.http.client import Client
from converter.sources.http.outcomes import FetchFailure
from converter.sources.http.url_list import read_url_list

MAX_SITEMAPS = 50_000  # as many as the protocol allows in an index

_MARKUP_START = re.compile(rb"[\xef\xbb\xbf\xff\xfe\0\s]*<(?!https?://)")
# Site generators often leave the & of a URL unescaped. Group 1 is CDATA, where that is right.
_BARE_AMPERSAND = re.compile(
    rb"(?s)(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)"
)
_LOCATIONS: Any = etree.XPath("*/*[local-name() = 'loc' and namespace-uri() = namespace-uri(..)]")


@dataclass
class ListedUrls:
    pages: list[Address | Finding] = field(default_factory=list)
    sitemaps: list[Address | Finding] = field(default_factory=list)


def read_list(data: bytes, path: str, url: str = "") -> ListedUrls:
    """`url` is where a server had it."""
    try:
        data = _unpacked(data)
        return (
            _read_sitemap(data, path, url)
            if _MARKUP_START.match(data)
            else ListedUrls([*read_url_list(data, path)])
        )
    except InputError as error:
        raise InputError(error.message, path=path, line=error.line) from None


def _unpacked(data: bytes) -> bytes:
    if data.startswith(b"\x1f\x8b"):
        try:
            data = GzipFile(fileobj=BytesIO(data)).read(MAX_DOCUMENT_BYTES + 1)
        except (EOFError, BadGzipFile, zlib.error):
            raise InputError("the gzip data is cut short or damaged") from None
        check_size(len(data))
    return data


def _read_sitemap(data: bytes, path: str, own_url: str) -> ListedUrls:
    start = data.removeprefix(b"\xef\xbb\xbf").lstrip()  # plug-ins often print an empty line first
    if b"\0" not in start[:4]:  # not UTF-16
        start = _BARE_AMPERSAND.sub(lambda found: found[1] or b"&amp;", start)
    try:
        root = etree.fromstring(start, etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        message = f"this is neither a list of URLs nor a well-formed sitemap: {error.msg}"
        raise InputError(message, line=error.lineno) from None
    kind = etree.QName(root).localname
    if kind not in ("urlset", "sitemapindex"):
        raise InputError(f"a sitemap starts with <urlset> or <sitemapindex>, and this with <{kind}>")
    entries: list[Address | Finding] = []
    for location in _LOCATIONS(root):
        url = "".join(location.itertext()).strip()
        try:
            entries.append(parse_address(_absolute(url, own_url)))
        except InputError as error:
            message = f"{redact(url)[:200]}: {error}"
            entries.append(Finding("unreadable", "error", path, location.sourceline, message))
    return ListedUrls(pages=entries) if kind == "urlset" else ListedUrls(sitemaps=entries)


def _absolute(location: str, own_url: str) -> str:
    """Static copies of a site have relative locations."""
    try:
        return location if "://" in location.partition("?")[0] or not location else urljoin(own_url, location)
    except ValueError:
        raise InputError("this is not a valid URL") from None


class SitemapWalk:
    """Downloads one sitemap at a time, and each only once."""

    def __init__(self, client: Client, sitemaps: list[Address | Finding]) -> None:
        self._client = client
        self._waiting = deque(sitemaps)
        self._seen: set[str] = set()

    def has_more(self) -> bool:
        return bool(self._waiting)

    async def next_pages(self) -> list[Address | Finding]:
        sitemap = self._waiting.popleft()
        if isinstance(sitemap, Finding):
            return [sitemap]
        if sitemap.key in self._seen:
            return []
        self._seen.add(sitemap.key)
        try:
            if len(self._seen) > MAX_SITEMAPS:
                self._waiting.clear()
                raise FetchFailure("refused", f"more than {MAX_SITEMAPS:,} sitemaps; the rest is not read")
            page = await self._client.get(sitemap)
            listed = read_list(page.body, sitemap.name, page.url)
        except FetchFailure as failure:
            return [Finding(failure.cause, "error", sitemap.name, None, str(failure))]
        except InputError as error:
            return [unreadable(error, sitemap.name)]
        self._waiting += [await self._checked(entry, sitemap) for entry in listed.sitemaps]
        return [await self._checked(entry, sitemap) for entry in listed.pages]

    async def _checked(self, entry: Address | Finding, sitemap: Address) -> Address | Finding:
        """What a server lists is trusted as far as its redirects are."""
        if isinstance(entry, Finding):
            return entry
        try:
            return await self._client.reached_from(sitemap, entry, "lists")
        except FetchFailure as failure:
            return Finding(failure.cause, "error", entry.name, None, str(failure))
