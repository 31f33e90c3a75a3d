"""A value's XHTML or plain text → Markdown that says the same."""

import re
from typing import NamedTuple
from urllib.parse import quote
from xml.etree.ElementTree import Element

_MARKUP = re.compile(r"[\\`*\[\]<&~|{}#$]|(?<![^\W_])_|_(?![^\W_])")
_BLOCK_MARKER = re.compile(r"^(?=[-+=>:!])|(?<=\d)(?=[.)](?: |$))")
_STRUCK = re.compile(r"(?i)text-decoration[^;]*line-through")
_HEADINGS = {f"h{rank}": "#" * rank + " " for rank in range(1, 7)}
_BLOCKS = {
    *_HEADINGS,
    *("p", "div", "br", "hr", "pre", "blockquote", "address"),
    *("ul", "ol", "li", "dl", "dt", "dd", "table", "caption", "tr", "td", "th"),
}
# As tags, since Markdown's own marks do not work inside a word.
_INLINE = {"b": "b", "strong": "b", "i": "i", "em": "i", "sup": "sup", "sub": "sub"}


class RichText(NamedTuple):
    plain: str  # a line for each paragraph, without what is struck out
    markdown: str


def escaped(line: str) -> str:
    return _paragraph(_as_text(line))


def from_plain(text: str) -> RichText:
    return RichText(text.strip(), "\n\n".join(filter(None, map(escaped, text.splitlines()))))


def from_xhtml(element: Element) -> RichText:
    lines = (" ".join(line.split()) for line in _plain(element).split("\0"))
    return RichText("\n".join(filter(None, lines)), "\n\n".join(_blocks(element)))


def _is_struck(element: Element) -> bool:
    return element.tag in ("del", "s", "strike") or bool(_STRUCK.search(element.get("style", "")))


def _plain(element: Element) -> str:
    """With NUL, which XML cannot hold, between the lines."""
    if _is_struck(element):
        return ""
    text = (element.text or "") + "".join(_plain(child) + (child.tail or "") for child in element)
    if element.tag == "pre":
        text = text.replace("\n", "\0")
    return f"\0{text}\0" if element.tag in _BLOCKS else text


def _blocks(element: Element) -> list[str]:
    if element.tag == "pre":
        code = "".join(element.itertext()).strip("\n")
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
        return [f"{fence}\n{code}\n{fence}"]
    if element.tag == "table":
        return _table(element)
    if element.tag in ("ul", "ol"):
        items = filter(None, ("\n\n".join(_blocks(item)) for item in element))
        marker = "1. " if element.tag == "ol" else "- "
        return [marker + item.replace("\n", "\n" + " " * len(marker)) for item in items]
    lines = [line.strip(" ") for line in _content(element).split("\0")]
    blocks = [line[1:] if line[0] == "\1" else _paragraph(line) for line in lines if line.strip()]
    return [_HEADINGS[element.tag] + " ".join(blocks)] if blocks and element.tag in _HEADINGS else blocks


def _as_text(text: str | None) -> str:
    return _MARKUP.sub(r"\\\g<0>", text) if text else ""


def _paragraph(line: str) -> str:
    first, space, rest = " ".join(line.split()).partition(" ")
    return _BLOCK_MARKER.sub(r"\\", first) + space + rest


def _content(element: Element) -> str:
    """Inline Markdown. A finished block in it stands between NULs, and opens with U+0001."""
    parts = [_as_text(element.text)]
    for child in element:
        if child.tag in _BLOCKS and not _is_struck(child):
            parts += [f"\0\1{block}" for block in _blocks(child)] + ["\0"]
        else:
            parts.append(_inline(child))
        parts.append(_as_text(child.tail))
    return "".join(parts)


def _inline(element: Element) -> str:
    if _is_struck(element):
        struck = f"<del>{escaped(' '.join(element.itertext()))}</del>"
        return f"\0{struck}\0" if element.tag in _BLOCKS else struck
    content = _content(element)
    if "\0" in content or not content.strip():
        return content
    if element.tag == "a" and re.match("(?i)https?://|mailto:", href := element.get("href", "")):
        return f"[{content}]({quote(href, safe=':/?#@&=+%,;~')})"
    tag = _INLINE.get(element.tag)
    return f"<{tag}>{content}</{tag}>" if tag else content


def _table(table: Element) -> list[str]:
    """A table in a cell becomes part of that cell's text."""
    caption = [block for element in table.iterfind("caption") for block in _blocks(element)]
    groups = [*table.iterfind("thead"), table, *table.iterfind("tbody"), *table.iterfind("tfoot")]
    rows = [[_cell(cell) for cell in row] for group in groups for row in group.iterfind("tr")]
    if not any(rows):
        return caption
    width = max(map(len, rows))
    rows[:1] = [rows[0] + [""] * (width - len(rows[0])), ["---"] * width]
    return [*caption, "\n".join(f"| {' | '.join(row)} |" for row in rows)]


def _cell(cell: Element) -> str:
    for inner in cell.iter():
        if inner.tag in _BLOCKS:
            inner.tag = "div"
    return " ".join(_blocks(cell))
