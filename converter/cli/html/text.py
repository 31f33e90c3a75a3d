"""`reqs2ttl html text`"""

from typing import Annotated

from typer import Context, Option

from converter.cli import source_options as sources
from converter.cli.html.options import OutputTable, WritePolicy, require_output, tell_written
from converter.cli.options import Apply, Format, Jobs, Quiet, Scheduler
from converter.cli.records import print_records
from converter.cli.reporting import Reporter, shared_options
from converter.model.documents import DocumentSource
from converter.model.errors import UsageError


def command(
    context: Context,
    source: sources.Source,
    output: Annotated[
        str | None, Option(metavar="DEST", help="A folder, a .md, .csv or .jsonl file, or a database.")
    ] = None,
    output_table: OutputTable = None,
    policy: Annotated[
        WritePolicy | None, Option(help="How to meet existing rows. Default: update with a key, else append.")
    ] = None,
    apply: Apply = False,
    keep: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="Pass this column through; * for all. Repeatable.")
    ] = None,
    rename: Annotated[
        list[str] | None,
        Option(metavar="OLD=NEW", help="Write a column or the result under another name. Repeatable."),
    ] = None,
    links: Annotated[bool, Option("--links", help="Keep the links and pictures of long pages too.")] = False,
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
    """Extract the main content as Markdown, without navigation and adverts.

    Without --output, a file or URL gives NAME_html_body_extraction.md in the current folder. Other
    sources, or any with --format, are printed; --apply writes the result into a table or dataset.

    \b
    Example:
      reqs2ttl html text forum.db --table posts --column body --apply
    """
    from converter.jobs.pages.text import extract_text, save_text
    from converter.jobs.pages.text_rows import result_field
    from converter.sources.documents import kind_of

    reporter = Reporter(quiet)
    options = shared_options(context)
    options.update(links=links)
    kind = kind_of(DocumentSource(source=source, table=table, column=column))
    goes_back = kind in ("table", "dataset") and (apply or policy or output_table)
    if output or goes_back or (kind in ("file", "url") and not record_format):
        written = save_text(
            output=output,
            output_table=output_table,
            policy=policy.value if policy else None,
            apply=apply,
            keep=keep or (),
            rename=dict(map(_old_and_new, rename or ())),
            on_finding=reporter,
            **options,
        )
        tell_written(written, quiet)
    else:
        require_output(context, "output_table", "policy", "apply", "keep", "rename")
        texts = extract_text(on_finding=reporter, **options)
        print_records(("document", result_field(fetch)), texts, record_format)
    reporter.finish()


def _old_and_new(pair: str) -> tuple[str, str]:
    old, _, new = map(str.strip, pair.partition("="))
    if not (old and new):
        raise UsageError(f"--rename takes OLD=NEW, not {pair!r}")
    return old, new
