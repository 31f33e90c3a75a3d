"""A table's cells on a grid, with row and column spans expanded as a browser does."""

import re
from typing import NamedTuple

from converter.html.tables.cells import cell_text
from converter.html.tree import Element
from converter.model.errors import InputError

MAX_CELLS = 5_000_000
_MAX_COLSPAN = 1000  # as in browsers
_NUMBER = re.compile(r"\s*\+?0*([0-9]{1,9})")


class Cell(NamedTuple):
    text: str
    element: Element | None


Row = list[Cell]
GAP = Cell("", None)


def grid_of(table: Element, room: int) -> list[Row]:
    """The rows that hold anything, equally wide. A spanning cell stands in each of its places."""
    groups = [group for tag in ("thead", "tbody", "tfoot") for group in table.iter_elements(tag)]
    rows: list[Row] = []
    left = room
    for group in groups:
        below: dict[int, tuple[Cell, int]] = {}  # column → a cell from above, and the last row that it fills
        for element in group.iter_elements("tr"):
            rows.append(_row(element, len(rows), below, left))
            left -= len(rows[-1])
    # A title or note often spans more columns than there are.
    widths = [len(row) for row in rows if not is_one_cell(row)]
    width = max(widths or map(len, rows), default=0)
    _check_size(width * len(rows), room, table)
    rows = [row if len(row) == width else (row + [GAP] * width)[:width] for row in rows]
    return [row for row in rows if any(cell.text for cell in row)]


def is_one_cell(row: Row) -> bool:
    return len(row) < 2 or (row[1] is row[0] and all(cell is row[0] or cell is GAP for cell in row))


def _row(element: Element, number: int, below: dict[int, tuple[Cell, int]], room: int) -> Row:
    row: Row = []
    for child in element.iter_elements(("td", "th")):
        while len(row) in below:
            row.append(_from_above(below, len(row), number))
        cell = Cell(cell_text(child), child)
        across, down = child.attr("colspan"), child.attr("rowspan")
        if across is None and down is None:
            row.append(cell)
            continue
        last = number + (_span(down) or MAX_CELLS) - 1  # 0 means to the end of the group
        for _ in range(min(_span(across) or 1, _MAX_COLSPAN)):
            if len(row) in below:
                _from_above(below, len(row), number)
            if last > number:
                below[len(row)] = cell, last
            row.append(cell)
        _check_size(len(row), room, element)
    for column in range(len(row), max(below, default=-1) + 1):
        row.append(_from_above(below, column, number) if column in below else GAP)
    _check_size(len(row), room, element)
    return row


def _from_above(below: dict[int, tuple[Cell, int]], column: int, number: int) -> Cell:
    cell, last = below[column]
    if last <= number:
        del below[column]
    return cell


def _span(value: str | None) -> int:
    number = _NUMBER.match(value or "")
    return int(number[1]) if number else 1


def _check_size(cells: int, room: int, element: Element) -> None:
    if cells > room:
        message = f"the tables have more than {MAX_CELLS:,} cells once their spans are expanded"
        raise InputError(message, line=element.source_line)
