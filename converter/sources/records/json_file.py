"""The objects of an array in a JSON file, as records."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from converter.model.errors import UsageError
from converter.sources.cells import find_column
from converter.sources.compression import open_text
from converter.sources.records.base import MAX_NESTING, RECORDS_FOR_COLUMNS, Record, Window
from converter.sources.records.json_values import (
    dotted_values,
    json_record,
    read_json,
    value_span,
    with_value,
)

_GAP = re.compile(r"[\s,\ufeff]*+")
# Each ends with something that shows it to be whole.
_TOKEN = re.compile(
    r'(?P<name>"(?:[^"\\]++|\\.)*+")\s*+:|"(?:[^"\\]++|\\.)*+"(?=\s*+[^\s:])|[\[\]{}]|[\w.+-]++(?=[\s,\]}])'
)
_INDEX = r"(?:\0#\d+)*"
_LONGEST_TOKEN = 12  # a fault this near the end of what is read may be no fault


@dataclass(frozen=True)
class JsonFile:
    path: Path
    encoding: str
    records_path: str  # names with dots between them; empty for the outermost array

    @cached_property
    def columns(self) -> Sequence[str]:
        return _names(islice(self.records(), RECORDS_FOR_COLUMNS))

    def all_columns(self) -> Sequence[str]:
        return _names(self.records())

    def column(self, name: str) -> str:
        return json_column(name, self.records(), self.path)

    def records(self) -> Iterator[Record]:
        with open_text(self.path, self.encoding) as file:
            yield from self._records(Window(file, self.path))

    @cached_property
    def _records_pattern(self) -> re.Pattern[str]:
        return _path_pattern(self.records_path)

    def has_records_at(self, steps: Iterable[str | int]) -> bool:
        """Whether the array that these members and positions lead to holds the records."""
        names = "".join(f"\0#{step}" if type(step) is int else f"\0{step}" for step in steps)
        return bool(self._records_pattern.fullmatch(names))

    def steps_to_strings(self, is_wanted: Callable[[str], bool]) -> Iterator[list[str | int]]:
        """The way to each wanted string of the whole file. It is judged with its escapes."""
        with open_text(self.path, self.encoding) as file:
            window, open_values = Window(file, self.path), list[str | int]()
            while True:
                if token := _TOKEN.match(window.text, _end_of(_GAP, window.text, window.position)):
                    if token[0].endswith('"') and is_wanted(token[0]):
                        yield open_values.copy()
                    window.position = token.end()
                    _follow(token, open_values, window)
                elif not window.move_on()[1]:
                    return

    def _records(self, window: Window) -> Iterator[Record]:
        # For each open object the member that is being read, and for each array the number of its values.
        open_values: list[str | int] = []
        other_arrays: dict[str, None] = {}
        depth, has_array, has_more = None, False, True  # the depth of the open array of records
        while True:
            text, start = window.text, _end_of(_GAP, window.text, window.position)
            if len(open_values) == depth and text[start : start + 1] not in ("]", ""):
                if record := _next_record(window, start, has_more):
                    yield record
                    continue
            elif token := _TOKEN.match(text, start):
                window.position = token.end()
                if token[0] == "[":
                    if self.has_records_at(open_values):
                        depth, has_array = len(open_values) + 1, True
                    elif len(other_arrays) < RECORDS_FOR_COLUMNS:
                        other_arrays[".".join(step for step in open_values if isinstance(step, str))] = None
                _follow(token, open_values, window)
                depth = depth if depth and len(open_values) >= depth else None
                if depth:  # so that a record's first brace is its own
                    yield Record(window.line_at(start), window.take(), None)
                continue
            if not has_more:
                break
            passed, has_more = window.move_on()
            yield passed
        if start < len(text) or open_values:
            raise window.error("this is not JSON" if start < len(text) else "the file is cut short", start)
        if not has_array:
            raise UsageError(self._lacks_array(other_arrays))
        window.position = start
        yield Record(window.line_at(start), window.take(), None)

    def _lacks_array(self, others: Iterable[str]) -> str:
        known = ", ".join(name or "$" for name in others)[:500]
        advice = f"Give --records one of these: {known}" if known else "For an object a line, name it .jsonl"
        return f"{self.path} has no array at {self.records_path or 'its top'}. {advice}"

    def changed(self, record: Record, column: str, content: object) -> str:
        return with_value(record.text, column, content)

    def widened(self, record: Record, columns: Sequence[str]) -> str:
        return record.text

    def escaped_span(self, record: Record, column: str) -> tuple[int, int] | None:
        return value_span(record.text, column)


def object_positions(steps: Sequence[str | int]) -> list[int]:
    """Which of the steps to a value choose an object from an array, and so could choose a record."""
    return [n for n, step in enumerate(steps[:-1]) if type(step) is int and type(steps[n + 1]) is str]


def records_and_column(steps: Sequence[str | int], position: int) -> tuple[str, str]:
    """The names for a value, if the step at this position chooses its record."""
    names = [step for step in steps[:position] if isinstance(step, str)]
    return ".".join(names), ".".join(map(str, steps[position + 1 :]))


def json_column(name: str, records: Iterator[Record], path: Path) -> str:
    """Any record may be the first to have it. Another letter case is looked for in the first ones."""
    known: dict[str, None] = {}
    for number, record in enumerate(records):
        if record.fields is not None:
            if record.fields.get(name, known) is not known:
                return name
            if number < RECORDS_FOR_COLUMNS:
                known |= dict.fromkeys(_names([record]))
            elif name.casefold() in map(str.casefold, known):
                break
    return find_column(name, known, str(path)) if known else name


def _names(records: Iterable[Record]) -> list[str]:
    return list(dict.fromkeys(name for record in records for name, _ in dotted_values(record.fields or {})))


def _path_pattern(path: str) -> re.Pattern[str]:
    """Takes `data.posts`, `$.data.posts[*]` and `/data/posts`. An array on the way needs no position."""
    steps = [step for step in re.split(r"[./\[\]]", path.removeprefix("$")) if step not in ("", "*")]
    return re.compile("".join(rf"{_INDEX}\0(?:#)?{re.escape(step)}" for step in steps))


def _end_of(pattern: re.Pattern[str], text: str, position: int) -> int:
    return found.end() if (found := pattern.match(text, position)) else position


def _next_record(window: Window, start: int, has_more: bool) -> Record | None:
    """None if it may go on in the part of the file that is not yet read."""
    try:
        value, end = read_json(window.text, start)
    except json.JSONDecodeError as error:
        if has_more and ("Unterminated" in error.msg or error.pos > len(window.text) - _LONGEST_TOKEN):
            return None
        raise window.error(f"this is not JSON: {error.msg}", error.pos) from None
    except (RecursionError, ValueError):
        raise window.error("this record is nested too deeply, or has too long a number", start) from None
    if has_more and end > len(window.text) - _LONGEST_TOKEN:
        return None
    line, window.position = window.line_at(start), end
    return json_record(line, window.take(), value, "record")


def _follow(token: re.Match[str], open_values: list[str | int], window: Window) -> None:
    """Keeps track of where in the file a token leads."""
    text = token[0]
    if text in ("[", "{"):
        open_values.append(0 if text == "[" else "")
        if len(open_values) > MAX_NESTING:
            raise window.error(f"the file is nested more than {MAX_NESTING} levels deep")
        return
    innermost = type(open_values[-1]) if open_values else None
    if innermost is None or innermost is (
        int if token["name"] or text == "}" else str if text == "]" else None
    ):
        raise window.error("this is not JSON", token.start())
    if token["name"]:
        with suppress(ValueError):
            open_values[-1] = json.loads(token["name"])
        return
    if text in ("]", "}"):
        open_values.pop()
    if open_values and isinstance(open_values[-1], int):
        open_values[-1] += 1
