"""The old and new values of `xml migrate`, from a CSV file or a lookup table."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from converter.model.errors import InputError
from converter.sources.datasets import plain
from converter.sources.maps import MapRow, check_width, read_map

_OLD = {"old", "alt", "alter", "altes", "from", "von", "before", "vorher", "source", "original", "find"}
_NEW = {"new", "neu", "neuer", "neues", "to", "nach", "after", "nachher", "target", "replacement", "replace"}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_GLUED = re.compile(r"(?i)^(old|new)(?=value|name)")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class ValueMap:
    name: str
    new_values: dict[str, str]
    header: str | None = None  # the old column's heading in a file, should it turn out to be a value

    def chain(self) -> tuple[str, str, str] | None:
        """A value that a second run would map on, as (old, new, newer)."""
        for old, new in self.new_values.items():
            if (newer := self.new_values.get(new, new)) != new:
                return old, new, newer
        return None


def map_from_file(path: Path) -> ValueMap:
    """A header is optional: the first full row is one if its names say old and new."""
    rows = read_map(path)
    first = next((n for n, row in enumerate(rows) if sum(map(bool, row.cells)) > 1), None)
    if first is None:
        raise InputError("the map needs two columns: the old value, then the new one", path=str(path))
    for number, row in enumerate(rows[first : first + 10], first):
        # Further down, only the bare words count: above them is a title, not data.
        is_candidate = number == first or {cell.lower() for cell in row.cells} >= {"old", "new"}
        if is_candidate and (places := _named_places(row.cells)):
            check_width(row, rows[number + 1 :], str(path))
            return checked_map(str(path), _cut(rows[number + 1 :], places), row.cells[places[0]])
    if wide := next((row for row in rows if sum(map(bool, row.cells)) > 2), None):
        message = (
            "this row has more than two cells: quote values with commas, or head two columns old and new"
        )
        raise InputError(message, path=str(path), line=wide.line)
    left, right = (place for place, cell in enumerate(rows[first].cells) if cell)
    return checked_map(str(path), _cut(rows[first:], (left, right)))


def map_from_table(source: str, name: str) -> ValueMap:
    from converter.sources.database import connect
    from converter.sources.tables import open_table

    with connect(source) as database:
        table = open_table(database, name)
        columns = table.columns
        places = _named_places(columns) or _unnamed_places(columns, name)
        selected = ", ".join(table.select(columns[place]) for place in places)
        rows = database.execute(f"SELECT {selected} FROM {table.sql}")
    return checked_map(name, (MapRow(0, (plain(old).strip(), plain(new).strip())) for old, new in rows))


def _named_places(names: Sequence[str]) -> tuple[int, int] | None:
    words = [{word.lower() for word in _WORD.findall(_GLUED.sub(r"\1 ", name))} for name in names]
    old = [place for place, found in enumerate(words) if found & _OLD and not found & _NEW]
    new = [place for place, found in enumerate(words) if found & _NEW and not found & _OLD]
    return (old[0], new[0]) if len(old) == len(new) == 1 else None


def _unnamed_places(columns: Sequence[str], table: str) -> tuple[int, int]:
    if len(columns) == 2:
        return 0, 1
    if len(columns) == 3 and re.fullmatch(r"(?i)(.*_)?id", columns[0]):
        return 1, 2
    raise InputError("a lookup table needs two columns, old then new, or two with those names", path=table)


def _cut(rows: Iterable[MapRow], places: tuple[int, int]) -> Iterable[MapRow]:
    return (MapRow(line, (cells[places[0]], cells[places[1]])) for line, cells in rows)


def checked_map(name: str, rows: Iterable[MapRow], header: str | None = None) -> ValueMap:
    new_values: dict[str, str] = {}
    for line, (old, new) in rows:
        if not old and not new:
            continue
        if not old or not new:
            fault = f"{old or new!r} has no {'new' if old else 'old'} value"
        elif bad := _NOT_IN_XML.search(new):
            fault = f"the new value for {old!r} holds {bad[0]!r}, which XML does not allow"
        elif new_values.setdefault(old, new) != new:
            fault = f"{old!r} is mapped both to {new_values[old]!r} and to {new!r}"
        else:
            continue
        raise InputError(fault, path=name, line=line)
    if not new_values:
        raise InputError("the map has no rows", path=name)
    return ValueMap(name, new_values, header)
