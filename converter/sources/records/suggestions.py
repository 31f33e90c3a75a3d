"""Which options fit an export, judged by its start."""

import re
import shlex
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from lxml import etree

from converter.sources.compression import open_unpacked
from converter.sources.records.xml_values import spelling

_SAMPLE_BYTES = 1 << 20
_HTML_TAG = re.compile(r"</[a-zA-Z]\w*>|<(?:img|br)\b")
_KEY_NAME = re.compile(r"(?:^|[@:_-])(?i:id|key|nid)$|[a-z]I[dD]$")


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
    unique = _unique_columns(records[name])
    key = next(filter(_KEY_NAME.search, unique), None)
    address = next((other for other in unique if re.fullmatch(r"https?://\S+", unique[other].strip())), None)
    options = {"--records": f"//{name}", "--key": key, "--column": column, "--url-column": address}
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
        row = {f"@{name}": value for name, value in element.items() if name[0] != "{"}
        if row := row | {spelling(child): child.text or "" for child in element.iterchildren(etree.Element)}:
            records.setdefault(spelling(element), []).append(row)
    return records


def _unique_columns(rows: list[dict[str, str]]) -> dict[str, str]:
    """With a value of each. The last row may be cut off, and a few may repeat a value by mistake."""
    whole = rows[:-1] or rows
    return {
        column: value
        for column, value in whole[0].items()
        if len({row.get(column) for row in whole}) > 0.9 * len(whole)
    }
