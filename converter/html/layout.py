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
    """True also for a table of data whose cells hold what a Markdown table cannot."""
    if table.select_one("table, pre, blockquote") or table.attr("role") == "presentation":
        return True
    rows = table.select("tr")
    if len(rows) > 1 and table.select_one("th"):
        return False
    cells = table.select("td, th")
    return (
        len(cells) < 2
        or table.select_one(HEADINGS if len(rows) > 1 else f"{HEADINGS}, p, ul, ol, div, br") is not None
        or any(len(" ".join(cell.stripped_strings)) > _LONGEST_CELL for cell in cells)
    )
