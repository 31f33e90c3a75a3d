"""A read-only table of strings that worker processes can share.

A forked worker copies each page of memory in which it touches an object. A dict of 300,000 rows would
so be held once in every worker; this is two objects, however many rows it has.
"""

from array import array
from collections.abc import Iterator, Mapping
from itertools import accumulate
from zlib import crc32

# Neither byte occurs in UTF-8.
_ROW, _VALUE = b"\xff", b"\xfe"
_ROWS_A_BUCKET = 4


class Lookup:
    def __init__(self, rows: Mapping[str, str]) -> None:
        self._count = len(rows) // _ROWS_A_BUCKET + 1
        buckets = [b""] * self._count
        for key, value in rows.items():
            encoded = key.encode()
            buckets[crc32(encoded) % self._count] += _ROW + encoded + _VALUE + value.encode()
        self._starts = array("Q", accumulate(map(len, buckets), initial=0))
        self._data = b"".join([*buckets, _ROW])

    def get(self, key: str) -> str | None:
        encoded = key.encode(errors="surrogatepass")
        bucket = crc32(encoded) % self._count
        start = self._data.find(_ROW + encoded + _VALUE, self._starts[bucket], self._starts[bucket + 1])
        if start < 0:
            return None
        start += len(encoded) + 2
        return self._data[start : self._data.find(_ROW, start)].decode()

    def values(self) -> Iterator[str]:
        """In no particular order."""
        end = 0
        while start := self._data.find(_VALUE, end) + 1:
            end = self._data.find(_ROW, start)
            yield self._data[start:end].decode()
