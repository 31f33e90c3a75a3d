"""The findings that need no SHACL: the answers of bundled queries, and what the last build left undone."""

from collections.abc import Iterator
from typing import NamedTuple

from pyoxigraph import Store

from converter.graph.bundled import bundled_rows
from converter.model.findings import Finding
from converter.model.settings.check import DEFAULT_SEVERITY
from converter.store.last_run import BuildReport


class _Rule(NamedTuple):
    code: str
    query: str
    message: str  # with the query's columns


_RULES = (
    _Rule("missing-translation", "missing", "{id} has no file in {language}"),
    _Rule("untranslated", "untranslated", "{id} should be in {language} here, but the text is in {actual}"),
    _Rule(
        "outdated-translation",
        "outdated",
        "{id} may be out of date in {language}: another language was edited later",
    ),
    _Rule("dangling-include", "dangling-includes", "the included file does not exist: {href}"),
    _Rule("dangling-link", "dangling-links", "there is no such requirement: {href}"),
    _Rule("orphan", "orphans", "{id} is in no document"),
    _Rule("placeholder", "placeholders", "{id} is empty or says only TODO in {language}"),
)


def rule_findings(store: Store) -> Iterator[Finding]:
    for code, query, message in _RULES:
        severity = DEFAULT_SEVERITY[code] or "error"
        for row in bundled_rows(store, query):
            # What concerns a whole file stands at its first line, where an editor can open it.
            line = int(row.get("line", 1))
            yield Finding(
                code, severity, row["path"], line, in_source(message.format_map(row), row["source"])
            )


def in_source(message: str, name: str | None) -> str:
    """Two repositories may have a file of one path."""
    return f"{message} (source {name})" if name else message


def last_run_findings(run: BuildReport | None) -> Iterator[Finding]:
    """What a build could not read kept its old triples, so the graph alone would look sound."""
    if run is None:
        return
    yield from (finding for finding in run.findings if finding.severity == "error")
    for source in run.sources:
        if source.failure:
            message = f"the last build could not read this source: {source.failure}"
            yield Finding("failed-build", "error", source.source, None, message)
    if run.failure:
        cause, _, details = run.failure.partition("\n")
        message = f"the last build failed: {cause}" + (" see `reqs2ttl status`" if details else "")
        yield Finding("failed-build", "error", "reqs2ttl build", None, message)
    elif run.exit_code is None:
        message = f"the build of {run.started} is running or was killed; this check is of the one before"
        yield Finding("unfinished-build", "info", "reqs2ttl build", None, message)
