"""Results as bytes: whole, or not at all."""

import csv
import io
import re
from collections.abc import Iterable
from typing import Any

from pyoxigraph import QueryTriples, Triple, serialize

from converter.model.spreadsheets import inert
from converter.model.vocabulary import PREFIXES
from converter.store.sparql import Result
from converter.web.messages import HttpError
from converter.web.negotiation import RDF_FORMATS, RESULT_FORMATS

# The library writes both without complaint: a control character, and a property that ends in no XML name.
_NOT_IN_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|<oxprefix: ")


class _BoundedBuffer(io.BytesIO):
    def __init__(self, megabytes: int) -> None:
        self._megabytes = megabytes

    def write(self, data: Any) -> int:
        if self.tell() + len(data) > self._megabytes * 1_000_000:
            raise HttpError(
                507,
                f"The result is larger than the limit of {self._megabytes:,} MB (--max-result). "
                "Ask for less with LIMIT, or use `reqs2ttl export`.",
            )
        return super().write(data)


def serialize_result(result: Result, ending: str, megabytes: int) -> bytes:
    buffer = _BoundedBuffer(megabytes)
    if isinstance(result, QueryTriples):
        serialize(result, buffer, RDF_FORMATS[ending], prefixes=PREFIXES if ending == "ttl" else None)
    else:
        result.serialize(buffer, RESULT_FORMATS[ending])
    return _well_formed(buffer.getvalue(), ending)


def serialize_triples(triples: Iterable[Triple], ending: str) -> bytes:
    body = serialize(triples, format=RDF_FORMATS[ending], prefixes=PREFIXES if ending == "ttl" else None)
    return _well_formed(body or b"", ending)


def _well_formed(body: bytes, ending: str) -> bytes:
    if ending in ("xml", "rdf") and _NOT_IN_XML.search(body):
        raise HttpError(
            406, "The answer holds a character or property that XML cannot. Ask for another format."
        )
    return body


def as_spreadsheet(body: bytes) -> bytes:
    """CSV for opening with a double click: marked as UTF-8, and with no cell that would run as a formula."""
    csv.field_size_limit(len(body) + 1)
    output = io.StringIO(newline="")
    rows = csv.reader(io.StringIO(body.decode(), newline=""))
    csv.writer(output).writerows(map(inert, row) for row in rows)
    return output.getvalue().encode("utf-8-sig")
