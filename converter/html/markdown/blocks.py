"""Paragraphs, headings, lists, quotations and tables."""

import re
from dataclasses import dataclass

from converter.html.layout import BLOCK_ELEMENTS, is_layout
from converter.html.markdown.code import code_block, code_of, language_of
from converter.html.markdown.inline import (
    Style,
    StyledText,
    line_break,
    one_line_of,
    paragraph_of,
    picture,
)
from converter.html.tables.grid import MAX_CELLS, grid_of
from converter.html.tree import Element, Node, Text

_BLOCK_TAGS = frozenset(BLOCK_ELEMENTS.split(", ")) | {"legend", "menu", "dir"}
_LEVELS = {f"h{level}": level for level in range(1, 7)}
_MARKS = {"b": "**", "strong": "**", "i": "*", "em": "*", "var": "*", "s": "~~", "del": "~~", "strike": "~~"}
_CODE_TAGS = frozenset(("code", "kbd", "samp", "tt"))
_MAX_DEPTH = 9  # of lists and quotations; markdown-it drops what lies deeper
_LIST_START = re.compile(r"(?:[-+]|\d+[.)]) ")
_CLOSING_HASHES = re.compile(r"(?<![^ ])#+$")


def markdown_of(element: Element) -> str:
    writer = _Writer(0, _Room())
    writer.add([element], Style())
    return "\n\n".join(writer.finished())


@dataclass
class _Room:
    cells: int = MAX_CELLS  # what is left for the document's further tables


class _Writer:
    """Collects the blocks of a page, a list item or a quotation. With no depth, it collects one line."""

    def __init__(self, depth: int | None, room: _Room) -> None:
        self.depth = depth
        self.room = room
        self.blocks: list[str] = []
        self.pieces: list[StyledText] = []

    def add(self, nodes: Element | list[Node], style: Style) -> None:
        for node in nodes:
            if isinstance(node, Text):
                if self.pieces or not node.data.isspace():
                    self.pieces.append(StyledText(node.data, style))
            elif not isinstance(node, Element):
                continue
            elif (tag := node.tag) in _BLOCK_TAGS:
                self._end_paragraph()
                if not self._add_block(node, tag, style):
                    self.add(node, style._replace(is_code=True) if tag == "pre" else style)
                self._end_paragraph()
            elif tag == "br":
                self._add_break(style)
            elif tag == "img":
                self.pieces.append(picture(node.attr("alt") or "", node.attr("src") or "", style))
            else:
                self.add(node, _styled(node, tag, style))

    def finished(self) -> list[str]:
        self._end_paragraph()
        return self.blocks

    def _end_paragraph(self) -> None:
        if self.pieces and self.depth is None:
            self.pieces.append(StyledText(" ", Style()))
        elif self.pieces:
            self._append(paragraph_of(self.pieces))
            self.pieces = []

    def _append(self, block: str) -> None:
        if block:
            self.blocks.append(block)

    def _add_break(self, style: Style) -> None:
        last = next((p for p in reversed(self.pieces) if p.kind == "markdown" or p.text.strip()), None)
        if self.depth is None or last is None or last.text == "\n":
            self._end_paragraph()
        else:
            self.pieces.append(line_break(style))

    def _add_block(self, element: Element, tag: str, style: Style) -> bool:
        """False if the element only parts its content from what is around it."""
        if self.depth is None:
            if tag == "li":
                self.pieces.append(StyledText("• ", Style()))
            return False
        if tag in _LEVELS and not element.select_one("pre, table, ul, ol"):
            text = _CLOSING_HASHES.sub(r"\\\g<0>", _line(element, style))
            self._append(text and f"{'#' * _LEVELS[tag]} {text}")
        elif tag == "pre":
            self._append(code_block(element))
        elif tag == "hr":
            self._append("***")
        elif tag == "table" and not is_layout(element):
            self.add(list(element.iter_elements("caption")), style)
            listings = _take_listings(element)
            self._append(_table(element, style, self.room))
            self.add(listings, style)
        elif tag == "blockquote" and self.depth < _MAX_DEPTH:
            quoted = "\n\n".join(self._inner(list(element), style))
            self._append(quoted and "\n".join(f"> {line}" if line else ">" for line in quoted.split("\n")))
        elif tag in ("ul", "ol") and self.depth < _MAX_DEPTH and element.select_one("li"):
            self._add_list(element, style)
        else:
            return False
        return True

    def _inner(self, nodes: list[Node], style: Style) -> list[str]:
        writer = _Writer((self.depth or 0) + 1, self.room)
        writer.add(nodes, style)
        return writer.finished()

    def _add_list(self, element: Element, style: Style) -> None:
        lead, *items = _items(element)
        self.add(lead, style)
        self._end_paragraph()
        start = (element.attr("start") or "").strip()
        first = int(start) if start.isdecimal() and len(start) < 9 else 1
        # With the same sign, it would continue the list before it.
        before = _LIST_START.match(self.blocks[-1]) if self.blocks else None
        usual, other = ".)" if element.tag == "ol" else "-+"
        sign = other if before and usual in before[0] else usual
        written = []
        for number, item in enumerate(items, first):
            marker = f"{number}{sign} " if element.tag == "ol" else f"{sign} "
            if blocks := self._inner(item, style):
                is_tight = (
                    len(blocks) == 2 and blocks[1].startswith(("- ", "1. ")) and blocks[0][0] not in "|>"
                )
                head, *rest = ("\n" if is_tight else "\n\n").join(blocks).split("\n")
                written.append(
                    "\n".join([marker + head, *(line and " " * len(marker) + line for line in rest)])
                )
        self._append("\n".join(written))


def _items(element: Element) -> list[list[Node]]:
    """What precedes the first item, and then each item with what strays after it."""
    items: list[list[Node]] = [[]]
    for child in element:
        if isinstance(child, Element) and (
            child.tag == "li" or (child.tag not in ("ul", "ol") and any(_is_item(node) for node in child))
        ):
            items += [[child]] if child.tag == "li" else [part for part in _items(child) if part]
        else:
            items[-1].append(child)
    return items


def _is_item(node: Node) -> bool:
    return isinstance(node, Element) and node.tag == "li"


def _styled(element: Element, tag: str, style: Style) -> Style:
    if tag in _MARKS:
        return Style(style.marks | {_MARKS[tag]}, style.link, style.is_code)
    if tag in _CODE_TAGS:
        return Style(style.marks, style.link, True)
    if tag == "a" and (url := element.attr("href")):
        return Style(style.marks, url.strip(), style.is_code)
    return style


def _line(element: Element, style: Style) -> str:
    writer = _Writer(None, _Room(0))
    writer.add(element, style)
    return one_line_of(writer.pieces)


def _take_listings(table: Element) -> list[Node]:
    """A cell is one line. Longer code leaves a number there, and follows the table under that number."""
    listings: list[Node] = []
    for pre in table.select("pre:not(pre *)"):
        code = code_of(pre)
        if "\n" in code:
            number = f"(code {len(listings) // 2 + 1})"
            listing = Element("pre", {"class": f"language-{language_of(pre)}"}, [Text(code)])
            listings += [Element("p", children=[Text(number)]), listing]
            pre.replace_with(Element("p", children=[Text(number)]))
    return listings


def _table(table: Element, style: Style, room: _Room) -> str:
    """A spanning cell stays in the first of its places, and empty cells take the others."""
    for image in table.select("img"):
        image.append(Text("picture"))  # never written; the grid would leave out a row without text
    for quotation in table.select("blockquote"):
        words = [node for node in quotation.descendants if isinstance(node, Text) and node.data.strip()]
        if words:
            words[0].data = f"“{words[0].data.lstrip()}"
            words[-1].data = f"{words[-1].data.rstrip()}”"
    seen: set[Element | None] = {None}
    rows = []
    for row in grid_of(table, room.cells):
        room.cells -= len(row)
        cells = []
        for _, cell in row:
            cells.append("" if cell is None or cell in seen else _line(cell, style).replace("|", "\\|"))
            seen.add(cell)
        rows.append(cells)
    if rows:
        rows.insert(1, ["---"] * len(rows[0]))
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
