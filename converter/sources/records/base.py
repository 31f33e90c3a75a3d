"""What the files of records have in common, be they CSV, JSON or XML."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TextIO

from converter.model.documents import MAX_DOCUMENT_BYTES
from converter.model.errors import InputError

MAX_NESTING = 256  # above the records
RECORDS_FOR_COLUMNS = 1000

_BLOCK = 1 << 18


class Record(NamedTuple):
    line: int
    text: str  # as in the file: all records together are the file
    fields: Mapping[str, Any] | None  # None for a title, a header, what stands between records, or a fault
    fault: str | None = None


class RecordFile(Protocol):
    @property
    def path(self) -> Path: ...

    @property
    def encoding(self) -> str:
        """One that keeps a byte order mark as a character."""

    @property
    def columns(self) -> Sequence[str]:
        """Those of the header, or else of the first records."""

    def all_columns(self) -> Sequence[str]: ...

    def column(self, name: str) -> str:
        """The column as the file spells it. Refuses one that is not there."""

    def records(self) -> Iterator[Record]: ...

    def changed(self, record: Record, column: str, content: object) -> str:
        """The record's text with another value in one column. An InputError says why that cannot be."""

    def widened(self, record: Record, columns: Sequence[str]) -> str:
        """The text of a record that has no values for these further columns."""

    def escaped_span(self, record: Record, column: str) -> tuple[int, int] | None:
        """Where a value stands in the record's text, in a format that has several ways to escape it."""


class Window:
    """The part of a large file's text that is being read. `take` hands all of it out, piece by piece."""

    def __init__(self, file: TextIO, path: Path) -> None:
        self._file, self._path = file, path
        self.text = ""
        self.position = 0  # how far the text is understood
        self._taken = 0
        self._line = 1  # at `_taken`

    def line_at(self, position: int) -> int:
        return self._line + self.text.count("\n", self._taken, position)

    def take(self) -> str:
        """The text from the last piece up to the position."""
        piece = self.text[self._taken : self.position]
        self._taken = self.position
        self._line += piece.count("\n")
        return piece

    def move_on(self) -> tuple[Record, bool]:
        """Gives up the text before the position, and tells whether the file had more."""
        passed = Record(self._line, self.take(), None)
        rest = self.text[self.position :]
        if len(rest) > MAX_DOCUMENT_BYTES:
            raise self.error(f"what starts here does not end within {MAX_DOCUMENT_BYTES // 1_000_000} MB")
        more = self._file.read(max(_BLOCK, min(len(rest), MAX_DOCUMENT_BYTES - len(rest))))
        self.text, self.position, self._taken = rest + more, 0, 0
        return passed, bool(more)

    def error(self, message: str, position: int | None = None) -> InputError:
        line = self.line_at(self.position if position is None else position)
        return InputError(message, path=str(self._path), line=line)
