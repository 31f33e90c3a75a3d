"""The text of a table's cells, as a reader sees it."""

import re

from converter.html.tables.form_controls import CONTROLS, shown_by
from converter.html.tree import Element, Text, alternative_text, lines, mark_breaks

# MediaWiki hides the classes by a style sheet that a saved page lacks.
_HIDDEN_BY_NAME = "[hidden], .sortkey, .geo-nondefault, .geo-multi-punct"
_HIDDEN_BY_STYLE = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
# Hidden rows are data: pages fold them away, or show them a page at a time.
_ROW_TAGS = frozenset(("tr", "thead", "tbody", "tfoot"))
# Deleted text, and what browsers show only as a tool tip, a suggestion or a stand-in.
_NOT_SHOWN = (
    "del, datalist, dialog:not([open]), title, desc, annotation, annotation-xml, rp, rt, "
    "iframe, noembed, noframes, video, audio, canvas"
)
# What counts only in a cell that shows nothing else: a price that is struck out, the name of an icon.
_SECONDARY = (
    "s, strike, [style*=line-through i], .sr-only, .visually-hidden, .visuallyhidden, .screen-reader-text"
)
_WORD = re.compile(r"\w")
_FOOTNOTES = "sup.reference, [role=doc-noteref], .footnote-ref, .footnote-reference"
_FOOTNOTE_MARK = re.compile(r"(?:\[[^\]]{1,30}\][ ,]*)+|[*†‡§¶]+")
_ORDINAL = re.compile(r"st|nd|rd|th|e|er|re|ère|ème|o|a|TM|SM|[®™©°ºª]")


def tidy(table: Element) -> None:
    """Drops sort keys, deleted text and footnote marks, and keeps apart what a reader sees apart."""
    for element in table.select(f"{_HIDDEN_BY_NAME}, [style*=none i], [style*=hidden i]"):
        hidden = _HIDDEN_BY_STYLE.search(element.attr("style") or "") or element.matches(_HIDDEN_BY_NAME)
        if hidden and element.tag not in _ROW_TAGS:
            _drop(element)
    for element in table.remove(f"{_FOOTNOTES}, {_NOT_SHOWN}").select("sup, a[href^='#']"):
        text = element.text.strip()
        if _is_footnote(element, text):
            element.extract()
        elif element.tag == "sup" and text and _follows_text(element) and not _ORDINAL.fullmatch(text):
            element.text = f"^{text}"
    for element in table.select(f"{CONTROLS}, summary, legend"):
        _spell_out(element)
    mark_breaks(table)
    for cell in dict.fromkeys(element.closest("td, th, caption") for element in table.select(_SECONDARY)):
        if cell is not None:
            _drop_secondary(cell)


def cell_text(cell: Element) -> str:
    return lines(cell.text) or alternative_text(cell)


def _spell_out(element: Element) -> None:
    """A control stands apart from the text around it."""
    if element.attr("type") != "hidden":
        element.insert_before(Text(" "))
        element.insert_after(Text(" "))
    if element.tag in ("select", "input"):
        element.replace_with(Text(shown_by(element)))


def _drop_secondary(cell: Element) -> None:
    outermost: list[Element] = []
    for part in cell.select(_SECONDARY):
        if not outermost or outermost[-1] not in part.ancestors:
            outermost.append(part)
    if _letters(cell) > sum(map(_letters, outermost)):
        for part in outermost:
            part.replace_with(Text(" "))


def _letters(element: Element) -> int:
    return len(_WORD.findall(element.text))


def _drop(element: Element) -> None:
    # An invisible cell still takes up its place in the row; one that is not displayed does not.
    if "visibility" in (element.attr("style") or "").lower():
        element.clear()
    else:
        element.extract()


def _is_footnote(element: Element, text: str) -> bool:
    if _FOOTNOTE_MARK.fullmatch(text):
        return True
    other_half = element.select_one("a[href^='#']" if element.tag == "sup" else "sup")
    return other_half is not None and other_half.text.strip() == text.strip("() ")


def _follows_text(element: Element) -> bool:
    before = element.previous_sibling
    return before is not None and bool(before.text[-1:].strip())
