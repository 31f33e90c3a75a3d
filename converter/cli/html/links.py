"""`reqs2ttl html links`"""

from typing import Any

from converter.cli.html.options import Resources
from converter.cli.options import Format, Quiet
from converter.cli.records import print_records
from converter.cli.reporting import Reporter
from converter.cli.source_options import PAGES, Source, source_options


@source_options(*PAGES)
def command(
    source: Source,
    resources: Resources = False,
    record_format: Format = None,
    quiet: Quiet = False,
    **options: Any,
) -> None:
    """List each link with its label and its absolute URL.

    A relative link has a URL only if the page's own address is known, as from --base-url.

    \b
    Example:
      reqs2ttl html links pages --base-url https://forum.example.org/
    """
    from converter.jobs.html.links import LinkRecord, extract_links

    reporter = Reporter(quiet)
    links = extract_links(source, resources=resources, on_finding=reporter, **options)
    print_records(LinkRecord._fields, links, record_format)
    reporter.finish()
