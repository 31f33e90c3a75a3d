"""`reqs2ttl xml migrate`"""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from converter.cli.options import Apply, Format, Namespaces, Quiet, named_values
from converter.cli.output import count, progress_bar, say
from converter.cli.records import print_records
from converter.cli.reporting import Reporter
from converter.cli.source_options import ROWS, Journal, Replace, Source, source_options

if TYPE_CHECKING:
    from converter.jobs.xml.migrate import MigrationReport

_LISTED = 20


@source_options(*ROWS)
def command(
    source: Source,
    xpath: Annotated[str, Option("--xpath", metavar="XPATH", help="The elements or attributes to map.")],
    map: Annotated[
        Path | None, Option("--map", metavar="CSV", help="A file with the columns old and new.")
    ] = None,
    map_table: Annotated[
        str | None, Option("--map-table", metavar="NAME", help="The map as a table in SOURCE.")
    ] = None,
    namespace: Namespaces = None,
    apply: Apply = False,
    output: Annotated[
        Path | None,
        Option("--output", metavar="DEST", help="Write a full, changed copy. - prints one document."),
    ] = None,
    replace: Replace = False,
    journal: Journal = None,
    format: Format = None,
    quiet: Quiet = False,
    **options: Any,
) -> None:
    """Map the values at an XPath, and change no other byte.

    Safe beside a running application: nobody else's change is overwritten, a killed run resumes, and
    `xml undo` takes it back.

    \b
    Example:
      reqs2ttl xml migrate preferences.db --table preferences --column preferences_xml \\
        --xpath /preferences/theme --map-table preferences_update --apply
    """
    from converter.jobs.xml.migrate import migrate

    reporter = Reporter(quiet)
    with progress_bar("Migrating", quiet) as progress:
        report = migrate(
            source,
            xpath=xpath,
            map=map,
            map_table=map_table,
            namespaces=named_values(namespace, "--namespace", "PREFIX=URI"),
            apply=apply,
            output=output,
            replace=replace,
            journal=journal,
            on_finding=reporter,
            on_progress=progress,
            **options,
        )
    is_preview = not apply and not output
    if format or (is_preview and report.samples and not quiet):
        print_records(["document", "old", "new"], report.samples, format)
    say("\n".join(_summary(report, is_preview)), quiet)
    reporter.finish()


def _shown(value: str) -> str:
    return value if value and value.isprintable() else repr(value)


def _summary(report: "MigrationReport", is_preview: bool) -> list[str]:
    counts, verb = report.counts, "to change" if is_preview else "changed"
    lines = [
        f"{_shown(old)} → {_shown(new)}: {number:,}"
        for (old, new), number in report.mapped.most_common(_LISTED)
    ]
    if len(report.mapped) > _LISTED:
        lines.append(f"… and {len(report.mapped) - _LISTED:,} more")
    if report.unused:
        more = " …" if len(report.unused) > _LISTED else ""
        lines.append(f"In the map, but not found: {', '.join(map(_shown, report.unused[:_LISTED]))}{more}")
    lines.append(
        f"{count(counts.documents, 'document')}: {counts.changed:,} {verb} "
        f"({count(report.mapped.total(), 'value')}), {counts.unchanged:,} unchanged, "
        f"{counts.empty:,} NULL or empty, {counts.failed:,} failed."
    )
    if counts.done_before:
        lines.append(f"{counts.done_before:,} were migrated by an earlier run, and are not mapped again.")
    if is_preview:
        lines.append("This is a preview, and nothing was written. Add --apply to write it.")
    elif counts.journal:
        lines.append(f"To take it back: reqs2ttl xml undo {shlex.quote(str(counts.journal))} --apply")
    return lines
