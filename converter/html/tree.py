"""A document as a tree, parsed as a browser would. No other module imports the parser."""

from contextlib import suppress

import turbohtml
from turbohtml import Document as Tree
from turbohtml import Element, Markdown, Node, SelectorSyntaxError, Text

from converter.model.documents import Document
from converter.model.errors import UsageError

__all__ = ["Element", "Markdown", "Tree", "check_selector", "one_line", "parse", "parse_text", "visible_text"]

# The elements that part the words on either side of them.
_BREAKS = frozenset(
    "br p div li dt dd h1 h2 h3 h4 h5 h6 hr pre blockquote section article header footer figcaption address "
    "center caption td th".split()  # noqa: SIM905
)
_UNSEEN = frozenset(("script", "style", "template"))


def parse(document: Document) -> Tree:
    """Bytes are decoded by their byte order mark, the server's charset or <meta>, in that order."""
    content = document.content or ""
    if isinstance(content, str):
        return parse_text(content.removeprefix("\ufeff"))
    with suppress(LookupError):  # browsers too ignore a charset that they do not know
        return parse_text(content, document.charset)
    return parse_text(content)


def parse_text(markup: str | bytes, charset: str | None = None) -> Tree:
    # A shadow root would hide its content from selectors.
    return turbohtml.parse(
        markup, encoding=charset, source_locations=True, allow_declarative_shadow_roots=False
    )


def one_line(text: str) -> str:
    return " ".join(text.split())


def visible_text(element: Element) -> str:
    """The element's text, with a line for each block or <br>."""
    pieces: list[str] = []
    pending: list[Node | None] = [*element][::-1]  # None stands for a break
    while pending:
        node = pending.pop()
        if isinstance(node, Text):
            pieces.append(node.data.replace("\n", " "))
        elif node is None:
            pieces.append("\n")
        elif isinstance(node, Element) and node.tag not in _UNSEEN:
            inside = list(node)[::-1]
            pending += [None, *inside, None] if node.tag in _BREAKS else inside
    return "\n".join(filter(None, map(one_line, "".join(pieces).split("\n"))))


def check_selector(selector: str) -> None:
    try:
        parse_text("").select(selector)
    except SelectorSyntaxError as error:
        raise UsageError(f"{selector!r} is not a CSS selector: {error}") from None
