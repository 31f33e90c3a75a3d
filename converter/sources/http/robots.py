"""What a site's robots.txt allows this program."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE

from protego import Protego

from converter.sources.http.outcomes import FetchFailure

_AGENT_LINE = re.compile(r"(?i)\s*user[- ]?agent\b[\s:]*([^#]*)")
_PRODUCT = re.compile(r"([\w.-]+)(?:/[^\s;)]*)?")
_ADDRESS = re.compile(r"\S*(?:://|@)\S*")
_NOT_IN_TEXT = re.compile(r"[\0-\x08]")
_OURS = "ours"


class Robots:
    def __init__(self, body: bytes, user_agent: str) -> None:
        is_utf_16 = body.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
        text = body.decode("utf-16" if is_utf_16 else "utf-8-sig", "replace")
        if _NOT_IN_TEXT.search(text):
            raise FetchFailure("unavailable", "it is not text")
        names = set(_PRODUCT.findall(_ADDRESS.sub("", user_agent.lower())))
        self._rules = Protego.parse("\n".join(_with_group_decided(line, names) for line in text.splitlines()))

    def allows(self, url: str) -> bool:
        return self._rules.can_fetch(url, _OURS)

    @property
    def delay(self) -> float:
        return self._rules.crawl_delay(_OURS) or 0


def _with_group_decided(line: str, names: set[str]) -> str:
    """Protego takes a group for ours if our name merely starts with the group's, as with `req`."""
    found = _AGENT_LINE.match(line)
    if not found or found[1].strip() == "*":
        return line
    product = _PRODUCT.search(found[1].lower())
    return f"User-agent: {_OURS if product and product[1] in names else 'another'}"
