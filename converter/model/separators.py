"""Which character separates the cells of a CSV file."""

import csv
from collections.abc import Iterable, Sequence
from itertools import dropwhile

from converter.model.documents import MAX_DOCUMENT_BYTES

SEPARATORS = ",;\t|"


def split_rows(lines: Iterable[str], separator: str) -> list[list[str]]:
    csv.field_size_limit(MAX_DOCUMENT_BYTES)
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return [cells for cells in rows if any(map(str.strip, cells))]


def likeliest_separators(lines: Sequence[str], possible: Iterable[str] = SEPARATORS) -> list[str]:
    """Those that split the rows best: several where the lines leave a doubt, none where none splits any."""
    readings = {separator: split_rows(lines, separator) for separator in possible}
    misfits = {
        separator: _misfit(rows) for separator, rows in readings.items() if any(cells[1:] for cells in rows)
    }
    return [separator for separator, misfit in misfits.items() if misfit == min(misfits.values())]


def _misfit(rows: list[list[str]]) -> tuple[int, int, int, bool]:
    """What speaks against a separator, the weightiest first."""
    is_whole = [len(cells) < 2 for cells in rows]
    whole_below_title = sum(dropwhile(bool, is_whole))
    leftover_quotes = sum(cell.count('"') for cells in rows for cell in cells)
    is_wide = any(sum(map(bool, cells)) > 2 for cells in rows)  # only a header allows that
    return sum(is_whole), whole_below_title, leftover_quotes, is_wide
