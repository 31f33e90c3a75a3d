"""Users' lookup tables of two or three columns, as spreadsheets save them."""

import csv
import re
from collections.abc import Sequence
from io import StringIO
from pathlib import Path
from typing import NamedTuple

from converter.model.errors import InputError, UsageError
from converter.model.separators import likeliest_separators
from converter.model.text import decode

MAX_MAP_BYTES = 500_000_000
EMPTY_VALUE = '""'  # as typed into a text file or a spreadsheet's cell

_SAMPLE_CHARACTERS = 100_000
_SEPARATOR_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\r?\n', re.IGNORECASE)


class MapRow(NamedTuple):
    line: int
    cells: tuple[str, ...]


def read_map(path: Path, *, with_empty_values: bool = False) -> list[MapRow]:
    """The rows that hold anything, all equally wide, with trimmed cells and without empty columns.

    `with_empty_values` keeps a quoted empty cell apart from one that is left out, as EMPTY_VALUE.
    """
    if not path.exists() or path.is_dir():
        raise UsageError(f"there is no file at {path}")
    if path.stat().st_size > MAX_MAP_BYTES:
        raise InputError(f"the map is larger than {MAX_MAP_BYTES // 1_000_000} MB", path=str(path))
    data = path.read_bytes()
    if data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise InputError("this is a workbook; save it as CSV", path=str(path))
    text = decode(data, str(path)).text
    hint = _SEPARATOR_HINT.match(text)
    text = "\n" + text[hint.end() :] if hint else text
    rows, line = [], 1
    try:
        delimiter = hint[1] if hint else _delimiter(text, path)
        text = _spell_empty_values(text, delimiter) if with_empty_values else text
        reader = csv.reader(StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
        for cells in reader:
            if any(trimmed := tuple(map(str.strip, cells))):
                rows.append(MapRow(line, trimmed))
            line = reader.line_num + 1
        if rows and "\n" in rows[-1][1][-1] and text.count('"') % 2:
            raise csv.Error("the quote is never closed")
    except csv.Error as error:
        raise InputError(f"not valid CSV: {error}", path=str(path), line=rows[-1][0] if rows else 1) from None
    # Programs that quote all text also do so in empty rows and columns.
    blank = {"", EMPTY_VALUE}
    rows = [row for row in rows if not blank.issuperset(row.cells)]
    places = _places_with_more_than(blank, rows)
    return cut_columns(rows, places if len(places) > 1 else _places_with_more_than({""}, rows))


def _spell_empty_values(text: str, delimiter: str) -> str:
    quoted_cell = rf'(?<![^{re.escape(delimiter)}\r\n]) *+"(?:[^"]++|"")*+"'
    if not re.sub(quoted_cell, "", text).strip(f"{delimiter} \r\n"):
        return text  # its program quotes every cell, the blank ones too
    return re.sub(quoted_cell, lambda cell: '"' * 6 if cell[0].strip() == EMPTY_VALUE else cell[0], text)


def _places_with_more_than(blank: set[str], rows: Sequence[MapRow]) -> list[int]:
    width = max((len(cells) for _, cells in rows), default=0)
    return [n for n in range(width) if any(not blank.issuperset(cells[n : n + 1]) for _, cells in rows)]


def cut_columns(rows: Sequence[MapRow], places: Sequence[int]) -> list[MapRow]:
    """The rows cut to these places, less those that are then empty."""
    are_leading = list(places) == list(range(len(places)))
    cut = (
        row
        if are_leading and len(row.cells) == len(places)
        else MapRow(row.line, tuple(row.cells[n] if n < len(row.cells) else "" for n in places))
        for row in rows
    )
    return [row for row in cut if any(row.cells)]


def _delimiter(text: str, path: Path) -> str:
    """A wrong guess would change data, so a doubt is refused."""
    best, *rivals = likeliest_separators(StringIO(text[:_SAMPLE_CHARACTERS], newline="").readlines()) or [","]
    if rivals:
        message = f"both {best!r} and {rivals[0]!r} could be the separator; add a header row"
        raise InputError(message, path=str(path))
    return best
