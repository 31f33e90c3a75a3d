"""A list of URLs, as people type it or spreadsheets save it."""

import csv
import re
from collections.abc import Iterator

from converter.model.credentials import redact
from converter.model.errors import InputError
from converter.model.findings import Finding
from converter.model.text import decode
from converter.sources.web.addresses import Address, parse_address

_LINE_END = re.compile(r"\r\n?|\n")
_PADDING = " \t\xa0\ufeff\x1a,;"
_SECOND_URL = re.compile(r"^[^#]*\S +https?://")
_URL_WITHOUT_SCHEME = re.compile(r"\"?(?:[\w-]+(?:\.[\w-]+)+(?:[/:]\S*)?|\w*:?/\S*)\"?")


def read_url_list(data: bytes, path: str) -> Iterator[Address | Finding]:
    """One URL a line, or a table with a column of them. A title, a header and `#` comments are skipped."""
    lines = [
        (number, line)
        for number, line in enumerate(_LINE_END.split(decode(data, path).text), 1)
        if (content := line.strip(f'{_PADDING}"')) and not content.startswith("#")
    ]
    first = next((index for index, (_, line) in enumerate(lines) if _is_meant_as_url(line)), None)
    if first is None:
        raise InputError("there is no URL in this list", path=path)
    header, rows = lines[first - 1][1] if first else "", lines[first:]
    # Commas and semicolons are common inside URLs, so only a header makes them separators.
    separator = next((mark for mark in ";," if mark in header and mark in rows[0][1]), "\t")
    return (_address_in(line, separator, path, number) for number, line in rows)


def _address_in(line: str, separator: str, path: str, number: int) -> Address | Finding:
    try:
        return parse_address(_url_in(line, separator))
    except InputError as error:
        return Finding("unreadable", "error", path, number, f"{redact(line.strip())[:200]}: {error}")


def _is_meant_as_url(line: str) -> bool:
    return "://" in line or bool(_URL_WITHOUT_SCHEME.fullmatch(line.strip(_PADDING)))


def _url_in(line: str, separator: str) -> str:
    try:
        cells = next(csv.reader([line.strip(_PADDING)], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(str(error)) from None
    urls = [cell for cell in cells if "://" in cell] or cells[:1]
    if len(urls) > 1 or _SECOND_URL.search(urls[0]):
        raise InputError("this line has several URLs; give one a line")
    return urls[0].strip(_PADDING)
