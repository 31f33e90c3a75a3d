"""`reqs2ttl xml extract`"""

from typing import Annotated, Any

from typer import Option

from converter.cli.html.options import OutputTable, WritePolicy, require_output, tell_written
from converter.cli.options import Apply, Format, Namespaces, Quiet, named_values
from converter.cli.records import print_records
from converter.cli.reporting import Reporter
from converter.cli.source_options import FETCH, ROWS, Source, source_options


@source_options(*ROWS, FETCH)
def command(
    source: Source,
    field: Annotated[
        list[str] | None,
        Option(
            "--field", metavar="NAME=XPATH", help="A value to list. Without any, list the paths. Repeatable."
        ),
    ] = None,
    namespace: Namespaces = None,
    output: Annotated[
        str | None,
        Option(metavar="DEST", help="Write the records to a .csv or .jsonl file or a database."),
    ] = None,
    output_table: OutputTable = None,
    policy: Annotated[
        WritePolicy | None, Option(help="What becomes of rows that DEST has already. Default: overwrite.")
    ] = None,
    apply: Apply = False,
    format: Format = None,
    quiet: Quiet = False,
    **options: Any,
) -> None:
    """List each document's values by XPath, or the paths that occur.

    \b
    Example:
      reqs2ttl xml extract preferences.db --table preferences --column preferences_xml \\
        --field theme=/preferences/theme
    """
    from converter.jobs.xml.extract import extract_fields, extract_paths, save_fields

    fields = named_values(field, "--field", "NAME=XPATH")
    namespaces = named_values(namespace, "--namespace", "PREFIX=URI")
    reporter = Reporter(quiet)
    options.update(source=source, on_finding=reporter)
    if output and output != "-":
        options.update(output_table=output_table, policy=policy and policy.value, apply=apply)
        tell_written(save_fields(fields=fields, output=output, namespaces=namespaces, **options), quiet)
        reporter.finish()
    require_output(output_table=output_table, policy=policy, apply=apply)
    if fields:
        records = extract_fields(fields=fields, namespaces=namespaces, **options)
        print_records(["document", *fields], (list(record.values()) for record in records), format)
    else:
        paths = extract_paths(**options)
        print_records(["path", "count", "documents"], (list(path.values()) for path in paths), format)
    reporter.finish()
