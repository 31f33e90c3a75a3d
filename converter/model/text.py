"""Users' text: decoding it, sorting it, and keeping it harmless in spreadsheets and XML."""

import codecs
import re
from functools import cache
from typing import Any, NamedTuple

from converter.model.errors import InputError

_FORMULA_START = re.compile(r"\s*[-+=@]")
# Signs alone, or a signed number with nothing to compute: -5 °C and +49 (0) 351 stay as they are.
_HARMLESS = re.compile(r"\s*(?:[-+=@]+\s*|[-+] ?[0-9.,]++(?:[eE][-+][0-9])?(?:[^-+*/^&=<>(|!]| \([0-9]+\))*)")
NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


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


def natural_order(name: str) -> str:
    """Puts req2 before req10."""
    return re.sub(r"[0-9]+", lambda number: number[0].zfill(20), name.casefold())


def inert(cell: str) -> str:
    """Quotes do not stop a spreadsheet from running a formula; an apostrophe does."""
    return f"'{cell}" if _FORMULA_START.match(cell) and not _HARMLESS.fullmatch(cell) else cell


def one_line(text: str) -> str:
    return " ".join(text.split())
