"""Untrusted Markdown as HTML. Only a safe part of raw HTML is kept, and nothing is loaded from elsewhere."""

import re
from collections import ChainMap, deque
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markupsafe import Markup, escape

from converter.requirements.markup.templates import INCLUDE
from converter.requirements.parser import include_tag, new_parser
from converter.site.plain_links import text_token, with_plain_links
from converter.site.raw_html import balanced, safe_html

_COMMENT = re.compile(r"(?s)<!--.*?(?:-->|\Z)")
_BLOCKS_WITHOUT_INLINE_TEXT = ("fence", "html_block", "hr")
_SHORT_CELL = 40


class ShownLink(NamedTuple):
    address: str | None  # None makes it plain text
    is_dangling: bool = False


class Mark(NamedTuple):
    """What is put in at a line of the text, counted from 0."""

    line: int
    html: Markup
    name: str = ""  # where the line has this word, the mark stands in its place


@dataclass
class FileInGraph:
    """What only the graph knows about a file."""

    link_of: Callable[[str], ShownLink]
    included: Callable[[str], Markup]  # what stands in place of an include tag
    mentioned: Container[str] = ()  # the IDs that are links without being written as such
    link_definitions: dict[str, Any] = field(default_factory=dict)  # of the file that the text is part of
    has_raw_tags: bool = False  # found out while rendering


def render_markdown(text: str, surroundings: FileInGraph, marks: Sequence[Mark] = ()) -> Markup:
    pending, tokens = deque(sorted(marks, key=lambda mark: mark.line)), []
    parsed = _parsed(text, surroundings)
    for place, token in enumerate(parsed):
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(6, int(token.tag[1]) + 2)}"  # below the page's own headings
        elif style := token.attrs.pop("style", None):  # the Content-Security-Policy forbids it
            token.attrs["class"] = str(style).replace("text-align:", "align-")
        elif token.children is not None:
            if parsed[place - 1].tag == "p" and any(child.type == "include" for child in token.children):
                parsed[place - 1].tag = parsed[place + 1].tag = "div"  # a <p> cannot hold blocks
            if parsed[place - 1].tag == "td" and len(token.content) > 2 * _SHORT_CELL:
                parsed[place - 1].attrJoin("class", "long")
            for mark in reversed(_due(pending, token)):
                _put_in(token.children, mark)
        elif token.type in _BLOCKS_WITHOUT_INLINE_TEXT:
            tokens += [_ready(mark.html) for mark in _due(pending, token)]
        tokens.append(token)
    return _rendered([*tokens, *(_ready(mark.html) for mark in pending)], surroundings)


def render_row(table: str, surroundings: FileInGraph) -> Markup:
    """A table of one row as a list of its cells, each under its column's name."""
    cells = [token for token in _parsed(table, surroundings) if token.type == "inline"]
    headers, values = cells[: len(cells) // 2], cells[len(cells) // 2 :]
    pairs = (
        Markup("<div{}><dt>{}</dt><dd>{}</dd></div>").format(
            Markup(' class="long"' if len(value.content) > _SHORT_CELL else ""),
            _rendered([header], surroundings),
            _rendered([value], surroundings) or "–",
        )
        for header, value in zip(headers, values, strict=True)
    )
    return Markup('<dl class="cells">{}</dl>').format(Markup().join(pairs))


def link_definitions(text: str) -> dict[str, Any]:
    """The `[label]: address` lines, which hold for the whole of a file."""
    definitions: dict[str, Any] = {}
    if "]:" in text:
        _parser().parse(text, {"references": definitions})
    return definitions


def _parsed(text: str, surroundings: FileInGraph) -> list[Token]:
    return _parser().parse(text, {"references": ChainMap({}, surroundings.link_definitions)})


def _rendered(tokens: list[Token], surroundings: FileInGraph) -> Markup:
    for token in tokens:
        if token.children:
            token.children = with_plain_links(token.children, surroundings.mentioned)
    parser = _parser()
    html = parser.renderer.render(tokens, parser.options, {"surroundings": surroundings})
    return balanced(html) if surroundings.has_raw_tags else Markup(html)


def _due(pending: deque[Mark], block: Token) -> list[Mark]:
    due = []
    while pending and block.map and pending[0].line < block.map[1]:
        due.append(pending.popleft())
    return due


def _put_in(tokens: list[Token], mark: Mark) -> None:
    word = re.compile(rf"(?<![\w.-]){re.escape(mark.name)}(?![\w-]|\.\w)") if mark.name else None
    for place, token in enumerate(tokens) if word else ():
        if token.type == "link_open":
            break
        if word and token.type in ("text", "code_inline") and (found := word.search(token.content)):
            before, after = token.content[: found.start()], token.content[found.end() :]
            tokens[place : place + 1] = [text_token(before), _ready(mark.html), text_token(after)]
            return
    tokens.insert(0, _ready(mark.html + " " * bool(mark.name)))


def _ready(html: Markup) -> Token:
    return Token("ready", "", 0, content=html)


@cache
def _parser() -> MarkdownIt:
    parser = new_parser()
    parser.inline.ruler.push("include", include_tag)
    for kind, rule in _RENDER_RULES.items():
        parser.add_render_rule(kind, rule)
    return parser


def _opening_tag(surroundings: FileInGraph, href: str, title: str = "") -> Markup:
    address, is_dangling = surroundings.link_of(href)
    if is_dangling:
        return Markup('<a class="dangling" title="Leads nowhere: {}">').format(href)
    titled = Markup(' title="{}"').format(title) if title else ""
    return Markup('<a href="{}" rel="nofollow"{}>').format(address, titled) if address else Markup("<a>")


def _image_as_link(surroundings: FileInGraph, source: str, description: str) -> Markup:
    label = f"Image: {description or source.rpartition('/')[2][:80]}"
    if address := surroundings.link_of(source).address:
        return Markup('<a class="image" rel="nofollow" href="{}">{}</a>').format(address, label)
    return Markup('<span class="image">{}</span>').format(label)


def _raw(_: RendererHTML, tokens: Sequence[Token], place: int, options: Any, env: Any) -> str:
    """Raw HTML and include tags: comments go, and includes are filled in."""
    surroundings: FileInGraph = env["surroundings"]
    link, image = partial(_opening_tag, surroundings), partial(_image_as_link, surroundings)
    pieces, has_tags = [], False
    for number, text in enumerate(INCLUDE.split(source := _COMMENT.sub("", tokens[place].content))):
        html, found = (surroundings.included(text), False) if number % 2 else safe_html(text, link, image)
        pieces.append(html)
        has_tags |= found
    surroundings.has_raw_tags |= has_tags
    is_shown_as_text = tokens[place].block and source.strip() and not has_tags
    return f'<div class="raw">{"".join(pieces)}</div>' if is_shown_as_text else "".join(pieces)


def _link(_: RendererHTML, tokens: Sequence[Token], place: int, options: Any, env: Any) -> str:
    attributes = tokens[place].attrs
    return str(_opening_tag(env["surroundings"], str(attributes["href"]), str(attributes.get("title", ""))))


def _image(_: RendererHTML, tokens: Sequence[Token], place: int, options: Any, env: Any) -> str:
    return str(_image_as_link(env["surroundings"], str(tokens[place].attrs["src"]), tokens[place].content))


def _as_it_is(_: RendererHTML, tokens: Sequence[Token], place: int, options: Any, env: Any) -> str:
    return str(escape(tokens[place].content))  # Markup stays as it is


_RENDER_RULES = {
    "html_block": _raw,
    "html_inline": _raw,
    "include": _raw,
    "link_open": _link,
    "image": _image,
    "ready": _as_it_is,
}
