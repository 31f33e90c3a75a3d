"""The places of a file, beside the column that a run takes, which hold some text."""

import shlex
from collections import Counter
from collections.abc import Callable, Iterator

from converter.sources.cells import plain
from converter.sources.records.base import RecordFile
from converter.sources.records.json_file import JsonFile, object_positions, records_and_column
from converter.sources.records.json_values import dotted_values
from converter.sources.records.xml_file import XmlFile
from converter.sources.records.xml_texts import OWN_TEXT, find_texts
from converter.sources.records.xml_values import WHOLE_RECORD

IsWanted = Callable[[str], bool]


def other_places(file: RecordFile, column: str, is_wanted: IsWanted) -> Counter[str]:
    """The number of wanted values, also outside the records, by the options that make them documents."""
    if isinstance(file, XmlFile):
        return _in_xml(file, column, is_wanted)
    if isinstance(file, JsonFile):
        return Counter(_in_json(file, column, is_wanted))
    cells = (cell for record in file.records() for cell in dotted_values(record.fields or {}))
    return Counter(_options(name) for name, value in cells if name != column and is_wanted(plain(value)))


def _options(column: str, records: str | None = None) -> str:
    return shlex.join([*(["--records", records] if records else []), "--column", column])


def _in_xml(file: XmlFile, column: str, is_wanted: IsWanted) -> Counter[str]:
    found, places = find_texts(file, is_wanted), Counter[str]()
    for (path, part), count in found.counts.items():
        inside = file.path_in_record(path)
        relative = f"{inside}/{part}".removeprefix("/")
        if inside is not None and (column == WHOLE_RECORD or f"{relative}/".startswith(f"{column}/")):
            continue
        if inside == "":
            options = _options(part)
        elif inside and "/" not in inside and part == OWN_TEXT and path not in found.repeated:
            options = _options(inside)
        else:
            options = _options(part, path)
        places[options] += count
    return places


def _in_json(file: JsonFile, column: str, is_wanted: IsWanted) -> Iterator[str]:
    for steps in file.steps_to_strings(is_wanted):
        arrays = object_positions(steps)
        own = next((n for n in arrays if file.has_records_at(steps[:n])), None)
        if own is not None and records_and_column(steps, own)[1] == column:
            continue
        if not arrays:
            yield f"{'.'.join(map(str, steps))}, which is in no record"
            continue
        records, name = records_and_column(steps, arrays[-1])
        yield _options(name, None if arrays[-1] == own else records or "$")
