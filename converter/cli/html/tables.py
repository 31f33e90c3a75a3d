"""`reqs2ttl html tables`"""

from typing import Annotated

from typer import Context, Option

from converter.cli import source_options as sources
from converter.cli.html.options import OutputTable, WritePolicy, require_output, tell_written
from converter.cli.options import Apply, Format, Jobs, Quiet, Scheduler
from converter.cli.records import print_records
from converter.cli.reporting import Reporter, shared_options


def command(
    context: Context,
    source: sources.Source,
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
        WritePolicy, Option(metavar="append|overwrite", help="What becomes of the staging table's rows.")
    ] = WritePolicy.OVERWRITE,
    apply: Apply = False,
    table: sources.Table = None,
    key: sources.Key = None,
    column: sources.Column = None,
    where: sources.Where = None,
    base_url: sources.BaseUrl = None,
    url_column: sources.UrlColumn = None,
    url_template: sources.UrlTemplate = None,
    fetch: sources.Fetch = False,
    record_format: Format = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    quiet: Quiet = False,
) -> None:
    """Extract tables as column names and rows of strings.

    \b
    Example:
      reqs2ttl html tables pages --caption 'release dates' --output tables
    """
    from converter.jobs.pages.tables import TableRecord, extract_tables, save_tables

    reporter = Reporter(quiet)
    options = shared_options(context)
    options.update(selector=selector, caption=caption, header_rows=header_rows)
    if output:
        written = save_tables(
            output=output,
            output_table=output_table,
            policy=policy.value,
            apply=apply,
            on_finding=reporter,
            **options,
        )
        tell_written(written, quiet)
    else:
        require_output(context, "output_table", "apply")
        print_records(TableRecord._fields, extract_tables(on_finding=reporter, **options), record_format)
    reporter.finish()
