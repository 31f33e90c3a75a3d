"""The findings that need no SHACL: of the conversion, of bundled queries, and of the last build."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from converter.graph.build import Build
from converter.graph.bundled import bundled_rows
from converter.graph.last_build import LastBuild, last_build
from converter.graph.trace_findings import trace_findings
from converter.graph.translations import MISMATCH
from converter.model.findings import Finding, in_source
from converter.model.settings.check import DEFAULT_SEVERITY, CheckSettings
from converter.store.directory import DataDirectory


class _Rule(NamedTuple):
    code: str
    query: str
    message: str  # with the query's columns


_RULES = (
    _Rule("missing-translation", "missing", "{id} has no {holder} in {language}"),
    _Rule("untranslated", "untranslated", "{id} should be in {language} here, but the text is in {actual}"),
    _Rule(
        "outdated-translation",
        "outdated",
        "{id} may be out of date in {language}: its original in {original} was edited later",
    ),
    _Rule("translation-mismatch", "mismatches", "{id} disagrees with its original: " + MISMATCH),
    _Rule(
        "different-ids",
        "different-ids",
        "the IDs in {language} largely differ from the original's, so {ids} of its items are left out",
    ),
    _Rule("dangling-include", "dangling-includes", "the included file does not exist: {href}"),
    _Rule("dangling-link", "dangling-links", "there is no such requirement: {href}"),
    _Rule("suspect-link", "suspect-links", "{id} may be out of date: its parent {parent} was reworded later"),
    _Rule("orphan", "orphans", "{id} is in no document"),
    _Rule("placeholder", "placeholders", "{id} is empty or says only TODO in {language}"),
)
# Each of their rows depends only on the unit that has the row's `id`.
LOCAL_QUERIES = ("missing", "untranslated", "outdated", "mismatches", "placeholders")

Rows = Iterable[dict[str, str]]


def rule_findings(build: Build, answered: Mapping[str, Rows] | None = None) -> Iterator[Finding]:
    """`answered` has the rows of the queries that need not be asked."""
    numbered_otherwise = _numbered_otherwise(build)
    for code, query, message in _RULES:
        severity = DEFAULT_SEVERITY[code] or "error"
        for row in answered[query] if answered and query in answered else bundled_rows(build, query):
            if (
                code == "missing-translation"
                and (row["id"], row["language"], row["source"]) in numbered_otherwise
            ):
                continue
            # What concerns a whole file stands at its first line, where an editor can open it.
            line = int(row.get("line") or 1)
            text = message.format(**row, holder="text" if row.get("line") else "file")
            yield Finding(code, severity, row["path"], line, in_source(text, row["source"]))
    yield from trace_findings(build)


def _numbered_otherwise(build: Build) -> set[tuple[str, ...]]:
    """Each ID, language and source that the one finding `different-ids` stands for."""
    query = """SELECT ?id ?language (COALESCE(?name, "") AS ?source) {
        ?file rq:otherIds ?count ; rq:language ?language .
        ?document rq:hasSource ?file ; oslc_rm:uses/dcterms:identifier ?id
        OPTIONAL { ?document rq:sourceName ?name } }"""
    return set(map(tuple, build.select(query)))


def last_run_findings(directory: DataDirectory) -> Iterator[Finding]:
    return findings_of_run(last_build(directory))


def findings_of_run(last: LastBuild | None) -> Iterator[Finding]:
    """What a build could not read kept its old triples, so the graph alone would look sound."""
    if not last:
        return
    run = last.report
    # Files that were not read belong to no unit, so the graph holds no finding about them.
    yield from (each for each in run.findings if each.severity == "error" or each.code == "unknown-language")
    for source in run.sources:
        if source.failure:
            message = f"the last build could not read this source: {source.failure}"
            yield Finding("failed-build", "error", source.source, None, message)
    if run.failure:
        cause, _, details = run.failure.partition("\n")
        message = f"the last build failed: {cause}" + (" see `reqs2ttl status`" if details else "")
        yield Finding("failed-build", "error", "reqs2ttl build", None, message)
    elif run.exit_code is None:
        state = "is running" if last.outcome == "running" else "was killed"
        message = f"the build of {run.started} {state}; this check is of the one before"
        yield Finding("unfinished-build", "info", "reqs2ttl build", None, message)


def graph_findings(build: Build) -> list[Finding]:
    """All findings but those of SHACL, which take far longer."""
    settings = CheckSettings(**build.check_settings())
    return settled([*build.findings(), *rule_findings(build)], settings)


def settled(findings: Iterable[Finding], settings: CheckSettings) -> list[Finding]:
    """With the team's severities, each once, by place."""
    kept = set()
    for finding in findings:
        level = settings.severity.get(finding.code, finding.severity)
        if level != "off":
            kept.add(finding if level == finding.severity else replace(finding, severity=level))
    return sorted(kept, key=lambda f: (f.path, f.line or 0, f.code, f.message, f.severity))
