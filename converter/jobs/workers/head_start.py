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

    thread, is_interrupted = threading.Thread(target=work, daemon=True), False
    thread.start()
    try:
        yield
    except (KeyboardInterrupt, SystemExit):
        is_interrupted = True  # perhaps within an import, whose lock the thread then never gets
        raise
    finally:
        ended.set()
        if not is_interrupted:
            thread.join()  # a worker that is forked in the middle of an import would hang
