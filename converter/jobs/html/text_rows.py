"""The columns, key and policy with which `html text` writes rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from converter.jobs.html.outputs import is_database, is_source
from converter.model.documents import Document, SourceOptions
from converter.model.errors import UsageError
from converter.sources.base import Source
from converter.sources.cells import find_column, match_column
from converter.sources.outputs import OutputPlan, Policy, Row

TEXT_TABLE = "html_text"


@dataclass(frozen=True)
class TextRows:
    plan: OutputPlan
    copied: dict[str, str]  # the name of a source's column, by its name in the output
    result: str
    into_source: bool

    @property
    def needs_fields(self) -> bool:
        return bool(self.copied)

    def row(self, document: Document, text: str | None) -> tuple[str | None, Row]:
        row: Row = {self.plan.key: document.key} if self.plan.key else {}
        row |= {name: (document.fields or {}).get(column) for name, column in self.copied.items()}
        row[self.result] = text
        return document.key if self.plan.key else None, row


def result_field(fetch: bool) -> str:
    return "markdown_url" if fetch else "processed_text"


def text_rows(
    pages: Source,
    output: str,
    table: str | None,
    policy: Policy | None,
    apply: bool,
    keep: Sequence[str],
    rename: Mapping[str, str],
) -> TextRows:
    source = pages.options
    if output == source.source and source.table:
        table = table or source.table
    elif is_database(output):
        table = table or (source.table if is_source(source, output, source.table) else TEXT_TABLE)
    into_source = is_source(source, output, table)
    columns, key = pages.columns_and_key()
    result = result_field(source.fetch)
    renamed = {find_column(old, {*columns, result}, "the result"): new for old, new in rename.items()}
    kept = (
        [name for name in columns if name != result]
        if "*" in keep
        else [find_column(name, columns, "the source") for name in keep]
    )
    passed = [name for name in dict.fromkeys([*kept, *renamed]) if name not in (key, result)]
    if into_source:
        _check_into_source(source, policy, renamed, result, key)
    names = [renamed.get(name, name) for name in (*([key] if key else []), *passed, result)]
    if len({name.casefold() for name in names}) < len(names):
        raise UsageError(f"the output's columns must differ, but are: {', '.join(names)}. See --rename")
    policy = policy if policy and not into_source else "update" if key else "append"
    header = names[0] if key else names[-1]
    plan = OutputPlan(
        output, table, tuple(names), names[0] if key else None, policy, apply, header, pages.path
    )
    copied = [key, *passed] if key and key in columns and source.column else passed
    return TextRows(plan, {renamed.get(name, name): name for name in copied}, names[-1], into_source)


def _check_into_source(
    source: SourceOptions, policy: Policy | None, renamed: dict[str, str], result: str, key: str | None
) -> None:
    if not source.column:
        raise UsageError("--output would replace the source. To add a column to it, give --column")
    if source.table and not key:
        raise UsageError(f"writing to {source.table} needs a unique column: name it with --key")
    if policy not in (None, "update"):
        raise UsageError(f"writing to the source allows only --policy update, not {policy}")
    if renamed.keys() - {result}:
        raise UsageError(f"writing to the source, only {result} can be renamed")
    needed = [name for name in (source.column, key, source.url_column) if name]
    if taken := match_column(renamed.get(result, result), needed):
        raise UsageError(f"the result would replace the source's column {taken}. See --rename")
