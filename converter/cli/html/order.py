"""`reqs2ttl html order`"""

from typing import Any

from converter.cli.options import Format, Quiet
from converter.cli.output import count, say
from converter.cli.records import print_records
from converter.cli.reporting import Reporter
from converter.cli.source_options import PAGES, Source, source_options


@source_options(*PAGES)
def command(
    source: Source,
    record_format: Format = None,
    quiet: Quiet = False,
    **options: Any,
) -> None:
    """List the order in which to load pages into a new platform.

    Load wave 1, then wave 2: what a document links to then has its new URL. Where a self-link or a cycle
    forbids that, `patch` is true: load the document as it is, and update it after the last wave.

    \b
    Example:
      reqs2ttl html order posts.csv --key id --column body --url-template 'https://forum.example.org/t/{id}'
    """
    from converter.jobs.html.order import OrderRecord, order

    reporter = Reporter(quiet)
    records = order(source, on_finding=reporter, **options)
    print_records(OrderRecord._fields, records, record_format)
    waves, patches = records[-1].wave if records else 0, sum(record.patch for record in records)
    say(f"{count(len(records), 'document')} in {count(waves, 'wave')}, {patches:,} to patch", quiet)
    reporter.finish()
