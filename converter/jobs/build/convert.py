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

Describe = Callable[[Any, Any], Description | None]
# (file, key, fingerprint, payload)
Task = tuple[str, str, bytes, Any]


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
    def tasks(batch: list[ChangedUnit]) -> list[Task]:
        payloads = source.load([each.unit.payload for each in batch])
        return [
            (file, unit.key, fingerprint, payload)
            for (file, fingerprint, unit), payload in zip(batch, payloads, strict=True)
        ]

    batches = map(tasks, batched(changed, lambda each: each.unit.size, count=512))
    results = map_batches(_convert_batch, (source.describe, source.context), batches, workers)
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


def _convert_batch(how: tuple[Describe, object], tasks: list[Task]) -> list[Converted | _Checkpoint]:
    describe, context = how
    results: list[Converted | _Checkpoint] = []
    for file, key, fingerprint, payload in tasks:
        try:
            description = describe(context, payload)
        except InputError as error:
            results.append(Failed(file, unreadable(error, key)))
            continue
        if description is None:
            results.append(NoTriples(file))
        else:
            body = turtle_body(description.triples)
            iri = description.iri.partition("#")[0]
            findings, catalog = tuple(description.findings), catalog_entry(description.triples)
            results.append(LedgerEntry(file, iri, fingerprint, body, checksum(body), findings, catalog))
            if description.checkpoint:
                results.append(_Checkpoint(key, description.checkpoint))
    return results
