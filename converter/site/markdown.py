"""Untrusted Markdown as HTML. Raw HTML stays text, and nothing is loaded from elsewhere."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup, escape

from converter.requirements.markup.templates import INCLUDE
from converter.requirements.parser import new_parser

_COMMENT = re.compile(r"(?s)<!--.*?(?:-->|\Z)")


class Surroundings(NamedTuple):
    """What only the graph knows about a file."""

    address_of: Callable[[str], str | None]  # a link's address; None makes it plain text
    included: Callable[[str], Markup]  # what stands in place of an include tag


def render_markdown(text: str, surroundings: Surroundings) -> Markup:
    parser = _parser()
    tokens = parser.parse(text)
    for place, token in enumerate(tokens):
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{min(6, int(token.tag[1]) + 2)}"  # below the page's own headings
        elif style := token.attrs.pop("style", None):  # the Content-Security-Policy forbids it
            token.attrs["class"] = str(style).replace("text-align:", "align-")
        elif token.children:
            _readdress_links(token.children, surroundings)
            if tokens[place - 1].tag == "p" and any(child.type == "include" for child in token.children):
                tokens[place - 1].tag = tokens[place + 1].tag = "div"  # a <p> cannot hold blocks
    return Markup(parser.renderer.render(tokens, parser.options, {"surroundings": surroundings}))


def _readdress_links(tokens: list[Token], surroundings: Surroundings) -> None:
    tag = "a"
    for token in tokens:
        if token.type == "link_open":
            address = surroundings.address_of(str(token.attrs.pop("href")))
            token.tag = tag = "a" if address else "span"
            token.attrs.update({"href": address, "rel": "nofollow"} if address else {})
        elif token.type == "link_close":
            token.tag = tag


@cache
def _parser() -> MarkdownIt:
    parser = new_parser()
    parser.inline.ruler.push("include", _parse_include)
    for kind, rule in _RENDER_RULES.items():
        parser.add_render_rule(kind, rule)
    return parser


def _parse_include(state: StateInline, silent: bool) -> bool:
    if not (tag := INCLUDE.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("include", "", 0).content = tag[0]
    state.pos = tag.end()
    return True


def _as_text(_: RendererHTML, tokens: Sequence[Token], place: int, options: Any, env: Any) -> str:
    """Raw HTML and include tags: comments go, includes are filled in, and the rest is escaped."""
    source = _COMMENT.sub("", tokens[place].content)
    html, end = Markup(), 0
    for tag in INCLUDE.finditer(source):
        html += source[end : tag.start()] + env["surroundings"].included(tag["href"])
        end = tag.end()
    html += source[end:]
    return f'<div class="raw">{html}</div>' if tokens[place].block and source.strip() else str(html)


def _image_as_link(_: RendererHTML, tokens: Sequence[Token], place: int, options: Any, env: Any) -> str:
    image = tokens[place]
    source = str(image.attrs["src"])
    label = escape(f"Image: {image.content or source.rpartition('/')[2][:80]}")
    if address := env["surroundings"].address_of(source):
        return f'<a class="image" rel="nofollow" href="{escape(address)}">{label}</a>'
    return f'<span class="image">{label}</span>'


_RENDER_RULES = {
    "html_block": _as_text,
    "html_inline": _as_text,
    "include": _as_text,
    "image": _image_as_link,
}
