"""Using the time in which a process only waits."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress


@contextmanager
def head_start(steps: Sequence[Callable[[], object]]) -> Iterator[None]:
    """Takes as many of the steps as begin while the block runs. Each must be one that can wait till later."""
    ended = threading.Event()

    def work() -> None:
        with suppress(Exception):  # it is met again, and reported, where the step is needed
            for step in steps:
                if not ended.is_set():
                    step()

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    try:
        yield
    finally:
        ended.set()
        thread.join()  # a worker that is forked in the middle of an import would hang
