"""A tree as Markdown, with nothing left out."""

from converter.html.grid import MAX_CELLS, grid_of
from converter.html.tree import Element, Markdown, Tree

_STYLE = Markdown(
    tables=Markdown.Tables(cell_blocks="text"),
    # Without the tag, 10<sup>9</sup> would read 109.
    converters={"sup": lambda _, text: f"<sup>{text}</sup>" if text.strip() else text},
)
_TABLE_PARTS = "caption, thead, tbody, tfoot, tr, td, th"


def to_markdown(tree: Tree, url: str | None, part: Element | None = None) -> str:
    """Links are made absolute where the address is known. The tree is changed."""
    tree.remove("script").strip_tags("a[href^='javascript:' i]")
    if base := tree.base_url(url or ""):
        tree.resolve_links(base)
    # What a pipe table cannot hold would come out as raw HTML.
    for table in tree.select("table"):
        if table.select_one("table, pre, blockquote"):
            _make_blocks(table)
        elif table.select_one("[rowspan], [colspan]"):
            _fill_spans(table)
    return (part or tree).to_markdown(_STYLE)


def _make_blocks(layout: Element) -> None:
    parts = [part for part in layout.select(_TABLE_PARTS) if part.closest("table") == layout]
    for element in [layout, *parts]:
        element.tag = "div"


def _fill_spans(table: Element) -> None:
    """A cell stays in the first of its places, and empty cells take the others."""
    seen: set[Element | None] = {None}
    rows = []
    for row in grid_of(table, MAX_CELLS):
        rows.append(Element("tr"))
        for _, cell in row:
            rows[-1].append(Element("td", children=[] if cell is None or cell in seen else list(cell)))
            seen.add(cell)
    table.remove("thead, tbody, tfoot")
    table.append(Element("tbody", children=rows))
