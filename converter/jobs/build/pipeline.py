"""A build's stages: source → changed units → triples → ledger → .ttl files and store."""

from converter.jobs.build.changes import Comparison
from converter.jobs.build.commit import commit_build
from converter.jobs.build.context import BuildOptions
from converter.jobs.build.convert import convert_units, naming_source
from converter.jobs.build.entries import SourceResult, drop_removed_sources, enter_units, retry_conflicts
from converter.jobs.build.opening import isolated, open_source, save_checkpoint, unit_prefix
from converter.jobs.build.settings import BuildSource, Settings
from converter.store.last_run import BuildReport
from converter.store.update import Update


def sync_sources(
    settings: Settings, update: Update, options: BuildOptions, report: BuildReport
) -> BuildReport:
    return commit_build(read_sources(settings, update, options), settings, update, report)


def read_sources(settings: Settings, update: Update, options: BuildOptions) -> list[SourceResult]:
    """Brings the ledger in line with them, and commits nothing."""
    update.set_sources([source.key for source in settings.sources])
    failures = _look_over(settings, update, options) if settings.linked_sources else {}
    results: list[SourceResult] = []
    for source in settings.sources:
        # The code of a repository that cannot be read keeps its triples too, without a second error.
        is_unreadable = any(each.error for each in results if each.source.key == source.beside)
        results.append(
            SourceResult(source)
            if is_unreadable
            else failures.get(source.key) or isolated(_sync_source, source, update, settings, options)
        )
    retry_conflicts(results, update)
    # After a failure, a source that left the settings may only be mistyped there.
    if not any(result.exit_code for result in results):
        drop_removed_sources(update)
    return results


def _look_over(settings: Settings, update: Update, options: BuildOptions) -> dict[str, SourceResult]:
    """Gives the results of the sources that cannot be read."""
    from converter.jobs.build.outlines import save_outline

    results = [isolated(save_outline, each, update, settings, options) for each in settings.linked_sources]
    return {result.source.key: result for result in results if result.error}


def _sync_source(
    source: BuildSource, update: Update, settings: Settings, options: BuildOptions
) -> SourceResult:
    with open_source(source, update, settings, options) as opened:
        comparison = Comparison(source, opened, update.ledger, unit_prefix(source, opened))
        converted = convert_units(comparison.changed(options), opened, options.workers)
        if sum(each.kind is source.kind for each in settings.sources) > 1:
            converted = (naming_source(unit, source.settings.name) for unit in converted)
        result = enter_units(converted, SourceResult(source, opened.commit, opened.note), update)
        result.remarks[:0] = opened.remarks
        result.failed[:0] = comparison.unreadable()
        for file in comparison.gone(result.failed):
            update.ledger.remove(file)
        save_checkpoint(result, opened, update, settings)
        return result
