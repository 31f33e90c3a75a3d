"""The HTTP client: robots.txt, redirects and retries."""

import asyncio
import random
from collections import defaultdict
from dataclasses import dataclass, field
from urllib.parse import quote, urljoin
from urllib.request import getproxies, proxy_bypass

import aiohttp
from yarl import URL

from converter.model.errors import InputError
from converter.model.iris import is_loopback
from converter.model.settings.fetch import FetchSettings
from converter.sources.http.addresses import Address, is_same_site, parse_address
from converter.sources.http.hosts import Host
from converter.sources.http.log import LoggedFetch
from converter.sources.http.outcomes import Download, FetchFailure, Redirect
from converter.sources.http.resolver import PinnedResolver
from converter.sources.http.responses import read_response
from converter.sources.http.robots import Robots
from converter.sources.http.site_headers import SiteHeaders

MAX_REDIRECTS = 20
MAX_CONNECTIONS = 64
MAX_ROBOTS_BYTES = 512 * 1024
FIRST_BACKOFF_SECONDS = 0.5
MAX_BACKOFF_SECONDS = 60

_NETWORK_ERRORS = (aiohttp.ClientError, OSError, UnicodeError)


@dataclass
class _Site:
    """What is known of one scheme, host and port."""

    host: Host
    proxy: str | None
    headers: dict[str, str]
    robots: Robots | FetchFailure | None = None
    reading_robots: asyncio.Lock = field(default_factory=asyncio.Lock)


class Client:
    """Lives in one event loop, from `await Client.open(...)` to `await close()`."""

    def __init__(self, settings: FetchSettings) -> None:
        self._settings = settings
        self._site_headers = SiteHeaders()
        self._zones = PinnedResolver()
        self._hosts: defaultdict[str | None, Host] = defaultdict(lambda: Host(settings))
        self._sites: dict[tuple[str, str], _Site] = {}
        # Not the connector's limit: waiting for that would count against a request's time-out.
        self._connections = asyncio.Semaphore(MAX_CONNECTIONS)
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, resolver=self._zones, keepalive_timeout=2),
            cookie_jar=aiohttp.CookieJar(unsafe=True),
            headers={
                "User-Agent": settings.user_agent,
                "Accept": "text/html, */*;q=0.8",
                "Accept-Encoding": "gzip",
            },
            auto_decompress=False,  # aiohttp takes a gzip stream that ends early for a whole one
            timeout=aiohttp.ClientTimeout(total=settings.timeout),
            max_field_size=64 * 1024,  # some sites' Content-Security-Policy is past the default
        )

    @classmethod
    async def open(cls, settings: FetchSettings) -> "Client":
        return cls(settings)

    async def close(self) -> None:
        await self._session.close()

    async def get(self, address: Address, copy: LoggedFetch | None = None) -> Download:
        """The page, with status 304 if `copy` is still right. Raises FetchFailure."""
        return await self._follow(address, copy, is_robots=False)

    async def _follow(self, address: Address, copy: LoggedFetch | None, is_robots: bool) -> Download:
        for _ in range(MAX_REDIRECTS + 1):
            if not (is_robots or self._settings.ignore_robots):
                await self._obey_robots(address)
            answer = await self._retry(address, _headers(address, copy), is_robots)
            if isinstance(answer, Download):
                return answer
            address = await self.reached_from(address, _redirected(address, answer.location), "redirects to")
        raise FetchFailure("refused", f"more than {MAX_REDIRECTS} redirects")

    async def reached_from(self, source: Address, target: Address, how: str) -> Address:
        """The target that a server names, with the source's login if the site is the same."""
        is_other_host = source.url.raw_host != target.url.raw_host
        if is_other_host and await self._is_public(source.url) and not await self._is_public(target.url):
            raise FetchFailure("refused", f"a public host {how} the private address {target.name}")
        if is_same_site(source.url, target.url):
            return target._replace(authorization=target.authorization or source.authorization)
        return target

    async def _is_public(self, url: URL) -> bool:
        try:
            return await self._zones.is_public_host(url.raw_host or "")
        except _NETWORK_ERRORS as error:
            if self._site(url).proxy:  # only the proxy can resolve the names of the internet
                return "." in (url.raw_host or "")
            raise FetchFailure("unavailable", f"cannot resolve {url.host}: {error}") from None

    def _site(self, url: URL) -> _Site:
        origin = (url.scheme, url.raw_authority)
        if origin not in self._sites:
            direct = is_loopback(url.raw_host or "") or proxy_bypass(url.raw_authority)
            proxy = None if direct else getproxies().get(url.scheme)
            if proxy and "://" not in proxy:
                proxy = f"http://{proxy}"
            self._sites[origin] = _Site(self._hosts[url.raw_host], proxy, self._site_headers.of(url))
        return self._sites[origin]

    async def _obey_robots(self, address: Address) -> None:
        site = self._site(address.url)
        async with site.reading_robots:
            if site.robots is None:
                site.robots = await self._read_robots(address, site.host)
        if isinstance(site.robots, FetchFailure):
            raise FetchFailure("unavailable", f"cannot read the site's robots.txt: {site.robots}")
        if not site.robots.allows(str(address.url)):
            raise FetchFailure("disallowed", "the site's robots.txt does not allow it")

    async def _read_robots(self, page: Address, host: Host) -> Robots | FetchFailure:
        """As RFC 9309 has it: no file allows everything, and one that cannot be read allows nothing."""
        address = _redirected(page, "/robots.txt")._replace(authorization=page.authorization)
        try:
            rules = Robots(
                (await self._follow(address, None, is_robots=True)).body, self._settings.user_agent
            )
        except FetchFailure as failure:
            is_there = failure.cause == "unavailable" or (failure.status is not None and failure.status < 300)
            return failure if is_there else Robots(b"", self._settings.user_agent)
        host.slow_down(rules.delay)
        return rules

    async def _retry(self, address: Address, headers: dict[str, str], is_robots: bool) -> Download | Redirect:
        site = self._site(address.url)
        attempt = 0
        while True:
            # The back-off keeps its turn, so that a struggling host gets fewer requests.
            async with site.host.turn():
                try:
                    return await self._request(address, site, headers, is_robots)
                except FetchFailure as failure:
                    if failure.cause != "unavailable" or attempt >= self._settings.retries:
                        if failure.status is None:
                            site.host.note_no_answer()
                        raise
                backoff = min(FIRST_BACKOFF_SECONDS * 2**attempt, MAX_BACKOFF_SECONDS)
                await asyncio.sleep(backoff * random.uniform(1, 1.25))
            attempt += 1

    async def _request(
        self, address: Address, site: _Site, headers: dict[str, str], is_robots: bool
    ) -> Download | Redirect:
        limit = MAX_ROBOTS_BYTES if is_robots else self._settings.max_size
        try:
            async with (
                self._connections,
                self._session.get(
                    address.url, headers=site.headers | headers, allow_redirects=False, proxy=site.proxy
                ) as response,
            ):
                site.host.note_answer()
                if response.status >= 429 and "Retry-After" in response.headers:
                    site.host.pause(response.headers["Retry-After"])
                return await read_response(response, address.name, limit, cut=is_robots)
        except TimeoutError:
            raise FetchFailure("unavailable", f"timed out after {self._settings.timeout:g} s") from None
        except _NETWORK_ERRORS as error:
            raise FetchFailure("unavailable", str(error) or type(error).__name__) from None


def _headers(address: Address, copy: LoggedFetch | None) -> dict[str, str]:
    headers = {"Authorization": address.authorization}
    if copy and copy.final_url == address.name:
        headers |= {"If-None-Match": copy.etag, "If-Modified-Since": copy.last_modified}
    return {name: value for name, value in headers.items() if value}


def _redirected(source: Address, location: str) -> Address:
    # Servers send raw bytes of any encoding, and expect the same bytes back.
    location = quote(location, safe="%/?#:@!$&'()*+,;=[]|", errors="surrogateescape")
    try:
        return parse_address(urljoin(str(source.url), location))
    except (InputError, ValueError):
        raise FetchFailure("refused", f"redirects to {location[:200]}, which is no http(s) URL") from None
