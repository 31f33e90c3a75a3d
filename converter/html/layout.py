"""Which elements are blocks, and which tables only lay a page out."""

from converter.html.tree import Element

HEADING_TAGS = ("h1", "h2", "h3", "h4", "h5", "h6")
HEADINGS = ", ".join(HEADING_TAGS)
BLOCK_ELEMENTS = (
    f"{HEADINGS}, address, article, aside, blockquote, caption, center, dd, details, div, dl, dt, fieldset, "
    "figcaption, figure, footer, form, header, hr, li, main, nav, noscript, ol, p, pre, section, summary, "
    "table, td, th, tr, ul"
)
_LONGEST_CELL = 1000


def is_layout(table: Element) -> bool:
    if table.select_one("table") or table.attr("role") == "presentation":
        return True
    rows, cells = table.select("tr"), table.select("td, th")
    has_header = len(rows) > 1 and table.select_one("th") is not None
    if table.select_one("pre, blockquote"):  # so have a forum's posts, and code beside its line numbers
        return not has_header or len(cells) <= len(rows) or _holds_a_text(table, cells, HEADINGS)
    if has_header:
        return False
    blocks = HEADINGS if len(rows) > 1 else f"{HEADINGS}, p, ul, ol, div, br"
    return len(cells) < 2 or _holds_a_text(table, cells, blocks)


def _holds_a_text(table: Element, cells: list[Element], blocks: str) -> bool:
    return table.select_one(blocks) is not None or any(
        len(" ".join(cell.stripped_strings)) > _LONGEST_CELL for cell in cells
    )
