"""Coroutines behind plain calls, for the web source and the remote store."""

from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from typing import Any

import uvloop


@contextmanager
def event_loop() -> Iterator[Callable[[Coroutine[Any, Any, Any]], Any]]:
    """A function that runs a coroutine to its end.

    The loop runs in a thread that lives for one call. So it works in a notebook, which has a loop of its
    own, a signal never lands inside a task, and no thread is alive when worker processes are forked.
    """
    with closing(uvloop.new_event_loop()) as loop:

        def run(coroutine: Coroutine[Any, Any, Any]) -> Any:
            task = loop.create_task(coroutine)
            with ThreadPoolExecutor(1) as thread:
                try:
                    return thread.submit(loop.run_until_complete, task).result()
                finally:
                    loop.call_soon_threadsafe(task.cancel)

        yield run
