"""Where values stand in the text of a well-formed document. lxml does not tell."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_QUOTED = r"""(?:"[^"]*+"|'[^']*+')"""
_REMARK = r"<!--.*?-->|<\?.*?\?>"
_MARKUP = re.compile(
    rf"""(?P<start><[^/!?](?:[^>"']++|{_QUOTED})*+>)
    |(?P<end></[^>]*+>)
    |(?P<cdata><!\[CDATA\[.*?\]\]>)
    |{_REMARK}
    |<!DOCTYPE(?:[^>\["']++|{_QUOTED}|\[(?:{_REMARK}|{_QUOTED}|[^\]])*+\])*+>
    |(?P<stray><)""",
    re.DOTALL | re.VERBOSE,
)
_ATTRIBUTE = re.compile(rf"[ \t\r\n]([^ \t\r\n=]++)[ \t\r\n]*+=[ \t\r\n]*+({_QUOTED})")

CDATA = "]]>"


class Span(NamedTuple):
    start: int
    end: int
    closer: str  # what ends it: a quote, CDATA, or "<" for plain text
    run: int = 0  # how many child elements, comments and processing instructions precede it


def all_markup(text: str) -> Iterator[re.Match[str]]:
    """The last group of each tells its kind: start, end, cdata, or stray in a malformed document."""
    return _MARKUP.finditer(text)


def tag_name(tag: re.Match[str]) -> str:
    return tag[0][1:].split(None, 1)[0].rstrip("/>")


def start_tags(text: str) -> Iterator[re.Match[str]]:
    return (markup for markup in _MARKUP.finditer(text) if markup.lastgroup == "start")


def attribute_span(tag: re.Match[str], position: int) -> Span:
    attributes = _ATTRIBUTE.finditer(tag.string, tag.start(), tag.end())
    found = [match for match in attributes if match[1].partition(":")[0] != "xmlns"][position]
    return Span(found.start(2) + 1, found.end(2) - 1, found[2][0])


def text_spans(tag: re.Match[str]) -> Iterator[Span]:
    """The element's own text and the insides of its own CDATA sections."""
    if tag[0].endswith("/>"):
        return
    position, depth, run = tag.end(), 0, 0
    for markup in _MARKUP.finditer(tag.string, position):
        kind = markup.lastgroup
        if not depth:
            yield Span(position, markup.start(), "<", run)
            if kind == "end":
                return
            if kind == "cdata":
                yield Span(markup.start() + len("<![CDATA["), markup.end() - len(CDATA), CDATA, run)
            else:
                run += 1
        depth += (kind == "start" and not markup[0].endswith("/>")) - (kind == "end")
        position = markup.end()
