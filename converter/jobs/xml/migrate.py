"""`xml migrate`: map the values at an XPath, in place."""

import os
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from converter.jobs.rewrite import Chain, Rewrite, RewriteCounts, rewrite_documents
from converter.jobs.workers import Workers
from converter.jobs.workers.documents import OnFinding, log_finding, map_documents
from converter.jobs.xml.maps import ValueMap, checked_map, map_from_file, map_from_table
from converter.model.documents import SourceOptions, size_of
from converter.model.errors import UsageError
from converter.model.findings import Finding
from converter.sources.base import Source
from converter.sources.dataset.map_headers import header_or_values
from converter.sources.resolve import resolve_source
from converter.xml.migration import Migration, map_values, mapped_values, selected_nodes
from converter.xml.parsing import SUFFIXES, parse
from converter.xml.xpath import Selector, no_match, selector

PathLike = str | os.PathLike[str]

_SAMPLES = 10


@dataclass
class MigrationReport:
    counts: RewriteCounts = field(default_factory=RewriteCounts)
    mapped: Counter[tuple[str, str]] = field(default_factory=Counter)  # values, by (old, new)
    unmapped: int = 0  # values that the XPath found and the map leaves alone
    unused: list[str] = field(default_factory=list)  # old values of the map that were not found
    samples: list[tuple[str, str, str]] = field(default_factory=list)  # (document, old, new)


def migrate(
    source: PathLike,
    *,
    xpath: str,
    map: PathLike | Mapping[str, str] | None = None,
    map_table: str | None = None,
    table: str | None = None,
    records: str | None = None,
    key: str | None = None,
    column: str | None = None,
    where: str | None = None,
    namespaces: Mapping[str, str] | None = None,
    apply: bool = False,
    output: PathLike | None = None,
    replace: bool = False,
    journal: PathLike | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    on_finding: OnFinding = log_finding,
    on_progress: Callable[[int, int | None], object] = lambda done, total: None,
) -> MigrationReport:
    """Previews, unless given `apply` or `output`. `map` is a CSV file or a dict of old and new values."""
    options = SourceOptions(
        source=os.fspath(source), table=table, records=records, key=key, column=column, where=where
    )
    origin = resolve_source(options)
    chosen = selector(xpath, namespaces or {})
    selected_nodes(chosen, parse("<probe/>"))
    values = _value_map(options, map, map_table)
    _refuse_dropped_values(origin, values, chosen, Workers(jobs, scheduler))
    report = MigrationReport()
    steps = values.chain()
    seen: set[str] = set()

    def note(document: str, found: list[str]) -> None:
        for old in found:
            new = values.new_values.get(old)
            if new is not None or old == values.header:
                seen.add(old)
            if new is None or new == old:
                report.unmapped += 1
            else:
                report.mapped[old, new] += 1
                if len(report.samples) < _SAMPLES:
                    report.samples.append((document, old, new))

    described = repr([chosen.written, chosen.namespaces, sorted(values.new_values.items())])
    report.counts = rewrite_documents(
        origin,
        Rewrite(
            map_values,
            Migration(chosen, values.new_values),
            SUFFIXES,
            sha256(described.encode()).hexdigest(),
            chain=steps and Chain(values.name, steps, mapped_values),
            map_file=None if map is None or isinstance(map, Mapping) else Path(map),
        ),
        output=Path(output) if output else None,
        replace=replace,
        apply=apply,
        journal=Path(journal) if journal else None,
        workers=Workers(jobs, scheduler),
        on_details=note,
        on_finding=on_finding,
        on_progress=on_progress,
    )
    if values.header in seen and values.header not in values.new_values:
        message = f"the row that starts with {values.header!r} was read as the header, but that value occurs"
        on_finding(
            Finding("header-or-value", "warning", values.name, None, f"{message}; put old,new above it")
        )
    if not (report.counts.done_before or report.counts.failed):
        report.unused = [old for old in values.new_values if old not in seen]
        if not report.mapped and not report.unmapped:
            on_finding(no_match(xpath))
    return report


def _refuse_dropped_values(source: Source, values: ValueMap, chosen: Selector, workers: Workers) -> None:
    """A row in doubt is harmless to leave out only if it would map nothing."""
    rows = {cell: row for row in values.doubtful for cell in row.cells if cell not in values.new_values}
    if not rows:
        return
    documents = (item for item in source.documents(SUFFIXES) if size_of(item))
    for _, result in map_documents(map_values, Migration(chosen, {}), documents, workers, lambda _: None):
        if row := next((rows[value] for value in result.details if value in rows), None):
            raise header_or_values(row, values.name)


def _value_map(
    source: SourceOptions, given: PathLike | Mapping[str, str] | None, table: str | None
) -> ValueMap:
    if table and given is None:
        if not source.table:
            raise UsageError("--map-table needs SOURCE to be a database; use --map for a CSV file")
        return map_from_table(source.source, table)
    if table or given is None:
        raise UsageError("give either --map or --map-table")
    if isinstance(given, Mapping):
        return checked_map("map", ((0, old.strip(), new.strip()) for old, new in given.items()))
    return map_from_file(Path(given))
