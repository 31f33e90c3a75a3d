"""What the HTML and XML commands work on, and where it comes from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any, NamedTuple, TypedDict

from converter.model.errors import InputError
from converter.model.settings.fetch import FetchSettings

MAX_DOCUMENT_BYTES = 100_000_000
PLACEHOLDER = re.compile(r"\{([^{}]*)\}")  # in --url-template and --url-alias

Content = bytes | str | None  # a file's bytes, a cell's text, or None for NULL
Handle = int | float | str | bytes  # what finds a document again: a row's key in its own type, a file's path


@dataclass(frozen=True, kw_only=True)
class SourceOptions(FetchSettings):
    """A file, folder, staged folder, dataset file or database table. The fields are the options' names."""

    source: str
    table: str | None = None
    records: str | None = None  # where they stand inside an XML or JSON file
    key: str | None = None  # one column, or several with commas between them
    column: str | None = None
    where: str | None = None
    base_url: str | None = None
    url_column: str | None = None
    url_template: str | None = None
    url_alias: Sequence[str] = ()
    fetch: bool = False  # the column holds a URL to download, not the document
    # If set, only this column is written: see sources/result_cells.py.
    result_column: str | None = field(default=None, metadata={"internal": True})
    # Each row brings these in its `fields`, under the names as they are written here.
    extra_columns: tuple[str, ...] = field(default=(), metadata={"internal": True})


class SourceKeywords(TypedDict, total=False):
    """The `SourceOptions` that a Python call takes as keywords."""

    table: str | None
    records: str | None
    key: str | None
    column: str | None
    where: str | None
    base_url: str | None
    url_column: str | None
    url_template: str | None
    url_alias: Sequence[str]
    fetch: bool
    per_host: int
    delay: float
    retries: int
    timeout: float
    max_size: int
    ignore_robots: bool
    user_agent: str


class Document(NamedTuple):
    """A tuple, since millions of them cross to the worker processes."""

    key: str  # the path inside the folder, the fetched URL, or the row's key
    content: Content
    url: str | None = None
    charset: str | None = None  # as the web server declared it
    fields: dict[str, Any] | None = None  # the row's columns, if they were asked for
    handle: Handle | None = None  # None if the document cannot be written back
    aliases: tuple[str, ...] = ()  # each --url-alias with the row's values, and its stars as they are


class Rewritten(NamedTuple):
    content: Content  # of the document's own type, or None if nothing changes
    details: Any = None  # for the command's report


class Edit(NamedTuple):
    handle: Handle
    old: bytes | str
    new: bytes | str


def size_of(item: object) -> int:
    """The weight of a document in a batch. A finding in its place weighs nothing."""
    return len(item.content or "") if isinstance(item, Document) else 0


def digest_of(document: Document) -> bytes:
    """Of all that the document holds but its key. The same bytes may read differently as text."""
    content = document.content
    about = (document.url, document.charset, document.fields, document.aliases, type(content).__name__)
    digest = blake2b(ascii(about).encode(), digest_size=16)
    digest.update(content.encode(errors="surrogatepass") if isinstance(content, str) else content or b"")
    return digest.digest()


def check_size(size: int) -> None:
    if size > MAX_DOCUMENT_BYTES:
        raise InputError(f"the document is larger than {MAX_DOCUMENT_BYTES // 1_000_000} MB")
