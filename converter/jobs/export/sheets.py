"""CSV and XLSX: a row for each requirement and a column for each language."""

import codecs
import csv
import io
import tempfile
import traceback
from collections.abc import Iterator
from typing import Any, BinaryIO

from converter.graph.baseline import baseline
from converter.graph.build import Build
from converter.graph.requirements import attribute_keys, has_files_of_many, languages, requirements
from converter.graph.subjects import Subject
from converter.graph.tracing import Tracing
from converter.graph.translations import has_translations
from converter.jobs.export.matrix import matrix
from converter.jobs.export.translations import status_cells, status_header, translators_list
from converter.model.errors import InputError
from converter.model.text import inert
from converter.model.vocabulary import RQ

_NARROW = ("source", "needs", "lacks", "parents", "children", "status", "line")
_CELL_UNITS = 32_767  # Excel's limit, in UTF-16 units


def _table(build: Build, with_statuses: bool = False) -> Iterator[list[str]]:
    """The header, then the rows."""
    tags, keys, listed = sorted(languages(build)), attribute_keys(build), requirements(build)
    named = any(source for _, _, source in listed)
    has_items = has_files_of_many(build)
    yield [
        "id",
        "number",
        *("id (Indonesian)" if tag == "id" else tag for tag in tags),
        *(f"fm:{key}" for key in keys),
        *["source"] * named,
        *["place"] * has_items,
        *(status_header(tags) if with_statuses else []),
    ]
    for iri, identifier, source in listed:
        requirement = build.subject(iri)
        contents, attributes = requirement.texts(RQ.hasContent), requirement.attributes if keys else {}
        yield [
            identifier,
            requirement.value(RQ.hasId),
            *(contents.get(tag, "") for tag in tags),
            *("\n".join(attributes.get(key, ())) for key in keys),
            *[source] * named,
            *([_places(requirement)] if has_items else []),
            *(status_cells(requirement, tags) if with_statuses else []),
        ]


def _places(requirement: Subject) -> str:
    places = ((file.value(RQ.path), file.value(RQ.line) or 1) for file in requirement.sources())
    return "\n".join(dict.fromkeys(f"{path}:{line}" for path, line in places))


def write_csv(build: Build, output: BinaryIO) -> None:
    rows = _table(build, has_translations(build))
    text = codecs.getwriter("utf-8-sig")(output)  # without the mark, Excel assumes a legacy code page
    csv.writer(text).writerow(next(rows))
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(inert, row) for row in rows)


def write_xlsx(build: Build, output: BinaryIO) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    packed = io.BytesIO()
    with tempfile.TemporaryDirectory() as scratch:
        book = Workbook(packed, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        rest = _fill(book, "Requirements", _table(build))
        if has_translations(build):
            rest += _fill(book, "Translations", translators_list(build))
        if (tracing := build.derived(Tracing)).is_used():
            rest += _fill(book, "Traceability", matrix(tracing))
        if rest:
            _fill(book, "Continued", iter([["id", "column", "text"], *rest]))
        if commits := baseline(build):
            sources = _Sheet(book, "Sources", ["address", "source", "commit", "note"])
            for commit in commits:
                sources.append(list(commit))
        try:
            book.close()
        except FileCreateError as error:
            # Those frames hold an open zip file, which would print a traceback if it outlived `packed`.
            cause = error.args[0]
            traceback.clear_frames(cause.__traceback__)
            raise cause from None
    output.write(packed.getbuffer())


def _fill(book: Any, name: str, rows: Iterator[list[str]]) -> list[list[str]]:
    """Returns what its cells could not hold, with the row's ID and the column."""
    header = next(rows)
    sheet, rest = _Sheet(book, name, header), []
    for row in rows:
        cells = [_pieces(cell) for cell in row]
        sheet.append([pieces[0] for pieces in cells])
        for column, pieces in zip(header, cells, strict=True):
            rest += [[row[0], column, piece] for piece in pieces[1:]]
    sheet.add_filter()
    return rest


def _pieces(text: str) -> list[str]:
    step = _CELL_UNITS // 2  # a character takes at most two units
    if len(text) <= step or len(text.encode("utf-16-le")) <= 2 * _CELL_UNITS:
        return [text]
    return [text[start : start + step] for start in range(0, len(text), step)]


class _Sheet:
    """A worksheet in which every cell is text, and stays so when someone edits it."""

    def __init__(self, book: Any, name: str, header: list[str]) -> None:
        self._sheet = book.add_worksheet(name)
        self._text = book.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
        self._rows = 0
        self._columns = len(header)
        for column, title in enumerate(header):
            narrow = (column < 2 and title != "address") or title in _NARROW or title.startswith("fm:")
            self._sheet.set_column(column, column, 18 if narrow else 70, self._text)
        self._sheet.freeze_panes(1, 1)
        self.append(header, book.add_format({"bold": True}))

    def append(self, cells: list[str], style: object = None) -> None:
        style = style or self._text
        for column, cell in enumerate(cells):
            if cell.startswith("<r>"):  # XlsxWriter would take it for its own markup
                failed = self._sheet.write_rich_string(self._rows, column, *cell[:2], cell[2:], style)
            else:
                failed = cell and self._sheet.write_string(self._rows, column, cell, style)
            if failed:
                raise InputError("a worksheet ends at 1,048,576 rows and 16,384 columns. Export to .csv.")
        self._rows += 1

    def add_filter(self) -> None:
        self._sheet.autofilter(0, 0, self._rows - 1, self._columns - 1)
