"""What datasets and tables share: their rows are documents, each with its own address."""

import re
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote, urljoin

from converter.model.credentials import redact_content
from converter.model.documents import PLACEHOLDER, Content, Document, Handle, SourceOptions, check_size
from converter.model.errors import InputError, UsageError
from converter.model.findings import Finding, unreadable
from converter.sources.base import Source
from converter.sources.cells import plain
from converter.sources.compression import format_suffix
from converter.sources.copies import Add, copy_by_key
from converter.sources.dataset.file import (
    DATASET_SUFFIXES,
    writing_dataset,
)

# WordPress, for one, stores a slug with its escapes.
_ESCAPED_AGAIN = re.compile(r"%25(?=[89A-Fa-f][0-9A-Fa-f])")


class _Template:
    def __init__(self, text: str, option: str, column: Callable[[str], str]) -> None:
        self._start, *rest = PLACEHOLDER.split(text)
        # Each placeholder's column, or None for the key, with the text after it.
        names = [None if name in ("key", "") else column(name) for name in rest[::2]]
        if not names:
            raise UsageError(f"{option} needs {{key}} or a column's name in braces")
        self._places = list(zip(names, rest[1::2], strict=True))
        self.columns = [name for name in names if name]

    def filled(self, key: str, fields: Mapping[str, Any]) -> str:
        url = self._start
        for name, following in self._places:
            value = plain(fields.get(name)) if name else key
            if not (value.isdecimal() and value.isascii()):
                value = _ESCAPED_AGAIN.sub("%", quote(value))
            url += value + following
        return url

    def has_values(self, fields: Mapping[str, Any]) -> bool:
        return all(plain(fields.get(name)).strip() for name in self.columns)


class RowDocuments:
    """Makes a document of each row, with its addresses and the columns that were asked for."""

    def __init__(self, source: SourceOptions, column: Callable[[str], str], with_fields: bool) -> None:
        self._base, self._with_fields = source.base_url, with_fields
        self._url_column = source.url_column and column(source.url_column)
        own = [_Template(source.url_template, "--url-template", column)] if source.url_template else []
        self._template = own[0] if own else None
        self._aliases = [_Template(text, "--url-alias", column) for text in source.url_alias]
        self._extra = {name: column(name) for name in source.extra_columns}
        named = (name for template in own + self._aliases for name in template.columns)
        self.columns = [name for name in (self._url_column, *named, *self._extra.values()) if name]

    def of(self, key: str, handle: Handle, content: object, fields: Mapping[str, Any]) -> Document | Finding:
        try:
            if type(content) is str or type(content) is bytes:
                check_size(len(content))
            elif content is not None:
                raise InputError(f"the cell holds {_other_kind(content)}")
            url = self._address(key, fields)
            aliases = self._alias_addresses(key, fields, url) if self._aliases else ()
        except InputError as error:
            return unreadable(error, key)
        kept = (fields if isinstance(fields, dict) else dict(fields.items())) if self._with_fields else None
        if self._extra:
            kept = (kept or {}) | {name: fields.get(column) for name, column in self._extra.items()}
        return Document(key, content, url, None, kept, handle, aliases)

    def _address(self, key: str, fields: Mapping[str, Any]) -> str | None:
        if self._template:
            return _absolute(self._template.filled(key, fields), self._base)
        value = self._url_column and fields.get(self._url_column)
        if isinstance(value, dict | list):
            raise InputError(f"--url-column {self._url_column} has several values here, not one address")
        return _absolute(url, self._base) if (url := plain(value).strip()) else None

    def _alias_addresses(self, key: str, fields: Mapping[str, Any], own: str | None) -> tuple[str, ...]:
        home = self._base or "/".join((own or "").split("/", 3)[:3])
        filled = (alias.filled(key, fields) for alias in self._aliases if alias.has_values(fields))
        return tuple(_absolute(url, home) for url in filled)


def _absolute(url: str, base: str | None) -> str:
    try:
        return redact_content(urljoin(base, url) if base else url)
    except ValueError:
        raise InputError("the row's address is not a URL") from None


def _other_kind(content: object) -> str:
    if isinstance(content, dict):
        return f"something other than text: name one of its parts, after a dot: {', '.join(content)[:200]}"
    if isinstance(content, list):
        return "something other than text: several values. To take each, make them the --records"
    return "text that is not UTF-8" if isinstance(content, bytes) else "something other than text"


class RowSource(Source):
    has_rows = True

    @abstractmethod
    def document_column(self) -> str:
        """--column, as the source spells it."""

    def copy_needs_fields(self, destination: Path) -> bool:
        return not self.options.fetch and format_suffix(destination) in DATASET_SUFFIXES

    def copy(self, destination: Path, suffix: str) -> AbstractContextManager[Add]:
        if self.copy_needs_fields(destination):
            return self._copy_as_dataset(destination)
        others = "" if self.options.fetch else ", or a .csv or .jsonl file"
        return copy_by_key(self.path, destination, suffix, others)

    @contextmanager
    def _copy_as_dataset(self, destination: Path) -> Iterator[Add]:
        columns, _ = self.columns_and_key()
        column = self.document_column()
        with writing_dataset(destination, columns, self.path) as write:

            def add(document: Document, content: Content) -> None:
                write((document.fields or {}) | {column: content})

            yield add
