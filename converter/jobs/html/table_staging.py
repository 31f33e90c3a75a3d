"""Tables into a staging table or file, which can be filled again and again while pages arrive."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from hashlib import blake2b

from converter.jobs.html.outputs import Failures, check_destination, write_rows
from converter.jobs.html.parsed_pages import ParsedPages
from converter.jobs.html.table_rows import CellRows, NumberedTable, WideRows
from converter.model.documents import Document
from converter.model.errors import InputError
from converter.model.findings import Finding
from converter.sources.base import Documents
from converter.sources.cells import plain
from converter.sources.output_rows import output_columns, output_rows
from converter.sources.outputs import OutputPlan, Row, Written
from converter.sources.spool import Spool, spooled

ReadTables = Callable[[Documents], Iterable[tuple[Document, list[NumberedTable]]]]


def stage_tables(
    pages: Documents,
    read: ReadTables,
    options: object,
    layout: CellRows,
    plan: OutputPlan,
    failures: Failures,
) -> Written:
    """`options` are those of `read`. All rows are written, or none."""
    is_update = plan.policy == "update"
    check_destination(plan)
    earlier = output_rows(plan, ["document"]) if is_update else ()
    staged = Counter(plain(row.get("document")) for row in earlier)
    parsed = ParsedPages(plan, (options, layout.columns), staged)
    due = _DuePages(parsed)
    results = _noted(read(due.among(pages) if is_update else pages), layout, parsed)
    with spooled(results) as spool:
        plan = replace(plan, columns=layout.columns)
        if plan.policy == "append":
            _refuse_staged_tables(plan, spool)
        same = _unchanged_pages(plan, spool, layout, staged)
        changed = frozenset(page["name"] for page in spool.rows() if is_update) - same
        rows = (
            (None, row)
            for page in spool.rows()
            if page["name"] not in same
            for row in layout.rows(page["name"], page["tables"])
        )
        is_idle = bool(staged) and not changed
        if plan.apply and not is_idle:
            parsed.withdraw(failures)
        written = Written() if is_idle else write_rows(replace(plan, replaced_groups=changed), rows, failures)
    written.unchanged += sum(staged[name] for name in same)
    written.skipped = due.skipped
    if not written.is_preview:
        parsed.save(failures)
    return written


class _DuePages:
    def __init__(self, parsed: ParsedPages) -> None:
        self._parsed = parsed
        self.skipped = 0

    def among(self, pages: Documents) -> Documents:
        seen = set()
        for page in pages:
            if isinstance(page, Finding):
                yield page
                continue
            if (name := _name_of(page)) in seen:
                raise InputError(f"nothing was written: several documents have the key {name!r}")
            seen.add(name)
            if self._parsed.has(name, page):
                self.skipped += 1
            else:
                yield page


def _name_of(page: Document) -> str:
    """The key as a database gives it back."""
    return page.key.encode(errors="replace").decode()


def _noted(
    results: Iterable[tuple[Document, list[NumberedTable]]], layout: CellRows, parsed: ParsedPages
) -> Iterator[tuple[None, Row]]:
    for page, tables in results:
        name = _name_of(page)
        layout.note(name, tables)
        parsed.add(name, page, layout.count(tables))
        yield None, {"name": name, "tables": tables}


def _refuse_staged_tables(plan: OutputPlan, spool: Spool) -> None:
    rows = output_rows(plan, ["document", "table_no"])
    staged = {(plain(row.get("document")), plain(row.get("table_no"))) for row in rows}
    for page in spool.rows() if staged else ():
        for number, _, _ in page["tables"]:
            if (page["name"], str(number)) in staged:
                message = f"nothing was written: its table {number} is staged already. Use --policy update"
                raise InputError(message, path=page["name"])


def _unchanged_pages(plan: OutputPlan, spool: Spool, layout: CellRows, staged: Counter[str]) -> set[str]:
    """The pages that were parsed again, and gave the very rows that are staged."""
    differences = {
        page["name"]: sum(map(_row_digest, layout.rows(page["name"], page["tables"])))
        for page in (spool.rows() if staged else ())
        if page["name"] in staged
    }
    if differences:
        # A column that the page has lost must count too.
        columns = output_columns(plan) if isinstance(layout, WideRows) else plan.columns
        for row in output_rows(plan, columns):
            if (name := plain(row.get("document"))) in differences:
                differences[name] -= _row_digest(row)
    return {name for name, difference in differences.items() if not difference}


def _row_digest(row: Row) -> int:
    """A number, so that rows can be summed in any order."""
    cells = sorted((name.casefold(), text) for name, value in row.items() if (text := plain(value)))
    return int.from_bytes(blake2b(ascii(cells).encode(), digest_size=16).digest())
