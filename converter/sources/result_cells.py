"""A row's document and the result that is made from it, as one content.

So a result is compared, journalled and undone like any document, and never lands beside another one.
"""

import json
from collections.abc import Mapping
from typing import Any

from converter.model.documents import Content
from converter.sources.columns import match_column
from converter.sources.datasets import plain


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
