"""Turns what Markdown has no form for into what it has, and then writes it."""

import re
from collections.abc import Callable

from converter.html.markdown.blocks import markdown_of
from converter.html.tree import Element, Text
from converter.html.urls import has_placeholder, resolve
from converter.model.superscripts import subscript, superscript
from converter.model.text import one_line

# With line numbers, the link that a heading has to itself, and the second rendering of a formula.
_NO_TEXT = (
    "script, style, template, title, .linenos, .lineno, td.gutter, a.headerlink, a.hash-link, .katex-html, "
    "img:not([src]), img[src=''], annotation-xml"
)
_PLAYERS = "iframe, video, audio, embed, object"
_WRITTEN_OUT: dict[str, Callable[[str], str]] = {"sup": superscript, "sub": subscript, "q": "“{}”".format}
_SCRIPT_URL = re.compile(r"[\x00-\x20]*(?:javascript|vbscript|data|about):", re.IGNORECASE)


def to_markdown(part: Element, base_url: str | None, links: bool = True) -> str:
    """Links are made absolute where the address is known. The tree is changed."""
    for image in part.select("img[data-src]"):  # a script would load it
        image.attrs["src"] = image.attr("data-src")
    part.remove(_NO_TEXT)
    for formula in part.select("math"):
        source = formula.select_one("annotation")
        if tex := formula.attr("alttext") or (source and source.text):
            formula.replace_with(Element("code", children=[Text(tex)]))
    for element in reversed(part.select("sup, sub, q")):
        if not element.closest("pre"):
            _write_out(element)
    for box in part.select("li input[type=checkbox i]"):
        box.replace_with(Text("☐ " if box.attr("checked") is None else "☑ "))
    for player in part.select(f":is({_PLAYERS}):not(:is({_PLAYERS}) *)"):
        _replace_player(player, links)
    if not links:
        return markdown_of(part.remove("img").strip_tags("a"))
    for element in part.select("a[href], img"):
        if _SCRIPT_URL.match(element.attr("href") or element.attr("src") or ""):
            element.tag = "span"
            element.append(Text(element.attr("alt") or ""))
    if base_url:
        _resolve_links(part, base_url)
    return markdown_of(part)


def _resolve_links(part: Element, base_url: str) -> None:
    placeholders = []  # which `resolve_links` would take for relative paths
    for element in part.select("a[href], img"):
        name = "src" if element.tag == "img" else "href"
        if has_placeholder(href := element.attr(name) or ""):
            placeholders.append((element, name, href))
    part.resolve_links(base_url)
    for element, name, href in placeholders:
        element.attrs[name] = resolve(href, base_url) or href


def _write_out(element: Element) -> None:
    """10<sup>9</sup> must not read 109."""
    text = element.text.strip()
    write = _WRITTEN_OUT[element.tag]
    nodes = [node for node in element.descendants if isinstance(node, Text) and node.data.strip()]
    before, is_same, after = write(text).rpartition(text) if text else ("", "", "")
    if is_same:
        element.insert(0, Text(before))
        element.append(Text(after))
    else:  # each character has a raised or lowered form; links among them stay
        for node in nodes:
            node.data = node.data.replace(node.data.strip(), write(node.data.strip()))


def _replace_player(player: Element, links: bool) -> None:
    """An embedded video or frame becomes a link to it."""
    sources = [player, *player.select(f"{_PLAYERS}, source, param[name=movie i], a[href]")]
    urls = (source.attr(name) for source in sources for name in ("data-src", "src", "data", "value", "href"))
    url = next((url for url in urls if url and not _SCRIPT_URL.match(url)), None)
    if links and url and player.attr("width") not in ("0", "1"):
        label = Text(one_line(player.attr("title") or "") or url)
        player.insert_before(Text(" "), Element("a", {"href": url}, [label]), Text(" "))
    if player.tag == "object":  # whose content may be real text; that of the others says "cannot play"
        player.remove(_PLAYERS)
    else:
        player.extract()
