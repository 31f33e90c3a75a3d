"""A table as triples."""

from collections.abc import Callable
from functools import cache

from pyoxigraph import NamedNode

from converter.html.statements import Facts, about
from converter.html.tables.extract import Table
from converter.html.tables.numbers import numbers_in
from converter.html.tree import Element
from converter.model.iris import with_fragment
from converter.model.units import Statement
from converter.model.vocabulary import RDF, RQ


def describe_table(
    page: NamedNode, table: Table, target_of: Callable[[str], NamedNode | None]
) -> list[Statement]:
    @cache  # a spanning cell stands in many places
    def links_in(cell: Element) -> Facts:
        return [(RQ.cellLinksTo, target_of(anchor.attr("href") or "")) for anchor in cell.select("a[href]")]

    name = f"table-{table.number}"
    numbers = [numbers_in(column) for column in zip(*table.rows, strict=True)]
    cells = [
        about(
            with_fragment(page.value, f"{name}-{row + 1}-{column + 1}"),
            [
                (RDF.type, RQ.Cell),
                (RQ.row, row + 1),
                (RQ.position, column + 1),
                (RQ.column, table.columns[column]),
                (RQ.value, cell.text),
                (RQ.number, numbers[column][row]),
                *links_in(cell.element),
            ],
        )
        for row, row_cells in enumerate(table.cells)
        for column, cell in enumerate(row_cells)
        if cell.text and cell.element is not None
    ]
    filled = {column for row in table.cells for column, cell in enumerate(row) if cell.text}
    empty_columns = [
        about(
            with_fragment(page.value, f"{name}-column-{place + 1}"),
            [(RQ.position, place + 1), (RQ.label, label)],
        )
        for place, label in enumerate(table.columns)
        if place not in filled
    ]
    facts: Facts = [
        (RDF.type, RQ.Table),
        (RQ.position, table.number),
        (RQ.caption, table.caption),
        *((RQ.hasCell, cell[0][0]) for cell in cells),
        *((RQ.hasEmptyColumn, column[0][0]) for column in empty_columns),
    ]
    parts = (triple for part in (*cells, *empty_columns) for triple in part)
    return [*about(with_fragment(page.value, name), facts), *parts]
