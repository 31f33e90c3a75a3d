"""Who may ask: the Host header and the token."""

import base64
import hmac
from collections.abc import Callable
from functools import lru_cache
from urllib.parse import urlsplit

from converter.model.iris import is_loopback
from converter.site.visit import HttpError


def check_host(header: str, own_addresses: Callable[[], list[str]]) -> None:
    """A web site can point its own name at 127.0.0.1 and so read a local server. Its name gives it away."""
    name, local = _parse_host(header)
    if not local and not (name and name in (urlsplit(address).hostname for address in own_addresses())):
        raise HttpError(
            403, "This server does not answer to that Host. Behind a proxy, start it with --url ADDRESS."
        )


@lru_cache(maxsize=16)
def _parse_host(header: str) -> tuple[str, bool]:
    try:
        name = "" if "@" in header else urlsplit(f"//{header}").hostname or ""
    except ValueError:
        name = ""
    return name, is_loopback(name)


def check_token(authorization: str, token: str) -> None:
    """Programs send the token as Bearer; browsers as the password of Basic, with any user name."""
    scheme, _, credentials = authorization.partition(" ")
    given = credentials.strip().encode("latin-1")
    if scheme.lower() == "basic":
        try:
            given = base64.b64decode(given).partition(b":")[2]
        except ValueError:
            given = b""
    if scheme.lower() not in ("basic", "bearer") or not hmac.compare_digest(given, token.encode()):
        raise HttpError(
            401,
            "This server needs its token: send it as a Bearer token, or as the password with any user name.",
            ("www-authenticate", 'Basic realm="reqs2ttl", charset="UTF-8"'),
            ("www-authenticate", 'Bearer realm="reqs2ttl"'),
        )
