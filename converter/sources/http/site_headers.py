"""The headers and cookies that the environment holds for single sites."""

import os
import re

from yarl import URL

from converter.model.errors import InputError, UsageError
from converter.model.iris import is_loopback
from converter.sources.http.addresses import is_same_site, parse_address

VARIABLE = "REQS2TTL_FETCH_HEADERS"

_LINE = re.compile(r"(?P<site>\S+)\s+(?P<name>[A-Za-z0-9_-]+):[ \t]*(?P<value>.+)")
_FORM = "must read SITE NAME: VALUE, like `forum.example.org Cookie: session=…`"


class SiteHeaders:
    def __init__(self) -> None:
        lines = enumerate(map(str.strip, os.environ.get(VARIABLE, "").split("\n")), 1)
        self._headers = [_read_line(line, number) for number, line in lines if line]

    def of(self, url: URL) -> dict[str, str]:
        headers: dict[str, str] = {}
        for site, name, value in self._headers:
            if is_same_site(site, url):
                separator = "; " if name == "Cookie" else ", "
                headers[name] = headers[name] + separator + value if name in headers else value
        return headers


def _read_line(line: str, number: int) -> tuple[URL, str, str]:
    """No message quotes the line, any part of which may be the secret."""
    place = f"line {number} of ${VARIABLE}"
    found = _LINE.fullmatch(line)
    if not found or not found["value"].isprintable():
        raise UsageError(f"{place} {_FORM}")
    site, has_scheme = found["site"], "://" in found["site"]
    try:
        address = parse_address(site if has_scheme else f"https://{site}")
    except InputError:
        raise UsageError(f"{place} {_FORM}") from None
    if address.url.raw_path_qs != "/" or address.authorization or "*" in site or site.endswith(":"):
        raise UsageError(f"{place} must start with one whole site, like forum.example.org")
    if not has_scheme and is_loopback(address.url.raw_host or ""):
        address = parse_address(f"http://{site}")
    return address.url, found["name"].title(), found["value"]
