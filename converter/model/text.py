"""Bytes to text, for files that do not declare their encoding."""

import codecs
from functools import cache
from typing import Any, NamedTuple

from converter.model.errors import InputError


class Decoded(NamedTuple):
    text: str  # without a byte order mark
    encoding: str


@cache
def _detector() -> Any:
    # Not charset-normalizer: it takes some valid UTF-8 for Windows-1252, and refuses short Windows text.
    from turbohtml.detect import Detection, detect

    western = Detection(tld="de")  # settles what a few bytes leave open
    # A <meta charset> that the text quotes says nothing about the file.
    return lambda data: detect(data.replace(b"<", b" "), western).encoding or "utf-8"


def decode(data: bytes, path: str | None = None) -> Decoded:
    try:
        encoding = codecs.lookup(_detector()(data)).name.removesuffix("-sig")
        text = data.decode(encoding).removeprefix("\ufeff")
    except (LookupError, UnicodeDecodeError):
        raise InputError("this is not text in a known encoding: save it as UTF-8", path=path) from None
    if "\0" in text:
        raise InputError("this is not text, or UTF-16 without a byte order mark: save it as UTF-8", path=path)
    return Decoded(text, encoding)
