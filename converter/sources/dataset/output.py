"""Result rows into a CSV or JSON Lines file, which is replaced in one step."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from converter.model.errors import InputError, UsageError
from converter.sources.cells import match_column, plain
from converter.sources.dataset.file import Dataset, keyed_records, open_dataset, writing_dataset
from converter.sources.outputs import OutputPlan, Preview, Written, check_overwrite, key_exists
from converter.sources.spool import Spool
from converter.system.files import replacing, still_as_now


def existing_dataset(plan: OutputPlan) -> Dataset | None:
    path = Path(plan.output)
    return (
        open_dataset(path, plan.header or plan.columns[0]) if path.exists() and path.stat().st_size else None
    )


def write_dataset(plan: OutputPlan, spool: Spool, is_complete: bool) -> Written:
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


def _merge(dataset: Dataset, plan: OutputPlan, spool: Spool, written: Written) -> None:
    """The file keeps its encoding, separator and title, and every cell that the results do not name."""
    names = {column: match_column(column, dataset.columns) or column for column in plan.columns}
    if plan.key and names[plan.key] not in dataset.columns:
        raise UsageError(f"{dataset.path} has no column {plan.key!r} for the key. See --rename")
    extra = [name for name in names.values() if dataset.delimiter and name not in dataset.columns]
    with replacing(dataset.path, in_place=True, last_check=still_as_now(dataset.path)) as file:
        try:
            for text in _merged(dataset, plan, spool, names, extra, written):
                file.write(
                    text.encode(dataset.encoding, "strict" if dataset.delimiter else "backslashreplace")
                )
        except UnicodeEncodeError as error:
            lacking = error.object[error.start]
            message = f"nothing was written: {dataset.encoding} has no {lacking!r}. Save the file as UTF-8"
            raise InputError(message, path=str(dataset.path)) from None
        if (written.replaced or written.removed or extra) and not plan.apply:
            raise Preview


def _merged(
    dataset: Dataset,
    plan: OutputPlan,
    spool: Spool,
    names: dict[str, str],
    extra: list[str],
    written: Written,
) -> Iterator[str]:
    ending, text = "\n", "\n"
    wider = replace(dataset, columns=(*dataset.columns, *extra))
    for key, record in keyed_records(dataset, plan.key):
        if plan.group and plain((record.fields or {}).get(names[plan.group])) in plan.replaced_groups:
            written.removed += 1
            continue
        text = dataset.widened(record, extra)
        ending = "\r\n" if text.endswith("\r\n") else ending
        if record.fields is not None and key and plan.key and (row := spool.take(key)):
            if plan.policy == "append":
                raise key_exists(plan, key)
            values = {names[name]: value for name, value in row.items() if name != plan.key}
            changed = [name for name in values if plain(record.fields.get(name)) != plain(values[name])]
            for name in values:
                if name in changed or name not in record.fields:
                    text = wider.with_cell(text, name, values[name])
            written.unchanged += not changed
            written.replaced += bool(changed)
        yield text
    for row in spool.rows():
        yield "" if text.endswith(("\n", "\r")) else ending
        fields = {names[name]: value for name, value in row.items()}
        if dataset.delimiter:
            text = dataset.row_text(map(fields.get, wider.columns)) + ending
        else:
            text = json.dumps(fields, ensure_ascii=False, default=plain) + ending
        written.added += 1
        yield text
