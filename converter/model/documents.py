"""What the HTML and XML commands work on, and where it comes from."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True, kw_only=True)
class DocumentSource:
    """A file, folder, staged folder, dataset file or database table. The fields are the options' names."""

    source: str
    table: str | None = None
    key: str | None = None
    column: str | None = None
    where: str | None = None
    base_url: str | None = None
    url_column: str | None = None
    url_template: str | None = None
    fetch: bool = False  # the column holds a URL to download, not the document


class Document(NamedTuple):
    """A tuple, since millions of them cross to the worker processes."""

    key: str  # the path inside the folder, the fetched URL, or the row's key
    content: bytes | str | None  # a file's bytes, a cell's text, or None for NULL
    url: str | None = None
    charset: str | None = None  # as the web server declared it
