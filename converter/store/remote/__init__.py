"""One named graph in another store, replaced over the SPARQL Graph Store Protocol."""

import os
import re
import ssl
from base64 import b64encode
from contextlib import closing, suppress
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException, HTTPMessage, HTTPSConnection
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple
from urllib.parse import SplitResult, quote, unquote, urlencode, urlsplit
from urllib.request import getproxies, proxy_bypass

from pyoxigraph import DefaultGraph, RdfFormat, Store

from converter.model.errors import EnvironmentFailure, Reqs2ttlError, UsageError
from converter.model.iris import is_loopback
from converter.model.version import VERSION
from converter.store.remote.logins import PASSWORD, TOKEN, USER, Login

_CONNECT_SECONDS = 30
_BLOCK_BYTES = 1 << 16
# Virtuoso ignores Content-Type and guesses from the first 64 KiB: Turtle by a prefix, but XML by any
# `<html>`, even in a literal. So those bytes are a prefix and a blank comment.
_PREAMBLE = b"@prefix rq: <urn:reqs2ttl:vocab#> .\n#" + b" " * (1 << 16) + b"\n"
_WEB_PAGE = re.compile(r"(?i)<(?:html|form|!doctype html)\b")


class _Answer(NamedTuple):
    status: int
    reason: str
    headers: HTTPMessage
    text: str

    @property
    def challenges(self) -> list[str]:
        return self.headers.get_all("WWW-Authenticate", ["Basic"]) if self.status == 401 else []


@dataclass(frozen=True)
class RemoteGraph:
    url: SplitResult  # without user and password
    graph: str
    timeout: float
    login: Login

    def replace(self, store: Store, scratch: Path) -> None:
        # A file has a length. Virtuoso answers a chunked upload with "201 Created" and loads nothing.
        with TemporaryFile(dir=scratch) as body:
            body.write(_PREAMBLE)
            store.dump(body, RdfFormat.TURTLE, from_graph=DefaultGraph())
            body.flush()
            try:
                answer = self._put(body)
            except TimeoutError:
                raise EnvironmentFailure(f"{self.url.geturl()} did not answer in time") from None
            except (OSError, HTTPException, ValueError) as error:
                reason = self.login.hidden_in(str(error))
                raise EnvironmentFailure(f"cannot publish to {self.url.geturl()}: {reason}") from None
        if failure := self._failure(answer):
            raise failure

    def _put(self, body: IO[bytes]) -> _Answer:
        # HEAD draws the challenge without an upload, unless the store lets everyone read.
        challenges = self._send("HEAD", [], None).challenges if self.login.user else []
        answer = self._send("PUT", challenges, body)
        if answer.challenges and self.login.user and not challenges:
            return self._send("PUT", answer.challenges, body)
        return answer

    def _send(self, method: str, challenges: list[str], body: IO[bytes] | None) -> _Answer:
        query = "&".join(filter(None, (self.url.query, urlencode({"graph": self.graph}, quote_via=quote))))
        target = quote(f"{self.url.path or '/'}?{query}", safe="%/?:@!$&'()*+,;=")
        headers: dict[str, str | bytes] = {"User-Agent": f"reqs2ttl/{VERSION}"}
        if authorization := self.login.answer(challenges, method, target):
            headers["Authorization"] = authorization.encode()
        if body:
            headers |= {"Content-Type": "text/turtle", "Content-Length": str(body.seek(0, os.SEEK_END))}
            body.seek(0)
        kind = HTTPSConnection if self.url.scheme == "https" else HTTPConnection
        patience = min(self.timeout, _CONNECT_SECONDS)
        proxy, proxy_login = _proxy(self.url)
        address = proxy or self.url.netloc
        with closing(kind(address, timeout=patience, blocksize=_BLOCK_BYTES)) as connection:
            if proxy and kind is HTTPSConnection:
                connection.set_tunnel(self.url.netloc, headers=proxy_login)
            elif proxy:
                target = f"http://{self.url.netloc}{target}"
                headers |= proxy_login
            connection.connect()
            connection.sock.settimeout(self.timeout)
            # A store that refuses may hang up before the end. Its answer says why.
            with suppress(BrokenPipeError, ConnectionResetError, ssl.SSLEOFError):
                connection.request(method, target, body, headers)
            response = connection.getresponse()
            text = response.read(_BLOCK_BYTES).decode(errors="replace")
            return _Answer(response.status, response.reason, response.headers, text)

    def _failure(self, answer: _Answer) -> Reqs2ttlError | None:
        said = self.login.hidden_in(f"{answer.status} {answer.reason}").strip()
        place = f"{self.url.geturl()} answered {said}"
        if 200 <= answer.status < 300:
            if not _WEB_PAGE.search(answer.text):
                return None
            return UsageError(f"{place} with a web page or login form; name the Graph Store endpoint")
        if answer.status < 400:
            return UsageError(f"{place}; if you trust it, publish to {answer.headers['Location']} instead")
        if answer.status in (401, 403):
            return EnvironmentFailure(f"{place}; check {USER} and {PASSWORD}, or {TOKEN}")
        if answer.status in (404, 405):
            return EnvironmentFailure(f"{place}; is that the store's Graph Store endpoint?")
        words = re.sub(r"</?\w+(?:\s[^<>]*)?>|<![^<>]*>", " ", self.login.hidden_in(answer.text)).split()
        return EnvironmentFailure(f"{place}: {' '.join(words)[:500]}".removesuffix(": "))


def _proxy(url: SplitResult) -> tuple[str | None, dict[str, str]]:
    """The host and port of the proxy that the environment names for `url`, and the header with its login."""
    named = getproxies().get(url.scheme)
    if not named or is_loopback(url.hostname or "") or proxy_bypass(url.netloc):
        return None, {}
    proxy = urlsplit(named if "://" in named else f"http://{named}")
    if proxy.scheme != "http" or "@" in proxy.path + proxy.query + proxy.fragment:
        raise UsageError(f"{url.scheme}_proxy must be an http:// URL, with its password percent-encoded")
    login = b64encode(unquote(f"{proxy.username}:{proxy.password or ''}").encode()).decode()
    address = proxy.netloc.rpartition("@")[2] + ("" if proxy.port else ":80")
    return address, {"Proxy-Authorization": f"Basic {login}"} if proxy.username else {}
