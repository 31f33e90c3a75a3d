"""`reqs2ttl check`."""

from collections import Counter
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option

from converter.cli.options import Data, Jobs, Quiet, RecordFormat, named_values
from converter.cli.output import count, printable, say
from converter.model.errors import ExitCode

_COLUMNS = ("code", "severity", "path", "line", "message")


class FindingFormat(StrEnum):
    TEXT = "text"
    TABLE = "table"
    CSV = "csv"
    JSON = "json"
    GITHUB = "github"


def command(
    shapes: Annotated[
        list[Path] | None,
        Option("--shapes", metavar="FILE", help="SHACL shapes to add to the bundled ones. Repeatable."),
    ] = None,
    severity: Annotated[
        list[str] | None,
        Option(
            "--severity",
            metavar="CODE=LEVEL",
            help="Make a kind of finding an error, warning or info, or turn it off. Repeatable.",
        ),
    ] = None,
    strict: Annotated[bool, Option("--strict", help="Fail on warnings too.")] = False,
    since: Annotated[
        str | None,
        Option(
            "--since", metavar="REF", help="Only the findings that are new since this branch, tag or commit."
        ),
    ] = None,
    chosen: Annotated[FindingFormat, Option("--format", help="How to print findings.")] = FindingFormat.TEXT,
    jobs: Jobs = None,
    data: Data = None,
    quiet: Quiet = False,
) -> None:
    """Find missing and outdated translations, broken links and more.

    Reads the newest build and leaves it as it is. Exits with 1 if it finds an error.

    \b
    Example:
      reqs2ttl check --strict --severity orphan=off --shapes team.ttl
    """
    from converter.cli.records import print_records
    from converter.jobs.check import check

    pairs = [pair.lower() for pair in severity or ()]
    levels: Any = named_values(pairs, "--severity", "CODE=LEVEL, such as orphan=error")
    report = check(
        data=data,
        shapes=shapes or (),
        severity=levels,
        strict=strict,
        since=since,
        jobs=jobs,
        warn=lambda message: say(message, quiet),
    )
    shown = report.failing if quiet else report.findings
    if chosen is FindingFormat.TEXT:
        for finding in shown:
            print(printable(str(finding).replace("\n", " ")))
    elif chosen is FindingFormat.GITHUB:
        from converter.jobs.check.annotations import annotations

        for annotation in annotations(shown, data):
            print(printable(annotation))
    else:
        rows = ([getattr(finding, column) for column in _COLUMNS] for finding in report.findings)
        print_records(_COLUMNS, rows, RecordFormat(chosen))
    tally = Counter(finding.severity for finding in report.findings)
    totals = f"{count(tally['error'], 'error')}, {count(tally['warning'], 'warning')}"
    say(f"{'Passed' if report.ok else 'Failed'}: {totals}{f' since {since}' if since else ''}.", quiet)
    if not report.ok:
        raise Exit(ExitCode.INPUT)
