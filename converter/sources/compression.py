"""Files whose name ends in .gz are unpacked as they are read, and packed as they are written."""

import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader, BufferedWriter, TextIOWrapper
from pathlib import Path
from typing import Any, BinaryIO, cast

from converter.model.errors import InputError
from converter.system.files import replacing

_LEVEL = 6  # as the gzip command has it; Python's own 9 takes twice as long


def is_packed(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def format_suffix(path: Path) -> str:
    """The ending that tells the format: .xml for export.xml.gz."""
    return (Path(path.stem) if is_packed(path) else path).suffix.lower()


@contextmanager
def open_unpacked(path: Path) -> Iterator[BufferedReader]:
    try:
        with gzip.open(path) if is_packed(path) else open(path, "rb") as file:
            yield cast(BufferedReader, file)
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise InputError(f"this is no whole gzip file: {error}", path=str(path)) from None


@contextmanager
def open_text(path: Path, encoding: str, errors: str = "strict") -> Iterator[TextIOWrapper]:
    """With its line ends as they are."""
    with open_unpacked(path) as file, TextIOWrapper(file, encoding, errors, newline="") as text:
        try:
            yield text
        except UnicodeDecodeError:
            message = f"the file starts in {encoding}, but goes on in another encoding"
            raise InputError(message, path=str(path)) from None


@contextmanager
def replacing_packed(path: Path, **options: Any) -> Iterator[BinaryIO]:
    """As `replacing`. Equal content gives an equal file."""
    with replacing(path, **options) as file:
        if not is_packed(path):
            yield file
            return
        with BufferedWriter(cast(Any, gzip.GzipFile("", "wb", _LEVEL, file, mtime=0)), 1 << 16) as packed:
            yield packed
