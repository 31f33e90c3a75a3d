"""Changed units → their Turtle, in workers."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

from converter.jobs.build.changes import ChangedUnit, Failed
from converter.jobs.workers import Workers, batched, map_batches
from converter.model.errors import InputError
from converter.model.findings import Finding, in_source, unreadable
from converter.model.units import Description, OpenSource
from converter.store.catalog import catalog_entry
from converter.store.ledger import LedgerEntry
from converter.store.turtle import checksum, turtle_body

Stage = Callable[[Any, Any], Any]
# (file, key, fingerprint, payload)
Task = tuple[str, str, bytes, Any]

# So many units pass each stage together. Its code then stays in the processor's cache, and so do they.
_UNITS_PER_STAGE = 64


class NoTriples(NamedTuple):
    """A unit with nothing to say."""

    file: str


Converted = LedgerEntry | NoTriples | Failed


class _Checkpoint(NamedTuple):
    key: str
    state: bytes


def convert_units(
    changed: Iterable[ChangedUnit], source: OpenSource, workers: Workers
) -> Iterator[Converted]:
    def loaded(batch: list[ChangedUnit]) -> Iterator[list[Task]]:
        payloads = source.load([each.unit.payload for each in batch])
        tasks = (
            (file, unit.key, fingerprint, payload)
            for (file, fingerprint, unit), payload in zip(batch, payloads, strict=True)
        )
        return batched(tasks, lambda task: source.size_of(task[3]), count=len(batch))

    batches = chain.from_iterable(map(loaded, batched(changed, lambda each: each.unit.size, count=512)))
    stages = [*source.prepare, source.describe]
    results = map_batches(_convert_batch, (stages, source.context), batches, workers)
    for result in chain.from_iterable(results):
        if not isinstance(result, _Checkpoint):
            yield result
        elif source.keep:
            source.keep(*result)


def naming_source(unit: Converted, name: str | None) -> Converted:
    """With the source in its findings, since another of its kind may have the same path or key."""

    def named(finding: Finding) -> Finding:
        return replace(finding, message=in_source(finding.message, name))

    if isinstance(unit, Failed):
        return unit._replace(finding=named(unit.finding))
    if isinstance(unit, LedgerEntry) and unit.findings:
        return unit._replace(findings=tuple(map(named, unit.findings)))
    return unit


def _convert_batch(how: tuple[list[Stage], object], tasks: list[Task]) -> list[Converted | _Checkpoint]:
    stages, context = how
    results: list[Converted | _Checkpoint] = []
    for start in range(0, len(tasks), _UNITS_PER_STAGE):
        group = tasks[start : start + _UNITS_PER_STAGE]
        outcomes = [payload for _, _, _, payload in group]
        for stage in stages:
            outcomes = [_after(stage, context, outcome) for outcome in outcomes]
        results += _results(group, outcomes)
    return results


def _after(stage: Stage, context: object, outcome: object) -> Any:
    """A unit that has failed keeps its error through the later stages."""
    try:
        return outcome if isinstance(outcome, InputError) else stage(context, outcome)
    except InputError as error:
        return error


def _results(
    tasks: list[Task], outcomes: list[Description | InputError | None]
) -> Iterator[Converted | _Checkpoint]:
    for (file, key, fingerprint, _), outcome in zip(tasks, outcomes, strict=True):
        if isinstance(outcome, InputError):
            yield Failed(file, unreadable(outcome, key))
        elif outcome is None:
            yield NoTriples(file)
        else:
            body = turtle_body(outcome.triples)
            iri = outcome.iri.partition("#")[0]
            findings, catalog = tuple(outcome.findings), catalog_entry(outcome.triples)
            yield LedgerEntry(file, iri, fingerprint, body, checksum(body), findings, catalog)
            if outcome.checkpoint:
                yield _Checkpoint(key, outcome.checkpoint)
