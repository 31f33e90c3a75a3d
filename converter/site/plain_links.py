"""Links that an author wrote as plain text: web addresses, and the IDs that the build took for references."""

import re
from collections.abc import Container, Iterator

from markdown_it.token import Token

from converter.graph.tags import without_revision
from converter.requirements.targets import BARE_URL

_LETTER = r"[^\W\u2e80-\uffff]"  # not Chinese, Japanese or Korean, which may touch an ID
_ADDRESS_OR_WORD = re.compile(rf"(?P<address>{BARE_URL.pattern})|{_LETTER}++(?:[.~-]++{_LETTER}++)*+")
_RAW_LINK = re.compile(r"(?i)<(/?)a[\s>]")


def with_plain_links(tokens: list[Token], mentioned: Container[str]) -> list[Token]:
    linked: list[Token] = []
    is_in_link = False
    for token in tokens:
        if token.type in ("link_open", "link_close"):
            is_in_link = token.type == "link_open"
        elif token.type == "html_inline" and (tag := _RAW_LINK.match(token.content)):
            is_in_link = not tag[1]
        if token.type == "text" and not is_in_link:
            linked += _split_at_links(token.content, mentioned)
        elif token.type == "code_inline" and not is_in_link and (name := _name(token.content, mentioned)):
            linked += _link(name, token)
        else:
            linked.append(token)
    return linked


def _split_at_links(text: str, mentioned: Container[str]) -> Iterator[Token]:
    end = 0
    for found in _ADDRESS_OR_WORD.finditer(text) if mentioned or "://" in text else ():
        if href := found["address"] or _name(found[0], mentioned):
            yield text_token(text[end : found.start()])
            yield from _link(href, text_token(found[0]))
            end = found.end()
    yield text_token(text[end:])


def _name(word: str, mentioned: Container[str]) -> str:
    """Empty for a bare number, which may as well be a version or an amount."""
    name = without_revision(word)
    return name if name in mentioned and any(map(str.isalpha, name)) else ""


def _link(href: str, label: Token) -> list[Token]:
    return [Token("link_open", "a", 1, attrs={"href": href}), label, Token("link_close", "a", -1)]


def text_token(text: str) -> Token:
    return Token("text", "", 0, content=text)
