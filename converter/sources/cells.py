"""Finding the column that a user means, and what its cells hold."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from converter.model.documents import Content
from converter.model.errors import UsageError


def match_column(name: str, columns: Iterable[str]) -> str | None:
    """The column of this name, else the only one that differs from it in case, spaces or an attribute's @."""
    alike = [column for column in columns if _bare(column) == _bare(name)]
    if name in alike:
        return name
    return alike[0] if len(alike) == 1 else None


def _bare(name: str) -> str:
    return name.strip().removeprefix("@").casefold()


def find_column(name: str, columns: Iterable[str], place: str) -> str:
    known = list(columns)
    found = match_column(name, known)
    if found is None:
        raise UsageError(f"{place} has no column {name!r}. Its columns are: {', '.join(known)[:500]}")
    return found


def join_cells(document: object, result: object) -> str:
    stored = [document.hex()] if isinstance(document, bytes) else document
    return json.dumps([stored, result], ensure_ascii=False, default=plain)


def split_cells(content: Content) -> tuple[Content, Any]:
    document, result = json.loads(content or "")
    return bytes.fromhex(document[0]) if isinstance(document, list) else document, result


def content_of(fields: Mapping[str, Any], column: str, result_column: str | None) -> Any:
    """What a row holds for a source. The result's column may be missing."""
    if result_column is None:
        return fields.get(column)
    return join_cells(fields.get(column), fields.get(match_column(result_column, fields) or result_column))


def plain(value: object) -> str:
    """A database's or JSON's value as the text of a cell."""
    if type(value) is str:
        return value
    if isinstance(value, dict | list | bool):
        return json.dumps(value, ensure_ascii=False, default=plain)
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            return f"\\x{value.hex()}"
    return "" if value is None else str(value)
