"""`reqs2ttl html order`"""

from typer import Context

from converter.cli import source_options as sources
from converter.cli.options import Format, Jobs, Quiet, Scheduler
from converter.cli.output import count, say
from converter.cli.records import print_records
from converter.cli.reporting import Reporter, shared_options


def command(
    context: Context,
    source: sources.Source,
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
    """List the waves in which to load documents elsewhere.

    When a document's wave comes, its targets have their new URLs. Where a self-link or a cycle forbids
    that, `patch` is true: load the document as it is, and update it after the last wave.

    \b
    Example:
      reqs2ttl html order posts.csv --key id --column body --url-template 'https://forum.example.org/t/{id}'
    """
    from converter.jobs.pages.order import OrderRecord, order

    reporter = Reporter(quiet)
    records = order(on_finding=reporter, **shared_options(context))
    print_records(OrderRecord._fields, records, record_format)
    waves, patches = records[-1].wave if records else 0, sum(record.patch for record in records)
    say(f"{count(len(records), 'document')} in {count(waves, 'wave')}, {patches:,} to patch", quiet)
    reporter.finish()
