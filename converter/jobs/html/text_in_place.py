"""`html text` into a column of its own source, by the write path of `html relink`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from converter.jobs.rewrite import Result, Rewrite, rewrite_documents
from converter.jobs.workers import Workers, batched
from converter.jobs.workers.documents import OnFinding
from converter.model.documents import Document, Rewritten, size_of
from converter.model.errors import InputError
from converter.model.findings import Finding
from converter.sources.base import Source
from converter.sources.cells import content_of, join_cells, match_column, split_cells
from converter.sources.outputs import Written


def write_texts(
    source: Source,
    column: str,
    read_texts: Callable[[], Iterable[tuple[Document, str | None]]],
    text_of: Callable[[Document], str | None],
    *,
    apply: bool,
    journal: Path | None,
    on_finding: OnFinding,
) -> Written:
    """The texts come with their rows' fields. `text_of` serves a row that is edited meanwhile."""

    def results() -> Iterator[tuple[list[Document | Finding], list[Result]]]:
        texts = (item for item in read_texts() if _has_more_than(item[0], column))
        for batch in batched(texts, lambda item: size_of(item[0]), count=2000):
            rows = [_with_cells(document, source.options.column or "", column) for document, _ in batch]
            yield [*rows], [_with_text(row, text) for row, (_, text) in zip(rows, batch, strict=True)]

    def again(_: Any, row: Document) -> Rewritten:
        if source.options.fetch:
            raise InputError("someone else changed the row meanwhile; run the command again")
        return _with_text(row, text_of(row._replace(content=split_cells(row.content)[0])))

    counts = rewrite_documents(
        replace(source, options=replace(source.options, fetch=False, result_column=column)),
        Rewrite(again, None, (), f"text into {column.casefold()}"),
        results=results(),
        apply=apply,
        journal=journal,
        workers=Workers(1),
        on_details=lambda key, details: None,
        on_finding=on_finding,
    )
    return Written(
        replaced=counts.changed,
        unchanged=counts.unchanged + counts.done_before,
        is_preview=counts.changed > 0 and not apply,
        journal=counts.journal,
    )


def _has_more_than(row: Document, column: str) -> bool:
    """Without its only cell, a CSV row would be no row, and all later ones would get other numbers."""
    fields = row.fields or {}
    result = match_column(column, fields)
    return any(str(value).strip() for name, value in fields.items() if name != result)


def _with_cells(row: Document, column: str, result_column: str) -> Document:
    fields = row.fields or {}
    return row._replace(content=content_of(fields, match_column(column, fields) or column, result_column))


def _with_text(row: Document, text: str | None) -> Rewritten:
    document, old = split_cells(row.content)
    return Rewritten(None if old == text else join_cells(document, text))
