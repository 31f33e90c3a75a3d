"""Which options fit an export, judged by its start."""

import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from lxml import etree

from converter.model.errors import InputError
from converter.sources.cells import plain
from converter.sources.compression import open_unpacked
from converter.sources.records.json_file import JsonFile, object_positions, records_and_column
from converter.sources.records.xml_values import parts_of, spelling

_SAMPLE_BYTES = 1 << 20
_SAMPLE_VALUES = 200
_HTML_TAG = re.compile(r"(?:<|\\u003[cC])(?:\\?/[a-zA-Z]\w*(?:>|\\u003[eE])|(?:img|br)\b)")
_KEY_NAME = re.compile(r"(?:^|[@:_-])(?i:id|key|nid)(?:\.0\.value)?$|[a-z]I[dD]$")
_ADDRESS_NAME = re.compile(r"(?i)(?:^|[@:_-])(?:(?:perma)?link|(?<!author_)(?<!user_)ur[il])\b")
_ATOM_ADDRESS = 'link[not(@rel) or @rel="alternate"]/@href'
_XHTML = "{http://www.w3.org/1999/xhtml}"


def suggested_options(path: Path) -> str:
    records = _elements_by_name(path)
    html: Counter[tuple[str, str]] = Counter()
    for name, rows in records.items():
        for row in rows:
            html.update({(name, column): 1 for column, value in row.items() if _HTML_TAG.search(value)})
    if html:
        (name, column), _ = html.most_common(1)[0]
    elif records:
        name, column = max(records, key=lambda name: sum(map(len, records[name]))), None
    else:
        return "Name its records with --records, and the column that holds the documents with --column."
    return _advice(f"//{name}", column, records[name])


def suggested_json_options(file: JsonFile) -> str:
    """Empty if the file has no HTML in an array of objects, or is no JSON."""
    # Of the arrays on the way to some HTML, the records are the one where most objects have it.
    holders: defaultdict[tuple[str, str], set[str | int]] = defaultdict(set)
    with suppress(InputError):
        for steps in islice(file.steps_to_strings(lambda text: bool(_HTML_TAG.search(text))), _SAMPLE_VALUES):
            for position in object_positions(steps):
                holders[records_and_column(steps, position)].add(steps[position])
        if holders:
            name, column = max(holders, key=lambda place: len(holders[place]))
            rows = (record.fields for record in replace(file, records_path=name).records() if record.fields)
            return _advice(name, column, [_json_row(row) for row in islice(rows, _SAMPLE_VALUES)])
    return ""


def _json_row(fields: Mapping[str, Any]) -> dict[str, str]:
    """Drupal has its key at nid.0.value."""
    names = (f"{name}.0.value" if isinstance(value, list) else name for name, value in fields.items())
    return {name: plain(fields.get(name)) for name in names}


def _advice(records: str, column: str | None, rows: list[dict[str, str]]) -> str:
    unique = _unique_columns(rows)
    key = next(filter(_KEY_NAME.search, unique), None)
    addresses = (name for name, value in unique.items() if re.fullmatch(r"https?://\S+", value.strip()))
    address = next(filter(_ADDRESS_NAME.search, addresses), None)
    if any(_ATOM_ADDRESS in row for row in rows):  # not in all, since Blogger's settings are entries too
        address = _ATOM_ADDRESS
    options = {"--records": records, "--key": key, "--column": column, "--url-column": address}
    return "Try: " + " ".join(f"{option} {shlex.quote(value)}" for option, value in options.items() if value)


def _elements_by_name(path: Path) -> dict[str, list[dict[str, str]]]:
    """Each element's attributes and the texts of its children."""
    with open_unpacked(path) as file:
        start = file.read(_SAMPLE_BYTES).lstrip()
    parser = etree.XMLParser(recover=True, resolve_entities=False, no_network=True)
    root: Any = None
    with suppress(etree.XMLSyntaxError):
        root = etree.fromstring(start, parser)
    records: dict[str, list[dict[str, str]]] = {}
    for element in () if root is None else root.iter(etree.Element):
        row = {name: _value(part) for name, part in parts_of(element)}
        links = (
            link for link in element.iterfind("{*}link[@href]") if link.get("rel") in (None, "alternate")
        )
        if (link := next(links, None)) is not None:
            row[_ATOM_ADDRESS] = link.get("href")
        if row and not element.tag.startswith(_XHTML):
            records.setdefault(spelling(element), []).append(row)
    return records


def _value(part: Any) -> str:
    if isinstance(part, str):
        return part
    markup = None if part.tag.startswith(_XHTML) else part.find(f"{_XHTML}*")
    return (part.text or "") if markup is None else str(etree.tostring(markup, encoding="unicode"))


def _unique_columns(rows: list[dict[str, str]]) -> dict[str, str]:
    """With a value of each. The last row may be cut off, and a few may repeat a value by mistake."""
    whole = rows[:-1] or rows
    return {
        column: value
        for column, value in whole[0].items()
        if len({row.get(column) for row in whole}) > 0.9 * len(whole)
    }
