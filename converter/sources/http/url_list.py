"""A list of URLs, as people type it or spreadsheets save it."""

import csv
import re
from collections.abc import Iterator

from converter.model.credentials import redact
from converter.model.errors import InputError
from converter.model.findings import Finding
from converter.model.separators import likeliest_separators
from converter.model.text import decode
from converter.sources.http.addresses import Address, parse_address

_LINE_END = re.compile(r"\r\n?|\n")
_PADDING = " \t\xa0\ufeff\x1a,;"
_SECOND_URL = re.compile(r"[^#]*\S\s+https?://")
_SEPARATOR_OUTSIDE_URL = re.compile(r'(?i)(?:(?!://).)*?([,;]) *"?https?://|"https?://[^"]*"([,;])')
_URL_WITHOUT_SCHEME = re.compile(r"\"?(?:[\w-]+(?:\.[\w-]+)+(?:[/:]\S*)?|\w*:?/\S*)\"?")


def read_url_list(data: bytes, path: str) -> Iterator[Address | Finding]:
    """One URL a line, or a table with a column of them. A title, a header and `#` comments are skipped."""
    lines = [line.strip(_PADDING) for line in _LINE_END.split(decode(data, path).text)]
    lines = ["" if line.startswith("#") else line for line in lines]
    first = next((index for index, line in enumerate(lines) if _is_meant_as_url(line)), None)
    if first is None:
        raise InputError("there is no URL in this list", path=path)
    header = next(filter(None, reversed(lines[:first])), "")
    return _addresses(lines, first, _separator(header, lines[first]), path)


def _separator(header: str, row: str) -> str:
    """Commas and semicolons are common inside URLs. Only one elsewhere shows that they separate."""
    shown = _SEPARATOR_OUTSIDE_URL.match(row) if "\t" not in row else None
    possible = shown[1] or shown[2] if shown else [mark for mark in ";," if mark in header and mark in row]
    return next(iter(likeliest_separators([header, row], possible)), "\t")


def _is_meant_as_url(line: str) -> bool:
    return "://" in line or bool(_URL_WITHOUT_SCHEME.fullmatch(line))


def _addresses(lines: list[str], first: int, separator: str, path: str) -> Iterator[Address | Finding]:
    reader = csv.reader((f"{line}\n" for line in lines[first:]), delimiter=separator, skipinitialspace=True)
    while (index := first + reader.line_num) < len(lines):
        try:
            if any(cells := next(reader)):
                yield parse_address(_url_among(cells))
        except (InputError, csv.Error) as error:
            yield Finding("unreadable", "error", path, index + 1, f"{redact(lines[index])[:200]}: {error}")


def _url_among(cells: list[str]) -> str:
    urls = [cell.strip() for cell in cells if "://" in cell] or cells[:1]
    if len(urls) > 1 or "\n" in urls[0] or _SECOND_URL.match(urls[0]):
        raise InputError("this row has several URLs, or a quote that is not closed")
    return urls[0]
