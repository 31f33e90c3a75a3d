"""The text of a table's cells, as a reader sees it."""

import re

from converter.html.tree import Element, alternative_text, lines, mark_breaks

# MediaWiki hides the classes by a style sheet that a saved page lacks.
_HIDDEN_BY_NAME = "[hidden], .sortkey, .geo-nondefault, .geo-multi-punct"
_HIDDEN_BY_STYLE = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
# Hidden rows are data: pages fold them away, or show them a page at a time.
_ROW_TAGS = frozenset(("tr", "thead", "tbody", "tfoot"))
_FOOTNOTES = "sup.reference, [role=doc-noteref], .footnote-ref, .footnote-reference"
_FOOTNOTE_MARK = re.compile(r"(?:\[[^\]]{1,30}\][ ,]*)+|[*†‡§¶]+")
_ORDINAL = re.compile(r"st|nd|rd|th|e|er|re|ère|ème|o|a|TM|SM|[®™©°ºª]")


def tidy(table: Element) -> None:
    """Drops sort keys and footnote marks, and keeps apart what a reader sees apart."""
    for element in table.select(f"{_HIDDEN_BY_NAME}, [style*=none i], [style*=hidden i]"):
        hidden = _HIDDEN_BY_STYLE.search(element.attr("style") or "") or element.matches(_HIDDEN_BY_NAME)
        if hidden and element.tag not in _ROW_TAGS:
            _drop(element)
    for element in table.remove(_FOOTNOTES).select("sup, a[href^='#']"):
        text = element.text.strip()
        if _is_footnote(element, text):
            element.extract()
        elif element.tag == "sup" and text and _follows_text(element) and not _ORDINAL.fullmatch(text):
            element.text = f"^{text}"
    mark_breaks(table)


def cell_text(cell: Element) -> str:
    return lines(cell.text) or alternative_text(cell)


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
