"""Where a translation and its original disagree in what no language changes. It needs no history."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from converter.requirements.item import Item
from converter.requirements.markdown import Block
from converter.requirements.translations.numbers import (
    Number,
    absent_from,
    are_grouped_otherwise,
    lacking_in,
    not_written_out,
    numbers_in,
)
from converter.requirements.translations.words import words_of

_LETTER = re.compile(r"[^\W\d_]")
_TICKS = str.maketrans(dict.fromkeys("✔✅☑√🗸", "✓") | dict.fromkeys("✘❌✕✖×", "✗"))
_MOST_NAMED = 5


class Value(NamedTuple):
    text: str
    line: int


class Mismatch(NamedTuple):
    subject: str  # such as "the number"
    own: Value
    original: Value
    original_path: str = ""


def mismatches(own: Item, original: Item, original_path: str) -> list[Mismatch]:
    cells = [*_row_cells(own, original), *_table_cells(own, original)]
    told = {cell.own.line for cell in cells} if not own.cells else set()
    numbers = [number for number in _numbers(own, original) if number.own.line not in told]
    found = [*numbers, *cells, *_list_lengths(own, original)]
    return [each._replace(original_path=original_path) for each in found]


def _numbers(own: Item, original: Item) -> Iterator[Mismatch]:
    """Only a replaced number counts. One that a single side has is mostly a word on the other."""
    ours = numbers_in(_with_worded_cells(own))
    if not ours:
        return
    theirs = numbers_in(_with_worded_cells(original))
    # A translator may well repeat a number more often, or less. Equal counts show that this one did not.
    unmatched = lacking_in if len(ours) == len(theirs) else absent_from
    added, dropped = unmatched(ours, theirs), unmatched(theirs, ours)
    if added and dropped:
        added, dropped = not_written_out(added, original.content), not_written_out(dropped, own.content)
    if added and dropped and not are_grouped_otherwise(added, dropped):
        yield Mismatch("the number", _listed(added), _listed(dropped))


def _with_worded_cells(item: Item) -> list[Block]:
    cells = [Block(item.line, text) for _, text in item.cells if _LETTER.search(text)]
    # A title from the front matter or from another column is in no block.
    is_apart = not any(block.text.split()[:1] == item.title.split()[:1] for block in item.blocks[:2])
    return [*[Block(item.line, item.title)] * is_apart, *item.blocks, *cells]


def _listed(numbers: list[Number]) -> Value:
    written = [number.written for number in numbers[:_MOST_NAMED]] + ["…"] * (len(numbers) > _MOST_NAMED)
    return Value(", ".join(written), numbers[0].line)


def _row_cells(own: Item, original: Item) -> Iterator[Mismatch]:
    """Of items that are rows. Tables of different widths have only the columns of one header in common."""
    if len(own.cells) == len(original.cells):
        pairs = [
            (header, ours, theirs)
            for (_, ours), (header, theirs) in zip(own.cells, original.cells, strict=True)
        ]
    else:
        by_header = dict(own.cells)
        pairs = [(header, by_header[header], text) for header, text in original.cells if header in by_header]
    for header, ours, theirs in pairs:
        if _cells_differ(ours, theirs):
            yield Mismatch(f"the cell {header}", Value(ours, own.line), Value(theirs, original.line))


def _table_cells(own: Item, original: Item) -> Iterator[Mismatch]:
    """Of the tables inside a text, where both have the same rows and columns."""
    own_rows, original_rows = ([block for block in item.blocks if block.cells] for item in (own, original))
    if [len(row.cells) for row in own_rows] != [len(row.cells) for row in original_rows]:
        return
    for own_row, original_row in zip(own_rows, original_rows, strict=True):
        for ours, theirs in zip(own_row.cells, original_row.cells, strict=True):
            if _cells_differ(ours, theirs):
                yield Mismatch("a cell", Value(ours, own_row.line), Value(theirs, original_row.line))


def _cells_differ(ours: str, theirs: str) -> bool:
    # An x may say yes or no, so it differs only from nothing.
    if {ours.lower(), theirs.lower()} == {"x", ""}:
        return True
    if ours == theirs or _LETTER.search(ours + theirs):
        return False
    own_numbers, original_numbers = numbers_in([Block(0, ours)]), numbers_in([Block(0, theirs)])
    if lacking_in(own_numbers, original_numbers) or lacking_in(original_numbers, own_numbers):
        return True
    return _signs(ours) != _signs(theirs)


def _signs(cell: str) -> set[str]:
    return {word for word in words_of(cell.translate(_TICKS)) if not word[-1].isdecimal()} - {"/"}


def _list_lengths(own: Item, original: Item) -> Iterator[Mismatch]:
    ours, theirs = _list_items(own), _list_items(original)
    # Where one language makes a bullet of the title, and the other a heading.
    if len(ours) != len(theirs) and len(_list_items(own, 1)) != len(_list_items(original, 1)):
        yield Mismatch(
            "the count of list items",
            Value(str(len(ours)), ours[0].line if ours else own.line),
            Value(str(len(theirs)), theirs[0].line if theirs else original.line),
        )


def _list_items(item: Item, skipped: int = 0) -> list[Block]:
    return [block for block in [each for each in item.blocks if each.text][skipped:] if block.opens_list_item]
