"""Which row of a map is its header, and which columns hold the old and the new values."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from converter.model.errors import InputError
from converter.sources.dataset.maps import MapRow, cut_columns

_ROWS_TO_HEADER = 60
_OLD = {"old", "alt", "alte", "alter", "altes", "from", "von", "source", "origin"}
_OLD |= {"before", "vorher", "original", "find", "current", "previous"}
_NEW = {"new", "neu", "neue", "neuer", "neues", "to", "nach", "target", "destination"}
_NEW |= {"after", "nachher", "replacement", "replace"}
# By themselves, the other words above are as likely to be values.
_PAIRS = {("old", "new"), ("alt", "neu"), ("from", "to"), ("von", "nach"), ("source", "target")}
_PAIRS |= {("source", "destination"), ("origin", "target")}
_COLUMN_WORDS = {"value", "values", "wert", "name", "id", "key", "url", "urls", "uri", "link", "href", "path"}
_COLUMN_WORDS |= {"address", "adresse", "redirect"}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W_]")
_GLUED = re.compile(r"(?i)^(old|new|source|target)(?=value|name|url)")

is_address = re.compile(r"/|\w+://").match


@dataclass(frozen=True)
class OldAndNew:
    rows: list[MapRow]  # each the old value and the new one
    header: MapRow | None = None  # the same two columns
    # Rows that were left out as header or title, but would do as values. Each has only the cells in doubt.
    doubtful: tuple[MapRow, ...] = ()


def old_and_new(rows: Sequence[MapRow], preferred: Sequence[str] = ()) -> OldAndNew:
    """A header is optional. Refuses a row that may be values and, as a header, would turn the map round.

    Columns with the two `preferred` names win over others that say old and new.
    """
    first = next((n for n, row in enumerate(rows) if _filled(row) > 1), None)
    if first is None:
        raise InputError("the map needs two columns: the old value, then the new one")
    for number, row in enumerate(rows[first : first + _ROWS_TO_HEADER], first):
        places = _exact_places(row, preferred) or named_places(row.cells)
        if places and (number == first or _is_plain(row, places)):
            return _below_header(rows[first:number], row, rows[number + 1 :], places)
    if wide := next((row for row in rows if _filled(row) > 2), None):
        message = (
            "this row has more than two cells: quote values with commas, or head two columns old and new"
        )
        raise InputError(message, line=wide.line)
    return OldAndNew(
        cut_columns(rows[first:], [place for place, cell in enumerate(rows[first].cells) if cell])
    )


def named_columns(rows: Sequence[MapRow], names: Sequence[str]) -> list[MapRow] | None:
    """The rows below a header with just these names, cut to those columns; None without such a header."""
    for number, header in enumerate(rows[:_ROWS_TO_HEADER]):
        if places := _exact_places(header, names):
            if doubtful := _like_rows(rows[:number], header):
                message = "this row could be values or a title: move it below the header, or delete it"
                raise InputError(message, line=doubtful[0].line)
            _check_width(header, rows[number + 1 :])
            return cut_columns(rows[number + 1 :], places)
    return None


def named_places(names: Sequence[str]) -> tuple[int, int] | None:
    words = [set() if is_address(name) else _words(name) for name in names]
    old = [place for place, found in enumerate(words) if found & _OLD and not found & _NEW]
    new = [place for place, found in enumerate(words) if found & _NEW and not found & _OLD]
    return (old[0], new[0]) if len(old) == len(new) == 1 else None


def header_or_values(row: MapRow, path: str | None = None) -> InputError:
    message = (
        f"the row with {row.cells[0]!r} could be values, or a header or title. If it is values, put the row "
        "old,new above it. If not, begin the map with a header that calls its two columns old and new"
    )
    return InputError(message, path=path, line=row.line)


def _below_header(
    above: Sequence[MapRow], header: MapRow, below: Sequence[MapRow], places: Sequence[int]
) -> OldAndNew:
    _check_width(header, below)
    [names], rows = cut_columns([header], places), cut_columns(below, places)
    doubtful = _like_rows(above, header)
    if 2 * sum(bool(is_address(row.cells[0])) for row in rows) > len(rows):
        # Among addresses, what is no address is no value.
        doubtful = [row for row in doubtful if is_address(row.cells[places[0]])]
    elif not _is_plain(header, places):
        doubtful = [header]
    is_reversed = places[0] > places[1]
    if doubtful and (not rows or (is_reversed and _filled(header) == 2)):
        raise header_or_values(cut_columns(doubtful, sorted(places))[0])
    return OldAndNew(rows, names, tuple(cut_columns(doubtful, sorted(places)[: 1 + is_reversed])))


def _check_width(header: MapRow, rows: Sequence[MapRow]) -> None:
    """A cell beyond the header is the rest of a value that an unquoted separator has cut short."""
    width = max(place for place, cell in enumerate(header.cells, 1) if cell)
    for row in rows:
        if any(row.cells[width:]):
            message = "this row has more cells than the header; quote values that hold the separator"
            raise InputError(message, line=row.line)


def _like_rows(above: Sequence[MapRow], header: MapRow) -> list[MapRow]:
    """Rows above the header are a title, but these fill the same columns as values would."""
    return [row for row in above if list(map(bool, row.cells)) == list(map(bool, header.cells))]


def _exact_places(row: MapRow, names: Sequence[str]) -> list[int]:
    """Case, spaces, hyphens and underscores do not count. Empty unless the row has all the names."""
    cells, wanted = ([re.sub(r"[\s_-]", "", n).casefold() for n in texts] for texts in (row.cells, names))
    return [cells.index(name) for name in wanted] if set(wanted) <= set(cells) else []


def _is_plain(row: MapRow, places: Sequence[int]) -> bool:
    """Whether the two cells say only what a column is, like `old`, `Source URL` or `new_value`."""
    old, new = (_words(row.cells[place]) for place in places)
    if old & _COLUMN_WORDS and new & _COLUMN_WORDS:
        return old | new <= _OLD | _NEW | _COLUMN_WORDS
    return (*(old - _COLUMN_WORDS), *(new - _COLUMN_WORDS)) in _PAIRS


def _words(name: str) -> set[str]:
    return {word.lower() for word in _WORD.findall(_GLUED.sub(r"\1 ", name))}


def _filled(row: MapRow) -> int:
    return sum(map(bool, row.cells))
