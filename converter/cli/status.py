from typing import Annotated

from typer import Option

from converter.cli.options import Data, Quiet, RecordFormat
from converter.cli.output import print_error, printable


def command(
    format: Annotated[
        RecordFormat,
        Option("--format", help="table is a report to read, json has all of it, csv only the coverage."),
    ] = RecordFormat.TABLE,
    data: Data = None,
    quiet: Quiet = False,
) -> None:
    """Show the last build, its failures and translation coverage.

    \b
    Example:
      reqs2ttl status --format json
    """
    import json
    from dataclasses import asdict, astuple, fields

    from converter.cli.records import print_records
    from converter.cli.summary import source_line
    from converter.graph.coverage import Coverage
    from converter.jobs.status import status

    found = status(data=data)
    run = found.last_run
    columns = [*(field.name for field in fields(Coverage)), "percent"]
    rows = [(*astuple(language), language.percent) for language in found.coverage]
    if format is RecordFormat.JSON:
        print(json.dumps(asdict(found), indent=2, ensure_ascii=False))
    elif format is RecordFormat.CSV:
        print_records(columns, rows, format)
    elif quiet:
        for failure in run.failures():
            print_error(failure)
    else:
        lines = [
            f"Last build: {run.started}, {found.outcome}"
            + (f" (exit {run.exit_code})" if run.exit_code else "")
        ]
        if not run.ok:
            lines.append(f"Last success: {run.last_success or 'none'}")
        if run.seconds is not None:
            lines.append(f"Files: {run.written:,} written, {run.removed:,} removed, in {run.seconds:.1f} s")
        print(printable("\n".join([*lines, *map(source_line, run.sources), *run.failures()])))
        if rows:
            print_records(columns, rows, format)
