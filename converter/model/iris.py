"""Making IRIs from users' names and URLs."""

import re
from ipaddress import ip_address
from urllib.parse import quote

from pyoxigraph import NamedNode

DEFAULT_BASE_IRI = "http://localhost:7878/"

_DOT_SEGMENT = re.compile(r"(?<![^/])\.\.?(?![^/])")
_STRAY_PERCENT = re.compile(r"%(?![0-9A-Fa-f]{2})")
_ORIGIN = re.compile(r"[^:/?#]+:(?://[^/?#]*)?")


def escape(name: str, keep: str = "") -> str:
    """A name as part of an IRI's path. Different names stay different."""
    escaped = quote(name, safe=keep, errors="surrogateescape")
    # Parsers and browsers would fold "." and ".." away.
    return _DOT_SEGMENT.sub(lambda dots: dots[0] + "!", escaped) if "." in escaped else escaped


def with_fragment(iri: str, fragment: str) -> NamedNode:
    return NamedNode(f"{iri.partition('#')[0]}#{fragment}")


def url_node(url: str) -> NamedNode | None:
    """An absolute URL as a term, with what no IRI may hold escaped; None if it is beyond repair."""
    try:
        return NamedNode(url)
    except ValueError:
        origin = _ORIGIN.match(url)
    if not origin:
        return None
    parts = _STRAY_PERCENT.sub("%25", url[origin.end() :]).split("#", 1)
    escaped = (quote(part, safe="%/?:@!$&'()*+,;=", errors="replace") for part in parts)
    try:
        return NamedNode(origin[0] + "#".join(escaped))
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
