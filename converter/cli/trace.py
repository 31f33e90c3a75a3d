import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from converter.cli.options import Data, Format, Quiet, RecordFormat
from converter.cli.output import count, printable, say

if TYPE_CHECKING:
    from converter.graph.tracing import Trace

_COLUMNS = (
    "id",
    "covered",
    "lacks",
    "tags",
    "needs",
    "deeply_covered",
    "tests",
    "parents",
    "children",
    "source",
)


def command(
    id: Annotated[str | None, Argument(metavar="[ID]", help="Only this requirement, with its tree.")] = None,
    format: Format = None,
    data: Data = None,
    quiet: Quiet = False,
) -> None:
    """Show the code and tests of each requirement, and what it lacks.

    With an ID, it shows that requirement, all above it and all below it.

    \b
    Example:
      reqs2ttl trace FR-001
    """
    from converter.cli.records import print_records
    from converter.jobs.trace import trace

    traces = trace(id, data=data, warn=lambda message: say(message, quiet))
    if format is RecordFormat.TABLE or (format is None and sys.stdout.isatty()):
        for each in traces:
            print(printable("\n".join(_lines(each))))
    else:
        columns = (*_COLUMNS, "level") if id else _COLUMNS
        print_records(columns, ([_plain(getattr(each, name)) for name in columns] for each in traces), format)
    lacking, tags = sum(bool(each.lacks) for each in traces), sum(len(each.tags) for each in traces)
    summary = f"{count(len(traces), 'requirement')}, {count(tags, 'tag')}, {lacking:,} uncovered"
    untagged = sum(not (each.covered or each.lacks) for each in traces)
    say(summary + f", {untagged:,} with neither needs nor tags" * bool(untagged), quiet)


def _plain(value: object) -> object:
    """Tags and tests as objects, without the fields that are not set."""
    if not isinstance(value, list):
        return value
    return [each if isinstance(each, str) else {k: v for k, v in vars(each).items() if v} for each in value]


def _lines(trace: "Trace") -> Iterator[str]:
    indent = "  " * abs(trace.level)
    arrow = "↑ " if trace.level < 0 else "↓ " if trace.level else ""
    if trace.lacks:
        verdict = f"lacks {', '.join(trace.lacks)}"
    elif trace.covered and not trace.deeply_covered:
        verdict = "not covered further down"
    else:
        verdict = "covered" if trace.covered else "no tags"
    if any(test.outcome == "failed" for test in trace.tests):
        verdict += "; a test failed"
    yield f"{indent}{arrow}{trace.id}{f' ({trace.source})' if trace.source else ''}: {verdict}"
    for tag in trace.tags:
        other = f" ({tag.source})" if tag.source not in (None, trace.source) else ""
        yield f"{indent}    {tag.role:7} {tag.path}:{tag.line}{other}{' (outdated)' * tag.outdated}"
    for test in trace.tests:
        yield f"{indent}    {test.outcome:7} {test.name}"
