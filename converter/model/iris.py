"""Making IRIs from users' names and URLs."""

import re
from ipaddress import ip_address
from urllib.parse import quote

from pyoxigraph import NamedNode

DEFAULT_BASE_IRI = "http://localhost:7878/"

_DOT_SEGMENT = re.compile(r"(?<![^/])\.\.?(?![^/])")
_STRAY_PERCENT = re.compile(r"%(?![0-9A-Fa-f]{2})")
_RENDERED = (".md", ".markdown", ".mdx")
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


def line_url(file_url: str, line: int) -> str:
    """One line of a file on its git host. Markdown has lines there only when shown as source."""
    if "//bitbucket.org/" in file_url:
        return f"{file_url}#lines-{line}"
    as_source = "?display=source" if "/src/" in file_url and "/blob/" not in file_url else "?plain=1"
    return f"{file_url}{as_source if file_url.lower().endswith(_RENDERED) else ''}#L{line}"


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
