"""The traceability matrix: a row for each requirement and a column for each role."""

from collections.abc import Iterator

from converter.graph.tags import Tag
from converter.graph.tracing import Trace, Tracing
from converter.model.findings import in_source
from converter.model.vocabulary import RQ


def matrix(tracing: Tracing) -> Iterator[list[str]]:
    """The header, then the rows."""
    traces = list(tracing.all())
    roles = sorted({tag.role for trace in traces for tag in trace.tags})
    has_results = tracing.columns.has(RQ.outcome)
    named = any(trace.source for trace in traces)
    yield [
        *("id", "covered", "title", "needs", "lacks", "parents", "children"),
        *roles,
        *["test results"] * has_results,
        *["source"] * named,
    ]
    for trace in traces:
        results = "\n".join(f"{test.outcome}: {test.name}" for test in trace.tests)
        yield [
            trace.id,
            "yes" if trace.covered else "no",
            tracing.build.subject(trace.iri).title[1],
            *map("\n".join, (trace.needs, trace.lacks, trace.parents, trace.children)),
            *("\n".join(_place(tag, trace) for tag in trace.tags if tag.role == role) for role in roles),
            *[results] * has_results,
            *[trace.source or ""] * named,
        ]


def _place(tag: Tag, trace: Trace) -> str:
    place = in_source(f"{tag.path}:{tag.line}", tag.source if tag.source != trace.source else None)
    return f"{place} (outdated)" if tag.outdated else place
