"""`reqs2ttl html text`"""

from typing import Annotated, Any

from typer import Option

from converter.cli.html.options import OutputTable, WritePolicy, require_output, tell_written
from converter.cli.options import Apply, Format, Quiet, named_values
from converter.cli.records import print_records
from converter.cli.reporting import Reporter
from converter.cli.source_options import PAGES, Journal, Replace, Source, source_options
from converter.model.documents import SourceOptions


@source_options(*PAGES)
def command(
    source: Source,
    output: Annotated[
        str | None, Option(metavar="DEST", help="A folder, a .md, .csv or .jsonl file, a database, or -.")
    ] = None,
    output_table: OutputTable = None,
    policy: Annotated[
        WritePolicy | None,
        Option(help="What becomes of existing rows. Default: update with a key, else append."),
    ] = None,
    apply: Apply = False,
    replace: Replace = False,
    journal: Journal = None,
    keep: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="Pass this column through; * for all. Repeatable.")
    ] = None,
    rename: Annotated[
        list[str] | None,
        Option(metavar="OLD=NEW", help="Write a column or the result under another name. Repeatable."),
    ] = None,
    links: Annotated[bool, Option("--links", help="Keep the links and pictures of long pages too.")] = False,
    selector: Annotated[
        str | None, Option(metavar="CSS", help="The main part of each page. Default: it is found.")
    ] = None,
    record_format: Format = None,
    quiet: Quiet = False,
    **options: Any,
) -> None:
    """Write the main text of pages and Word files as Markdown.

    Navigation and adverts are left out. Without --output, a file or URL gives NAME_html_body_extraction.md
    in the current folder. Other sources, or any with --format, are printed; --apply writes the result into
    a table or dataset.

    \b
    Example:
      reqs2ttl html text forum.db --table posts --column body --apply
    """
    from converter.jobs.html.text import extract_text, save_text
    from converter.jobs.html.text_rows import result_field
    from converter.sources.resolve import resolve_source

    reporter = Reporter(quiet)
    options.update(source=source, on_finding=reporter, links=links, selector=selector)
    names = {name: options[name] for name in ("table", "records", "column")}
    pages = resolve_source(SourceOptions(source=source, **names))
    goes_back = pages.has_rows and (apply or policy or output_table)
    if output or goes_back or (pages.is_single and not record_format):
        written = save_text(
            output=output,
            output_table=output_table,
            policy=policy.value if policy else None,
            apply=apply,
            replace=replace,
            journal=journal,
            keep=keep or (),
            rename=named_values(rename, "--rename", "OLD=NEW"),
            **options,
        )
        tell_written(written, quiet or output == "-")
    else:
        require_output(output_table=output_table, policy=policy, apply=apply, keep=keep, rename=rename)
        texts = extract_text(**options)
        print_records(("document", result_field(options["fetch"])), texts, record_format)
    reporter.finish()
