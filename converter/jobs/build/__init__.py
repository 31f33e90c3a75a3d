"""source → documents → records → triples → .ttl files + store."""

import dataclasses
import os
import sqlite3
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict

from converter.graph.build import Build
from converter.jobs.build.inputs import Input, inputs_of, load_inputs, require_nothing_dropped, save_inputs
from converter.jobs.build.settings import DEFAULT_FILE, DOCUMENTS_FOLDER, AnyPath, Settings, load_settings
from converter.jobs.build.sync import Intake, Progress
from converter.jobs.workers import Workers
from converter.model.credentials import redact
from converter.model.errors import EnvironmentFailure, ExitCode, InputError, Reqs2ttlError, UsageError
from converter.store.directory import DataDirectory, DataPath, current_generation
from converter.store.last_run import BuildReport, load_last_run, save_last_run
from converter.store.lock import build_lock
from converter.store.update import is_damage, ledger_file, open_update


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

    What cannot be read keeps its last triples, and the rest is published. That failure is then raised,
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
    report = run_build(settings, directory, Workers(jobs, scheduler), full, progress, inputs, replace)
    if check:
        raise_failure(report)
    return report


def run_build(
    settings: Settings,
    directory: DataDirectory,
    workers: Workers,
    full: bool,
    progress: Progress,
    inputs: Sequence[Input] = (),
    may_drop: bool = False,
) -> BuildReport:
    try:
        with build_lock(directory):
            old = load_inputs(directory)
            if inputs and not may_drop:
                require_nothing_dropped(old, list(inputs), directory)

            def remember(report: BuildReport) -> None:
                read = [each for each, one in zip(inputs, report.sources, strict=False) if not one.failure]
                save_inputs(directory, old, read, is_all=len(read) == len(inputs))

            return _recorded_run(settings, directory, workers, full, progress, remember)
    except OSError as error:
        raise EnvironmentFailure(f"cannot write to {directory.root}: {error}") from None


def raise_failure(report: BuildReport) -> None:
    kinds = {ExitCode.INPUT: InputError, ExitCode.USAGE: UsageError, ExitCode.ENVIRONMENT: EnvironmentFailure}
    if report.exit_code:
        raise kinds[ExitCode(report.exit_code)]("\n".join(report.failures()))


def _recorded_run(
    settings: Settings,
    directory: DataDirectory,
    workers: Workers,
    full: bool,
    progress: Progress,
    remember: Callable[[BuildReport], None],
) -> BuildReport:
    start, last = time.time(), load_last_run(directory) or BuildReport("")
    started = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(start))
    # If this record is never replaced, `status` can tell that the run was killed.
    report = BuildReport(
        started,
        last_success=last.last_success,
        base_iri=settings.base_iri,
        sources=last.sources,
        findings=last.findings,
    )
    save_last_run(directory, report)
    try:
        report = _update(report, settings, directory, workers, full, progress)
        if not report.failure:
            remember(report)
        if settings.publish and not report.failure and current_generation(directory):
            from converter.jobs.publish import publish

            target = settings.publish
            publish(target.url, target.graph, data=directory.root, timeout=target.timeout)
    except Reqs2ttlError as error:
        report = _failed(report, error)
    except (OSError, sqlite3.Error) as error:
        report = _failed(report, EnvironmentFailure(f"cannot write to {directory.root}: {error}"))
    report = dataclasses.replace(
        report,
        seconds=round(time.time() - start, 3),
        last_success=started if report.ok else last.last_success,
    )
    save_last_run(directory, report)
    return report


def _update(
    report: BuildReport,
    settings: Settings,
    directory: DataDirectory,
    workers: Workers,
    full: bool,
    progress: Progress,
) -> BuildReport:
    names = {each.name for _, each in settings.sources()} | {each.name for each in report.sources}
    folders = [f"{name}/" if name else "" for name in names]
    folders += [f"{folder}{DOCUMENTS_FOLDER}/" for folder in folders]
    # Before a first build, any .ttl file is a copy from elsewhere.
    was_built = report.last_success or os.path.lexists(directory.store)

    def attempt() -> BuildReport:
        with open_update(directory, full, folders if was_built else ()) as update:
            intake = Intake(settings, update, directory, workers, full, progress)
            sources, findings, code = intake.take_all()
            taken = dataclasses.replace(
                report, sources=sources, findings=findings, exit_code=code, restored=update.restored
            )
            about = {
                "base_iri": settings.base_iri,
                "check": asdict(settings.check),
                "requirements": _for_diff(settings),
                "unread": intake.unread(),
            }
            try:
                written, removed = update.publish(
                    about, _gate if settings.check.gate else None, is_whole=not code
                )
            except (InputError, UsageError) as error:
                return _failed(taken, error)
            return dataclasses.replace(taken, written=written, removed=removed)

    try:
        return attempt()
    except sqlite3.Error as error:
        if not is_damage(error):
            raise
    ledger_file(directory).unlink()
    return attempt()


def _for_diff(settings: Settings) -> list[dict[str, object]]:
    tables = (asdict(source).items() for source in settings.requirements)
    return [
        {key: redact(value) if isinstance(value, str) else value for key, value in table if value is not None}
        for table in tables
    ]


def _gate(snapshot: Build) -> None:
    from converter.jobs.check import require_passing

    require_passing(snapshot)


def _failed(report: BuildReport, error: Reqs2ttlError) -> BuildReport:
    return dataclasses.replace(
        report, failure=str(error), exit_code=max(report.exit_code or 0, error.exit_code)
    )
