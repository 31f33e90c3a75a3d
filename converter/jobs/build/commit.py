"""A build's last stage: make it the current one, if the gate lets it, and say what it did."""

from dataclasses import asdict, replace
from pathlib import Path

from converter.graph.build import Build
from converter.jobs.build.entries import SourceResult
from converter.jobs.build.settings import Settings
from converter.model.credentials import redact
from converter.model.errors import InputError, UsageError
from converter.model.settings.repository import RepositorySettings
from converter.model.units import DOCUMENTS_FOLDER, LISTINGS_FOLDER
from converter.store.last_run import BuildReport, SourceReport
from converter.store.ledger import Ledger
from converter.store.update import Update


def commit_build(
    results: list[SourceResult], settings: Settings, update: Update, report: BuildReport
) -> BuildReport:
    def gate(generation: Path) -> None:
        from converter.jobs.check import require_passing

        require_passing(Build(update.directory, generation))

    report = with_results(report, results, update)
    try:
        about = _about(settings, update.ledger)
        written, removed = update.commit(about, gate if settings.check.gate else None, is_whole=report.ok)
    except (InputError, UsageError) as error:
        return report.failed_by(error)
    return replace(report, written=written, removed=removed)


def with_results(report: BuildReport, results: list[SourceResult], update: Update) -> BuildReport:
    return replace(
        report,
        sources=[
            _source_report(each, update.ledger) for each in results if _is_reported(each, update.ledger)
        ],
        findings=[
            finding
            for result in results
            for finding in dict.fromkeys([*(each.finding for each in result.failed), *result.remarks])
        ],
        exit_code=max(result.exit_code for result in results),
        restored=update.restored,
    )


def _about(settings: Settings, ledger: Ledger) -> dict[str, object]:
    """What other commands learn from a build besides its triples."""
    keys = [source.key for source in settings.sources if not source.beside]
    return {
        "base_iri": settings.base_iri,
        "check": asdict(settings.check),
        "requirements": list(map(_table, settings.requirements)),
        "code": list(map(_table, settings.code)),
        # A source that failed keeps its last triples, and so the commit that they came from.
        "commits": [
            [redact(source.settings.source), source.settings.name or "", *note.split(" ", 1)]
            for source in settings.sources
            if (note := ledger.note(f"commit {source.key}")) and ledger.count(source.key)
        ],
        "unread": [key for key in keys if not ledger.note(f"read {key}") and not ledger.count(key)],
    }


def _table(source: RepositorySettings) -> dict[str, object]:
    values = ((key, value) for key, value in asdict(source).items() if value is not None)
    return {key: redact(value) if isinstance(value, str) else value for key, value in values}


def _is_reported(result: SourceResult, ledger: Ledger) -> bool:
    """A search for tags that nobody asked for is worth a line only where it finds some."""
    return bool(not result.source.beside or result.error or ledger.count(result.source.key))


def _source_report(result: SourceResult, ledger: Ledger) -> SourceReport:
    source = result.source
    documents = ledger.count(source.key, source.folder(DOCUMENTS_FOLDER))
    listings = ledger.count(source.key, source.folder(LISTINGS_FOLDER)) if source.kind.name == "html" else 0
    return SourceReport(
        kind=source.kind.name,
        source=redact(source.settings.source),
        name=source.settings.name,
        commit=result.commit,
        note=result.note,
        units=ledger.count(source.key) - documents - listings,
        documents=documents,
        failure=str(result.error) if result.error else None,
    )
