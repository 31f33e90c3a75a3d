"""Around the pipeline: the call, the lock, the record of the run, and the upload."""

import dataclasses
import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial

from converter.jobs.build.context import BuildOptions, Progress
from converter.jobs.build.inputs import Input, inputs_of, load_inputs, require_nothing_dropped, save_inputs
from converter.jobs.build.pipeline import sync_sources
from converter.jobs.build.settings import DEFAULT_FILE, AnyPath, Settings, load_settings
from converter.jobs.workers import Workers, map_batches
from converter.model.errors import EnvironmentFailure, ExitCode, InputError, Reqs2ttlError, UsageError
from converter.model.units import SUBFOLDERS
from converter.store.directory import DataDirectory, DataPath, current_generation
from converter.store.last_run import BuildReport, load_last_run, save_last_run
from converter.store.lock import build_lock
from converter.store.update import Update, is_damage, ledger_file, open_update
from converter.system.permissions import inherit


def build(
    source: AnyPath | None = None,
    *,
    data: DataPath = None,
    config: AnyPath | None = None,
    ref: str | None = None,
    pattern: str | Sequence[str] = (),
    exclude: str | Sequence[str] = (),
    languages: str | Sequence[str] = (),
    id_from: str | None = None,
    base_iri: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    full: bool = False,
    replace: bool = False,
    check: bool = True,
    progress: Progress = lambda done, total: None,
) -> BuildReport:
    """Brings the data directory up to date with the sources.

    What cannot be read keeps its last triples, and the rest is built. That failure is then raised,
    or with `check=False` only reported. To drop a source, `base_iri` or `exclude` takes `replace`.
    """
    settings = load_settings(
        source,
        config,
        base_iri,
        ref=ref,
        pattern=pattern,
        exclude=exclude,
        languages=languages,
        id_from=id_from,
    )
    directory = DataDirectory.at(data)
    given = {"source": source, "base_iri": base_iri, "exclude": exclude}
    typed = [option for option, value in given.items() if value]
    inputs = inputs_of(settings, config or (None if source else DEFAULT_FILE), typed, directory)
    report = run_build(
        settings, directory, BuildOptions(Workers(jobs, scheduler), full, progress), inputs, replace
    )
    if check:
        raise_failure(report)
    return report


def raise_failure(report: BuildReport) -> None:
    kinds = {ExitCode.INPUT: InputError, ExitCode.USAGE: UsageError, ExitCode.ENVIRONMENT: EnvironmentFailure}
    if report.exit_code:
        raise kinds[ExitCode(report.exit_code)]("\n".join(report.failures()))


def run_build(
    settings: Settings,
    directory: DataDirectory,
    options: BuildOptions,
    inputs: Sequence[Input] = (),
    may_drop: bool = False,
) -> BuildReport:
    with writing_to(directory), build_lock(directory):
        old = load_inputs(directory)
        if inputs and not may_drop:
            require_nothing_dropped(old, list(inputs), directory)
        start = time.time()
        report = _record_start(directory, settings, start)
        try:
            report = _update(report, settings, directory, options)
            if not report.failure:
                read = [each for each, one in zip(inputs, report.sources, strict=False) if not one.failure]
                save_inputs(directory, old, read, is_all=len(read) == len(inputs))
                _upload(settings, directory)
        except Reqs2ttlError as error:
            report = report.failed_by(error)
        except (OSError, sqlite3.Error) as error:
            report = report.failed_by(EnvironmentFailure(f"cannot write to {directory.root}: {error}"))
        success = report.started if report.ok else report.last_success
        report = dataclasses.replace(report, seconds=round(time.time() - start, 3), last_success=success)
        save_last_run(directory, report)
        return report


@contextmanager
def writing_to(directory: DataDirectory) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        raise EnvironmentFailure(f"cannot write to {directory.root}: {error}") from None


def _record_start(directory: DataDirectory, settings: Settings, start: float) -> BuildReport:
    """If this record is never replaced, `status` can tell that the run was killed."""
    last = load_last_run(directory) or BuildReport("")
    report = BuildReport(
        time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(start)),
        last_success=last.last_success,
        base_iri=settings.base_iri,
        sources=last.sources,
        findings=last.findings,
    )
    save_last_run(directory, report)
    return report


def _update(
    report: BuildReport, settings: Settings, directory: DataDirectory, options: BuildOptions
) -> BuildReport:
    """A damaged ledger is made again from the .ttl files."""
    names = {source.settings.name for source in settings.sources} | {each.name for each in report.sources}
    folders = [f"{name}/" if name else "" for name in names]
    folders += [f"{folder}{below}/" for folder in folders for below in SUBFOLDERS]
    # Before a first build, any .ttl file is a copy from elsewhere.
    was_built = report.last_success or os.path.lexists(directory.store)

    def attempt() -> BuildReport:
        with updating(directory, options, folders if was_built else ()) as update:
            return sync_sources(settings, update, options, report)

    try:
        return attempt()
    except sqlite3.Error as error:
        if not is_damage(error):
            raise
        ledger_file(directory).unlink()
        return attempt()
    finally:
        # Only now: several sources read one clone, and git refuses it once it is another user's.
        inherit(directory.caches)


def updating(
    directory: DataDirectory, options: BuildOptions, folders: Sequence[str] = ()
) -> AbstractContextManager[Update]:
    on_this_machine = partial(map_batches, workers=Workers(options.workers.jobs))
    return open_update(directory, options.full, folders, on_this_machine)


def _upload(settings: Settings, directory: DataDirectory) -> None:
    if (target := settings.publish) and current_generation(directory):
        from converter.jobs.publish import publish

        publish(target.url, target.graph, data=directory.root, timeout=target.timeout)
