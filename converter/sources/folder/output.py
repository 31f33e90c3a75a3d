"""Result files in a folder, named after their documents."""

import csv
import re
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from io import StringIO
from pathlib import Path, PurePosixPath
from unicodedata import normalize
from urllib.parse import unquote, urlsplit

from converter.model.errors import UsageError
from converter.model.text import inert
from converter.sources.outputs import Written
from converter.system.files import replacing
from converter.system.permissions import start_like

_UNSAFE = re.compile(r"[^\w.+=,@-]+")
_FILE_ENDINGS = (".json", ".md", ".txt", ".xml", ".html", ".xls", ".xlsx", ".parquet")
_NAME_BYTES = 180  # leaves room for the ending within a file system's 255


class ResultFolder:
    """A folder's documents keep their path. A URL or a row's key cannot lead out of the folder."""

    def __init__(self, folder: Path, keys_are_paths: bool, original: Path | None) -> None:
        if folder.exists() and not folder.is_dir():
            raise UsageError(f"{folder} is a file, but the results need a folder")
        if folder.suffix.lower() in _FILE_ENDINGS and not folder.is_dir():
            raise UsageError(f"--output must be a folder, a .csv or .jsonl file or a database, not {folder}")
        self.written = Written()
        self._folder, self._original = folder, original
        self._keys_are_paths = keys_are_paths
        self._taken: set[int] = set()

    def stem_for(self, key: str) -> str:
        """The start of the names of one document's files. No two documents get the same."""
        path = PurePosixPath(key) if self._keys_are_paths else PurePosixPath(_name_of(key))
        stem = path.with_name(
            path.stem.encode(errors="surrogateescape")[:_NAME_BYTES].decode(errors="ignore")
        )
        if hash(str(stem).casefold()) in self._taken:
            mark = blake2b(key.encode(errors="replace"), digest_size=4).hexdigest()
            stem = stem.with_name(f"{stem.name}_{mark}")
        while hash(str(stem).casefold()) in self._taken:
            stem = stem.with_name(f"{stem.name}_")
        self._taken.add(hash(str(stem).casefold()))
        return str(stem)

    def write(self, name: str, text: str, key: str) -> None:
        path, original = self._folder / name, self._original
        if original and self._keys_are_paths and original.is_dir():
            original /= key
        start_like(path, original)
        with replacing(path, durable=False) as file:
            file.write(text.encode(errors="replace"))
        self.written.files += 1
        self.written.last_file = path


def _name_of(key: str) -> str:
    """A file name with an ending, which is then dropped."""
    if key.startswith(("http://", "https://")):
        url = urlsplit(key)
        last = PurePosixPath(unquote(url.path)).stem or url.hostname or ""
        key = f"{last}_{unquote(url.query)}" if url.query else last
    return (_UNSAFE.sub("_", normalize("NFC", key)).strip("._") or "document") + ".html"


def csv_text(rows: Iterable[Sequence[str]]) -> str:
    text = StringIO()
    csv.writer(text).writerows(map(inert, row) for row in rows)
    return text.getvalue()
