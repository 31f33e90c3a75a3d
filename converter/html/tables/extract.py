"""The tables of a document, each as column names and rows of strings."""

from dataclasses import dataclass
from itertools import groupby, takewhile
from typing import NamedTuple

from converter.html.tables.cells import cell_text, tidy
from converter.html.tables.grid import MAX_CELLS, Cell, Row, grid_of, is_one_cell
from converter.html.tree import Element, parse
from converter.model.documents import Document
from converter.model.text import one_line


class Table(NamedTuple):
    number: int  # among all the tables of the document, from 1
    caption: str
    columns: list[str]
    rows: list[list[str]]
    cells: list[Row]  # the same rows, with their elements


@dataclass(frozen=True)
class TableChoice:
    selector: str | None = None  # matches a table, or an element around it
    caption: str | None = None  # a part of the caption, in any letter case
    header_rows: int | None = None  # None: as the markup tells


def tables_of(document: Document, choice: TableChoice | None = None) -> list[Table]:
    choice = choice or TableChoice()
    tree = parse(document)
    elements = tree.select("table")
    matches = tree.select(choice.selector) if choice.selector else elements
    chosen = {table for match in matches for table in _tables_at(match)}
    for element in elements:
        _detach(element)
    tables = []
    room = MAX_CELLS
    for number, element in enumerate(elements, 1):
        if element in chosen and (table := _read(element, number, choice.header_rows, room)):
            room -= len(table.columns) * (len(table.rows) + 1)
            if one_line(choice.caption or "").casefold() in table.caption.casefold():
                tables.append(table)
    return tables


def _tables_at(match: Element) -> list[Element]:
    return [match] if match.tag == "table" else match.select("table")


def _detach(table: Element) -> None:
    """A nested table is a table of its own, and no part of the text of the cell around it."""
    table.insert_before(Element("br"))
    table.extract()


def _read(element: Element, number: int, header_rows: int | None, room: int) -> Table | None:
    tidy(element)
    rows = grid_of(element, room)
    if not rows:
        return None
    # Rows across the whole table are its title, if a header follows them or they stand in its place.
    titles = next((count for count, row in enumerate(rows) if not _is_banner(row)), 0)
    header_rows = _count_header_rows(rows[titles:]) if header_rows is None else header_rows
    if not header_rows:
        titles = sum(1 for _ in takewhile(_is_in_thead, rows[:titles]))
    body = titles + header_rows
    captions = [*map(cell_text, element.iter_elements("caption")), *(row[0].text for row in rows[:titles])]
    columns = _column_names(rows[titles:body], len(rows[0]))
    texts = [[cell.text for cell in row] for row in rows[body:]]
    return Table(number, one_line(" ".join(captions)), columns, texts, rows[body:])


def _is_banner(row: Row) -> bool:
    return len(row) > 1 and is_one_cell(row)


def _count_header_rows(rows: list[Row]) -> int:
    if count := sum(1 for _ in takewhile(_is_stated_header, rows)):
        return count
    if _is_banner(rows[0]) or not all(_is_heading(cell) for cell in rows[0] if cell.text):
        return 0
    count = 1 + sum(1 for _ in takewhile(_continues_header, rows[1:]))
    return count if count < len(rows) else 1


def _is_stated_header(row: Row) -> bool:
    return not _is_banner(row) and _is_in_thead(row)


def _is_in_thead(row: Row) -> bool:
    return row[0].element is not None and row[0].element.matches("thead > tr > *")


def _is_heading(cell: Cell) -> bool:
    """Editors and forum software write a heading as bold text in an ordinary cell."""
    if cell.element is None or cell.element.tag == "th":
        return cell.element is not None and cell.element.attr("scope") != "row"
    bold = cell.element.select_one("b, strong")
    return bold is not None and cell_text(bold) == cell.text


def _continues_header(row: Row) -> bool:
    # Only the corner may be an empty <td>: a heading before empty cells is that row's own.
    cells = row if row[0].text else row[1:]
    return not _is_banner(row) and all(cell.element.tag == "th" for cell in cells if cell.element)


def _column_names(header: list[Row], width: int) -> list[str]:
    stacks = ([one_line(row[column].text) for row in header if row[column].text] for column in range(width))
    merged = [" ".join(text for text, _ in groupby(stack)) for stack in stacks]
    return distinct_names([name or f"column {number}" for number, name in enumerate(merged, 1)])


def distinct_names(wanted: list[str]) -> list[str]:
    """Distinct in any letter case, as a database or spreadsheet wants them."""
    taken = {name.casefold() for name in wanted}
    repeats: dict[str, int] = {}
    names = []
    for name in wanted:
        key = name.casefold()
        repeats[key] = repeats.get(key, 0) + 1
        if repeats[key] > 1:
            while f"{key} {repeats[key]}" in taken:
                repeats[key] += 1
            name = f"{name} {repeats[key]}"
        names.append(name)
    return names
