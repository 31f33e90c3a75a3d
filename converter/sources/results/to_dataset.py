"""Result rows into a CSV or JSON Lines file, which is replaced in one step."""

import csv
import json
from collections.abc import Iterator
from io import StringIO
from pathlib import Path

from converter.model.errors import InputError, UsageError
from converter.sources.columns import match_column
from converter.sources.datasets import Dataset, Record, open_dataset, plain, writing_dataset
from converter.sources.drafts import replacing
from converter.sources.results.plan import Plan, Preview, Row, Written, check_overwrite, key_exists
from converter.sources.results.spool import Spool
from converter.sources.rows import keyed_records


def existing_dataset(plan: Plan) -> Dataset | None:
    path = Path(plan.output)
    return (
        open_dataset(path, plan.header or plan.columns[0]) if path.exists() and path.stat().st_size else None
    )


def write_dataset(plan: Plan, spool: Spool, is_complete: bool) -> Written:
    path, written = Path(plan.output), Written()
    dataset = existing_dataset(plan)
    try:
        if dataset and plan.policy != "overwrite":
            _merge(dataset, plan, spool, written)
            return written
        written.removed = sum(record.fields is not None for record in dataset.records()) if dataset else 0
        check_overwrite(is_complete, written.removed)
        path.parent.mkdir(parents=True, exist_ok=True)
        with writing_dataset(path, plan.columns) as add:
            for row in spool.rows():
                add(row)
                written.added += 1
            if written.removed and not plan.apply:
                raise Preview
    except Preview:
        written.is_preview = True
    return written


def _merge(dataset: Dataset, plan: Plan, spool: Spool, written: Written) -> None:
    """The file keeps its encoding, separator and title, and every cell that the results do not name."""
    names = {column: match_column(column, dataset.columns) or column for column in plan.columns}
    if plan.key and names[plan.key] not in dataset.columns:
        raise UsageError(f"{dataset.path} has no column {plan.key!r} for the key. See --rename")
    extra = [name for name in names.values() if dataset.delimiter and name not in dataset.columns]
    with replacing(dataset.path) as file:
        try:
            for text in _merged(dataset, plan, spool, names, extra, written):
                file.write(
                    text.encode(dataset.encoding, "strict" if dataset.delimiter else "backslashreplace")
                )
        except UnicodeEncodeError as error:
            lacking = error.object[error.start]
            message = f"nothing was written: {dataset.encoding} has no {lacking!r}. Save the file as UTF-8"
            raise InputError(message, path=str(dataset.path)) from None
        if (written.replaced or extra) and not plan.apply:
            raise Preview


def _merged(
    dataset: Dataset, plan: Plan, spool: Spool, names: dict[str, str], extra: list[str], written: Written
) -> Iterator[str]:
    ending, text = "\n", "\n"
    for key, record in keyed_records(dataset, plan.key):
        text = record.text
        ending = "\r\n" if text.endswith("\r\n") else ending
        if record.line == dataset.header_line:
            text = _extended(dataset, text, extra, 0)
        elif record.fields is not None:
            row = spool.take(key) if key and (plan.key or plan.into_source) else None
            if row is not None and plan.policy == "append":
                raise key_exists(plan, key)
            values = {names[name]: value for name, value in (row or {}).items() if name != plan.key}
            text = _updated(dataset, record, values, extra)
            if row is not None:
                is_same = all(
                    plain(record.fields.get(name)) == plain(value) for name, value in values.items()
                )
                written.unchanged += is_same
                written.replaced += not is_same
        yield text
    for row in () if plan.into_source else spool.rows():
        yield "" if text.endswith(("\n", "\r")) else ending
        fields = {names[name]: value for name, value in row.items()}
        columns = [*dataset.columns, *extra]
        text = _csv(dataset, [fields.get(name) for name in columns]) if dataset.delimiter else _json(fields)
        text += ending
        written.added += 1
        yield text


def _updated(dataset: Dataset, record: Record, values: Row, extra: list[str]) -> str:
    fields = record.fields or {}
    if dataset.delimiter:
        width = len(next(csv.reader([record.text], delimiter=dataset.delimiter)))
        added = [values.get(name) for name in extra]
        record = record._replace(text=_extended(dataset, record.text, added, len(dataset.columns) - width))
    for name, value in values.items():
        if name in fields and plain(fields[name]) != plain(value):
            cell = plain(value) if dataset.delimiter else value
            record = record._replace(text=dataset.with_cell(record, name, cell))
        elif name not in fields and not dataset.delimiter:
            members, _, end = record.text.rpartition("}")
            comma = "" if members.rstrip().endswith("{") else ", "
            record = record._replace(text=f"{members}{comma}{_json({name: value})[1:]}{end}")
    return record.text


def _extended(dataset: Dataset, text: str, cells: list[str] | list[object], short_by: int) -> str:
    """A CSV row with more cells, once it is as wide as the header."""
    row, delimiter = text.rstrip("\r\n"), dataset.delimiter or ""
    even = row + delimiter * short_by if short_by >= 0 else row.removesuffix(delimiter * -short_by)
    return even + (_csv(dataset, ["", *cells]) if cells else "") + text[len(row) :]


def _csv(dataset: Dataset, cells: list[object]) -> str:
    text = StringIO()
    csv.writer(text, delimiter=dataset.delimiter or ",").writerow(map(plain, cells))
    return text.getvalue().removesuffix("\r\n")


def _json(fields: Row) -> str:
    return json.dumps(fields, ensure_ascii=False, default=plain)
