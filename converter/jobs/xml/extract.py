"""`xml extract`: named fields as records, or the paths that there are to choose from."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Unpack

from converter.jobs.html.outputs import Failures, is_database, is_source, takes_rows, write_rows
from converter.jobs.workers import Workers
from converter.jobs.workers.documents import OnFinding, log_finding, map_source
from converter.model.credentials import redact
from converter.model.documents import Document, SourceKeywords, SourceOptions
from converter.model.errors import UsageError
from converter.model.findings import Finding
from converter.sources.base import Source
from converter.sources.outputs import OutputPlan, Policy, Written
from converter.sources.resolve import resolve_source
from converter.xml.parsing import SUFFIXES, Element, parse
from converter.xml.paths import count_paths
from converter.xml.xpath import Selector, no_match, selector

FIELDS_TABLE = "xml_fields"
MAX_PATHS = 100_000


def extract_fields(
    source: str | os.PathLike[str],
    fields: Mapping[str, str],
    *,
    namespaces: Mapping[str, str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    on_finding: OnFinding = log_finding,
    **source_options: Unpack[SourceKeywords],
) -> Iterator[dict[str, Any]]:
    """A record for each document. A field is None, a string or, with several matches, a list."""
    if "document" in fields:
        raise UsageError("`document` is the record's own key; give the field another name")
    selectors = {name: selector(xpath, namespaces or {}) for name, xpath in fields.items()}
    origin = resolve_source(SourceOptions(source=os.fspath(source), **source_options))
    results = _each_tree(origin, _fields, selectors, Workers(jobs, scheduler), on_finding)

    def records() -> Iterator[dict[str, Any]]:
        unmatched = list(fields)
        for key, values in results:
            if unmatched:
                unmatched = [name for name in unmatched if values[name] is None]
            yield {"document": key, **values}
        for name in unmatched:
            on_finding(no_match(fields[name]))

    return records()


def save_fields(
    source: str | os.PathLike[str],
    fields: Mapping[str, str],
    output: str | os.PathLike[str],
    *,
    output_table: str | None = None,
    policy: Policy | None = None,
    apply: bool = False,
    namespaces: Mapping[str, str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    on_finding: OnFinding = log_finding,
    **source_options: Unpack[SourceKeywords],
) -> Written:
    """Writes the records to a CSV or JSON Lines file or a table. Existing rows change only with `apply`."""
    place, origin = (
        os.fspath(output),
        resolve_source(SourceOptions(source=os.fspath(source), **source_options)),
    )
    if not fields:
        raise UsageError("--output needs at least one --field")
    if not takes_rows(place, output_table):
        raise UsageError(f"--output must be a .csv, .tsv or .jsonl file or a database, not {place}")
    table = output_table or FIELDS_TABLE if is_database(place) else None
    if is_source(origin.options, place, table):
        raise UsageError("--output would replace the source")
    # Unless rows are to be merged, the output is what would be printed, and may repeat a key as that does.
    columns, key = ("document", *fields), "document" if policy in ("append", "update") else None
    plan = OutputPlan(place, table, columns, key, policy or "overwrite", apply, original=origin.path)
    failures = Failures(on_finding)
    records = extract_fields(
        source,
        fields,
        namespaces=namespaces,
        jobs=jobs,
        scheduler=scheduler,
        on_finding=failures,
        **source_options,
    )
    return write_rows(plan, ((key and record[key], record) for record in records), failures)


def extract_paths(
    source: str | os.PathLike[str],
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    on_finding: OnFinding = log_finding,
    **source_options: Unpack[SourceKeywords],
) -> list[dict[str, Any]]:
    """Each path, with the number of its matches and of the documents that have it."""
    origin = resolve_source(SourceOptions(source=os.fspath(source), **source_options))
    matches: Counter[str] = Counter()
    documents: Counter[str] = Counter()
    for key, paths in _each_tree(origin, _paths, None, Workers(jobs, scheduler), on_finding):
        matches.update(paths)
        documents.update(paths.keys())
        if len(matches) > MAX_PATHS:
            message = f"more than {MAX_PATHS:,} different paths; the counts end with this document"
            on_finding(Finding("too-many-paths", "error", key, None, message))
            break
    return [{"path": path, "count": matches[path], "documents": documents[path]} for path in sorted(matches)]


def _fields(selectors: Mapping[str, Selector], root: Element) -> dict[str, Any]:
    found = ((name, chosen.values(root)) for name, chosen in selectors.items())
    return {name: values[0] if len(values) == 1 else values or None for name, values in found}


def _paths(_: None, root: Element) -> dict[str, int]:
    return dict(count_paths(root))


def _each_tree(
    source: Source, function: Callable[..., Any], context: object, workers: Workers, tell: OnFinding
) -> Iterator[tuple[str, Any]]:
    """Opens the source at once, so that a wrong option fails before anything is printed."""
    found = map_source(_on_tree, (function, context), source, SUFFIXES, workers, tell)

    def results() -> Iterator[tuple[str, Any]]:
        empty = 0
        for key, result in found:
            if result is None:
                empty += 1
            else:
                yield key, result
        if empty:
            place = source.options.table or redact(source.options.source)
            tell(Finding("empty", "info", place, None, f"NULL or empty, and skipped: {empty:,}"))

    return results()


def _on_tree(work: tuple[Callable[..., Any], object], document: Document) -> Any:
    function, context = work
    if not document.content or document.content.isspace():
        return None
    return function(context, parse(document.content))
