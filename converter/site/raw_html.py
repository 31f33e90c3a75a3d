"""The HTML within Markdown that is safe to show: tables, lists and emphasis. Other tags stay text."""

import re
from collections.abc import Callable
from html import unescape

from markupsafe import Markup, escape

from converter.requirements.markup.html import HTML_TAG

_KEPT = re.compile(
    "table|caption|thead|tbody|tfoot|tr|th|td|p|div|br|hr|ul|ol|li|dl|dt|dd|blockquote|pre|details|summary"
    "|b|strong|i|em|u|s|del|ins|mark|small|sub|sup|code|kbd|span"
)
# Headings stand below the page's own.
_RENAMED = {"center": "div", "font": "span", "tt": "code", "strike": "s", "h1": "h3", "h2": "h4", "h3": "h5"}
_RENAMED |= dict.fromkeys(("h4", "h5", "h6"), "h6")
_DROPPED = ("col", "colgroup")
_NAME = re.compile(r"<(/?)(\w+)")
_ATTRIBUTE = re.compile(r"""\s([\w-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s>]++))""")


def safe_html(
    source: str, link: Callable[[str], Markup], image: Callable[[str, str], Markup]
) -> tuple[Markup, bool]:
    """Each tag is written anew, so nothing else of it gets through. Also tells whether there was one."""
    pieces, end = [], 0
    for tag in HTML_TAG.finditer(source):
        if (written := _tag(tag[0], link, image)) is not None:
            pieces += [escape(unescape(source[end : tag.start()])), written]
            end = tag.end()
    return Markup().join([*pieces, escape(unescape(source[end:]))]), bool(pieces)


def balanced(html: str) -> Markup:
    """So that an author's stray or missing end tag does not reach the page around the text."""
    from turbohtml import parse_fragment

    return Markup(parse_fragment(html).inner_html)


def _tag(text: str, link: Callable[[str], Markup], image: Callable[[str, str], Markup]) -> Markup | None:
    slash, name = _NAME.findall(text.lower())[0]
    attributes = {key.lower(): unescape("".join(value)) for key, *value in _ATTRIBUTE.findall(text)}
    if any(key.startswith("on") for key in attributes):
        return None  # a reviewer should see the script
    if name == "a":
        return (
            Markup("</a>") if slash else link(attributes["href"]) if "href" in attributes else Markup("<a>")
        )
    if name == "img":
        return image(attributes.get("src", ""), attributes.get("alt", ""))
    if not _KEPT.fullmatch(name) and name not in _RENAMED:
        return Markup() if name in _DROPPED else None
    spans = [(key, attributes.get(key, "")) for key in ("colspan", "rowspan")]
    written = "".join(f' {key}="{value}"' for key, value in spans if re.fullmatch("[0-9]{1,3}", value))
    return Markup(f"<{slash}{_RENAMED.get(name, name)}{written}>")
