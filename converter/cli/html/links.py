"""`reqs2ttl html links`"""

from typer import Context

from converter.cli import source_options as sources
from converter.cli.html.options import Resources
from converter.cli.options import Format, Jobs, Quiet, Scheduler
from converter.cli.records import print_records
from converter.cli.reporting import Reporter, shared_options


def command(
    context: Context,
    source: sources.Source,
    resources: Resources = False,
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
    """List each link with its label and its absolute URL.

    A relative link has a URL only if the page's own address is known, as from --base-url.

    \b
    Example:
      reqs2ttl html links pages --base-url https://forum.example.org/
    """
    from converter.jobs.pages.links import LinkRecord, extract_links

    reporter = Reporter(quiet)
    links = extract_links(resources=resources, on_finding=reporter, **shared_options(context))
    print_records(LinkRecord._fields, links, record_format)
    reporter.finish()
