"""`reqs2ttl html relink`"""

import shlex
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from converter.cli.html.options import Resources
from converter.cli.options import Apply, Format, Quiet
from converter.cli.output import count, progress_bar, say
from converter.cli.records import holding_records
from converter.cli.reporting import Reporter
from converter.cli.source_options import PAGES, Journal, Replace, Source, source_options

if TYPE_CHECKING:
    from converter.jobs.html.relink import RelinkReport


@source_options(*PAGES)
def command(
    source: Source,
    link_map: Annotated[
        Path,
        Option(
            "--map",
            metavar="CSV",
            help="Old and new URLs, which may hold *; or Old,New,URL.",
        ),
    ],
    output: Annotated[
        Path | None,
        Option(metavar="DEST", help="Write a full, changed copy. - prints one document."),
    ] = None,
    replace: Replace = False,
    apply: Apply = False,
    resources: Resources = False,
    journal: Journal = None,
    record_format: Format = None,
    quiet: Quiet = False,
    **options: Any,
) -> None:
    """Change the links that a map names, and no other byte.

    Lists the changed links, the links to the old site that stay unmapped, and the map's unused rows.
    With --resources, it also changes addresses in styles, shortcodes and JSON, and lists the rest.

    \b
    Example:
      reqs2ttl html relink pages --map link-map.csv --base-url https://forum.example.org/ --apply
    """
    from converter.jobs.html.relink import RelinkRecord, relink

    reporter = Reporter(quiet)
    writes = bool(output or apply)
    is_listed = str(output) != "-" and (record_format or not (quiet and writes))
    records = holding_records(RelinkRecord._fields, record_format) if is_listed else nullcontext()
    with records as hold, progress_bar("Relinking", quiet) as progress:
        report = relink(
            source,
            map=link_map,
            output=output,
            replace=replace,
            apply=apply,
            resources=resources,
            journal=journal,
            on_record=hold,
            on_progress=progress,
            on_finding=reporter,
            **options,
        )
    say("\n".join(_summary(report, writes)), quiet)
    reporter.finish()


def _summary(report: "RelinkReport", writes: bool) -> Iterator[str]:
    documents = report.documents
    yield (
        f"{count(report.changed, 'link')} {'changed' if writes else 'to change'} in {documents.changed:,} of "
        f"{count(documents.documents, 'document')}; {count(report.unmapped, 'internal link')} unmapped, "
        f"{count(report.unused, 'map row')} unused"
    )
    if report.elsewhere:
        yield (
            f"The old site is also named {count(report.elsewhere, 'time')} outside links. "
            "--resources changes pictures, styles and the like, and lists the rest."
        )
    if documents.done_before:
        yield f"{count(documents.done_before, 'document')} skipped, which an earlier run has changed"
    if not writes:
        yield "This was a preview. To write, add --output DEST or --apply."
    elif documents.journal:
        yield f"To undo: reqs2ttl xml undo {shlex.quote(str(documents.journal))} --apply"
