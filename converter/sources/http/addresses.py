"""URLs as people type them, as servers get them, and as they may be stored."""

import hashlib
import re
from base64 import b64encode
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, unquote_to_bytes, urlsplit

from yarl import URL

from converter.model.credentials import redact
from converter.model.errors import InputError

MAX_URL_LENGTH = 16_000

_USER_INFO = re.compile(r"(?<=://)[^/?#]*@")
_SENT_AS_IT_IS = "%/?:@!$&'()*+,;=[]|"


class Address(NamedTuple):
    name: str  # as it was typed, without fragment and credentials
    url: URL  # without user and password
    authorization: str | None

    @property
    def key(self) -> str:
        """Tells apart URLs that differ only in a parameter which the name hides, such as a page token."""
        if "=***" not in self.name:
            return self.name
        return f"{self.name}#{hashlib.sha256(str(self.url).encode()).hexdigest()[:12]}"


def parse_address(text: str) -> Address:
    typed = text.partition("#")[0].strip()
    if not typed.lower().startswith(("http://", "https://")):
        raise InputError("only URLs that start with http:// or https:// are fetched")
    if len(typed) > MAX_URL_LENGTH:
        raise InputError(f"the URL is longer than {MAX_URL_LENGTH:,} characters")
    try:
        typed.encode()
        parts = urlsplit(typed)
        user_info, _, host = parts.netloc.rpartition("@")
        origin = _origin(parts.scheme, host)
    except ValueError:
        raise InputError("this is not a valid URL") from None
    # Left to itself, yarl would rewrite escapes such as %3A, which breaks signed URLs.
    rest = quote(
        _without_dot_segments(parts.path or "/") + (f"?{parts.query}" if parts.query else ""),
        safe=_SENT_AS_IT_IS,
    )
    url = URL(f"{origin}{rest}", encoded=True)
    if not user_info:
        return Address(redact(typed), url, None)
    login = unquote_to_bytes(user_info if ":" in user_info else f"{user_info}:")
    return Address(redact(_USER_INFO.sub("", typed, 1)), url, f"Basic {b64encode(login).decode()}")


def is_same_site(site: URL, url: URL) -> bool:
    """Whether a login that is meant for `site` may go to `url`."""
    is_upgrade = (site.port, url.scheme, url.port) == (80, "https", 443)
    return site.host == url.host and (is_upgrade or (site.scheme, site.port) == (url.scheme, url.port))


def current_key(logged: str) -> str:
    """A log's URL as `Address.key` spells it: 0.1.0 knew fewer names of secrets, and logged their values."""
    name, mark, digest = logged.partition("#")
    if redact(name) == name:
        return logged
    return redact(name) + mark + digest if digest else parse_address(name).key


def _without_dot_segments(path: str) -> str:
    """As a browser sends it. `/a/../private` would also slip past robots.txt."""
    return (
        URL.build(scheme="http", host="h").join(URL.build(path=path, encoded=True)).raw_path
        if "/." in path
        else path
    )


@lru_cache
def _origin(scheme: str, host: str) -> str:
    url = URL(f"{scheme}://{host}")
    if not url.raw_host or len(host.split()) > 1:
        raise ValueError(host)
    return str(url.origin())
