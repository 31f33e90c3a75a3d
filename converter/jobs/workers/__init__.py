"""The one way in which per-unit work runs: in this process, in worker processes or on a Dask cluster."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any, TypeVar

Context = TypeVar("Context")
Item = TypeVar("Item")
Result = TypeVar("Result")

# Below this much work, starting processes costs more than it saves.
_SECONDS_BEFORE_WORKERS = 0.04


@dataclass(frozen=True)
class Workers:
    jobs: int | None = None  # None: one for each core
    scheduler: str | None = None  # a Dask scheduler's address


def batched(
    items: Iterable[Item], size_of: Callable[[Item], int], *, count: int = 256, size: int = 1 << 20
) -> Iterator[list[Item]]:
    """Lists that end at `count` items or `size` bytes, whichever comes first."""
    batch: list[Item] = []
    weight = 0
    for item in items:
        batch.append(item)
        weight += size_of(item)
        if len(batch) >= count or weight >= size:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch


def map_batches(
    function: Callable[[Context, Item], Result], context: Context, batches: Iterable[Item], workers: Workers
) -> Iterator[Result]:
    """`function(context, batch)` for each batch, in order, reading only a few batches ahead.

    The function is pure and importable, since a worker may share no folder with this process.
    """
    remaining = iter(batches)
    jobs = workers.jobs or _cores()
    spent = 0.0
    for batch in remaining:
        if workers.scheduler or (jobs > 1 and spent > _SECONDS_BEFORE_WORKERS):
            yield from _map_elsewhere(function, context, chain([batch], remaining), jobs, workers.scheduler)
            return
        start = time.perf_counter()
        result = function(context, batch)
        spent += time.perf_counter() - start
        yield result


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _map_elsewhere(
    function: Callable[[Context, Item], Result],
    context: Context,
    batches: Iterable[Item],
    jobs: int,
    scheduler: str | None,
) -> Iterator[Result]:
    from converter.jobs.workers.pools import cluster_pool, process_pool

    pool = cluster_pool(function, context, scheduler) if scheduler else process_pool(function, context, jobs)
    with pool as (submit, width):
        running: deque[Any] = deque()
        for batch in batches:
            running.append(submit(batch))
            if len(running) > 3 * width:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
