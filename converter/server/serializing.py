"""Results as bytes: whole, or not at all."""

import csv
import io
from typing import Any

from converter.graph.formats import Writable, write_result
from converter.model.text import inert
from converter.site.visit import HttpError


class _BoundedBuffer(io.BytesIO):
    def __init__(self, megabytes: int | None) -> None:
        self._megabytes = megabytes

    def write(self, data: Any) -> int:
        if self._megabytes and self.tell() + len(data) > self._megabytes * 1_000_000:
            raise HttpError(
                507,
                f"The result is larger than the limit of {self._megabytes:,} MB (--max-result). "
                "Ask for less with LIMIT, or use `reqs2ttl export`.",
            )
        return super().write(data)


def serialize_result(result: Writable, ending: str, megabytes: int | None = None) -> bytes:
    buffer = _BoundedBuffer(megabytes)
    write_result(result, buffer, ending)
    return buffer.getvalue()


def as_spreadsheet(body: bytes) -> bytes:
    """CSV for opening with a double click: marked as UTF-8, and with no cell that would run as a formula."""
    csv.field_size_limit(len(body) + 1)
    output = io.StringIO(newline="")
    rows = csv.reader(io.StringIO(body.decode(), newline=""))
    csv.writer(output).writerows(map(inert, row) for row in rows)
    return output.getvalue().encode("utf-8-sig")
