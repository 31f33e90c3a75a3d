"""The values of a JSON record, by names with dots such as content.rendered."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from converter.model.escapes import respelled_json
from converter.sources.cells import plain
from converter.sources.records.base import Record

read_json = json.JSONDecoder().raw_decode

_DEEPEST_NAME = 20
_GAP = re.compile(r"[\s,:]*")
_HALF_A_PAIR = re.compile(r"\\u[dD][89a-fA-F]")


class JsonFields(dict[str, Any]):
    """An object's members. `get` also follows dots into them."""

    def get(self, name: str, default: Any = None) -> Any:
        if name in self:
            return self[name]
        value: Any = self
        for step in _steps(self, name) or ():
            value = value[step]
        return default if value is self else value

    def __or__(self, values: Any) -> "JsonFields":  # type: ignore[override]
        """A copy with these values, each in the place that its dots name."""
        joined = JsonFields(self)
        for name, value in values.items():
            *outer, last = _steps(self, name) or [name]
            holder: Any = joined
            for step in outer:
                holder[step] = holder[step].copy()
                holder = holder[step]
            holder[last] = value
        return joined


def json_record(line: int, text: str, value: object, what: str) -> Record:
    if not isinstance(value, dict):
        return Record(line, text, None, f"the {what} is not a JSON object")
    try:
        if _HALF_A_PAIR.search(text):
            json.dumps(value, ensure_ascii=False).encode()
    except ValueError as error:
        return Record(line, text, None, f"the {what} is not JSON: {error}")
    return Record(line, text, JsonFields(value))


def _steps(value: Any, name: str) -> list[Any] | None:
    """The members and list positions that lead to a value. A member may have a dot in its own name."""
    for end in [len(name), *(dot.start() for dot in re.finditer(r"\.", name))]:
        step: Any = name[:end]
        if isinstance(value, list) and step.isdecimal() and int(step) < len(value):
            step = int(step)
        elif not (isinstance(value, dict) and step in value):
            continue
        if (rest := _steps(value[step], name[end + 1 :]) if end < len(name) else []) is not None:
            return [step, *rest]
    return None


def dotted_values(fields: Mapping[str, Any], above: str = "") -> Iterator[tuple[str, Any]]:
    """The values that are not objects themselves, with their names."""
    for name, value in fields.items():
        if isinstance(value, dict) and value and above.count(".") < _DEEPEST_NAME:
            yield from dotted_values(value, f"{above}{name}.")
        else:
            yield above + name, value


def value_span(text: str, column: str) -> tuple[int, int] | None:
    """Where a value stands in the text of an object."""
    start, span = text.index("{"), None
    for step in _steps(read_json(text, start)[0], column) or ():
        span = dict(_members(text, start))[step]
        start = span[0]
    return span


def _members(text: str, start: int) -> Iterator[tuple[str | int, tuple[int, int]]]:
    position, number = start + 1, 0
    while text[position := _after_gap(text, position)] not in "]}":
        name, position = read_json(text, position) if text[start] == "{" else (number, position)
        first = _after_gap(text, position)
        position, number = read_json(text, first)[1], number + 1
        yield name, (first, position)


def _after_gap(text: str, position: int) -> int:
    return found.end() if (found := _GAP.match(text, position)) else position


def with_value(text: str, column: str, content: object) -> str:
    """An object's text with another value. A member that it lacks becomes its last."""
    if (span := value_span(text, column)) is None:
        members, _, rest = text.rpartition("}")
        kept = members.rstrip()
        added = json.dumps({column: content}, ensure_ascii=False, default=plain)[1:-1]
        return f"{kept}{'' if kept.endswith('{') else ', '}{added}{members[len(kept) :]}}}{rest}"
    start, end = span
    if isinstance(content, str) and text[start] == '"' and end - start > 2:
        raw = respelled_json(text[start:end], content, text)
    else:
        raw = json.dumps(content, ensure_ascii=text.isascii(), default=plain)
    return text[:start] + raw + text[end:]
