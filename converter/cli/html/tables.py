"""`reqs2ttl html tables`"""

from typing import Annotated, Any

from typer import Option

from converter.cli.html.options import OutputTable, WritePolicy, require_output, tell_written
from converter.cli.options import Apply, Format, Quiet
from converter.cli.records import print_records
from converter.cli.reporting import Reporter
from converter.cli.source_options import PAGES, Source, source_options


@source_options(*PAGES)
def command(
    source: Source,
    selector: Annotated[
        str | None, Option(metavar="CSS", help="Only the tables that match this, or lie inside a match.")
    ] = None,
    caption: Annotated[
        str | None, Option(metavar="TEXT", help="Only the tables with this in their caption.")
    ] = None,
    header_rows: Annotated[
        int | None,
        Option(min=0, metavar="N", help="The number of header rows. Default: as the markup tells."),
    ] = None,
    output: Annotated[
        str | None,
        Option(metavar="DEST", help="A folder for a CSV file each, or a database for a staging table."),
    ] = None,
    output_table: OutputTable = None,
    policy: Annotated[
        WritePolicy,
        Option(help="What becomes of staged rows. update replaces a document's, and skips parsed pages."),
    ] = WritePolicy.OVERWRITE,
    wide: Annotated[
        bool, Option("--wide", help="Stage a column for each of the table's own, not a row for each cell.")
    ] = False,
    apply: Apply = False,
    record_format: Format = None,
    quiet: Quiet = False,
    **options: Any,
) -> None:
    """Extract tables as column names and rows of strings.

    \b
    Example:
      reqs2ttl html tables pages --caption 'release dates' --output tables
    """
    from converter.jobs.html.tables import TableRecord, extract_tables, save_tables

    reporter = Reporter(quiet)
    options.update(
        source=source, on_finding=reporter, selector=selector, caption=caption, header_rows=header_rows
    )
    if output and output != "-":
        written = save_tables(
            output=output,
            output_table=output_table,
            policy=policy.value,
            apply=apply,
            wide=wide,
            **options,
        )
        tell_written(written, quiet)
    else:
        require_output(output_table=output_table, apply=apply, wide=wide)
        print_records(TableRecord._fields, extract_tables(**options), record_format)
    reporter.finish()
