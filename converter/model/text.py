"""Bytes to text, for files that do not declare their encoding."""

from typing import NamedTuple

from converter.model.errors import InputError


class Decoded(NamedTuple):
    text: str
    encoding: str
    has_bom: bool


def decode(data: bytes, path: str | None = None) -> Decoded:
    from charset_normalizer import from_bytes

    # Given all code pages to choose from, the library misreads short cp1252 text.
    best = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if best is None:
        raise InputError("this is not text in UTF-8, UTF-16 or Windows-1252", path=path)
    return Decoded(str(best), best.encoding, best.bom)
