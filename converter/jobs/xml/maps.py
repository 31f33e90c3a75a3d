"""The old and new values of `xml migrate`, from a CSV file or a lookup table."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from converter.model.errors import InputError
from converter.model.text import NOT_IN_XML
from converter.sources.cells import plain
from converter.sources.dataset.map_headers import named_places, old_and_new
from converter.sources.dataset.maps import EMPTY_VALUE, MapRow, read_map

_EMPTY_IN_FILE = f"write {EMPTY_VALUE}, or {EMPTY_VALUE * 3} in a file that quotes every cell"


@dataclass(frozen=True)
class ValueMap:
    name: str
    new_values: dict[str, str]
    header: str | None = None  # the old column's heading in a file, should it turn out to be a value
    doubtful: tuple[MapRow, ...] = ()  # a header or title only if no document holds their cells

    def chain(self) -> tuple[str, str, str] | None:
        """A value that a second run would map on, as (old, new, newer)."""
        for old, new in self.new_values.items():
            if (newer := self.new_values.get(new, new)) != new:
                return old, new, newer
        return None


def map_from_file(path: Path) -> ValueMap:
    rows = read_map(path, with_empty_values=True)
    try:
        found = old_and_new(rows)
    except InputError as error:
        raise InputError(error.message, path=str(path), line=error.line) from None
    pairs = ((line, _in_file(old), _in_file(new)) for line, (old, new) in found.rows)
    values = checked_map(str(path), pairs)
    return replace(values, header=found.header.cells[0] if found.header else None, doubtful=found.doubtful)


def _in_file(cell: str) -> str | None:
    """A cell that nobody has filled in must not erase values."""
    return "" if cell == EMPTY_VALUE else cell or None


def _in_table(cell: object) -> str | None:
    return None if cell is None else plain(cell).strip()


def map_from_table(source: str, name: str) -> ValueMap:
    from converter.sources.database.connection import connect
    from converter.sources.database.tables import open_table

    with connect(source) as database:
        table = open_table(database, name)
        columns = table.columns
        places = named_places(columns) or _unnamed_places(columns, name)
        selected = ", ".join(table.select(columns[place]) for place in places)
        rows = database.execute(f"SELECT {selected} FROM {table.sql}")
    return checked_map(name, ((0, _in_table(old), _in_table(new)) for old, new in rows))


def _unnamed_places(columns: Sequence[str], table: str) -> tuple[int, int]:
    if len(columns) == 2:
        return 0, 1
    if len(columns) == 3 and re.fullmatch(r"(?i)(.*_)?id", columns[0]):
        return 1, 2
    raise InputError("a lookup table needs two columns, old then new, or two with those names", path=table)


def checked_map(name: str, rows: Iterable[tuple[int, str | None, str | None]]) -> ValueMap:
    """Takes each row's line, old value and new value; None for a value that is missing."""
    new_values: dict[str, str] = {}
    for line, old, new in rows:
        if not old and not new:
            continue
        if old is None or new is None:
            advice = _EMPTY_IN_FILE if line else "use '' in the place of NULL"
            fault = f"{old or new!r} has no {'new' if old else 'old'} value; for the empty string, {advice}"
        elif bad := _not_allowed(old, new):
            fault = f"the new value for {old!r} holds {bad!r}, which XML does not allow"
        elif new_values.setdefault(old, new) != new:
            fault = f"{old!r} is mapped both to {new_values[old]!r} and to {new!r}"
        else:
            continue
        raise InputError(fault, path=name, line=line)
    if not new_values:
        raise InputError("the map has no rows", path=name)
    return ValueMap(name, new_values)


def _not_allowed(old: str, new: str) -> str | None:
    """An old value with a control character is found only in XML 1.1, which allows them in the new one."""
    is_version_1_1 = NOT_IN_XML.search(old)
    return next((bad for bad in NOT_IN_XML.findall(new) if not (is_version_1_1 and "\0" < bad < " ")), None)
