"""Worker processes on this machine or on a Dask cluster, each as a submit function and a width."""

import gc
import logging
import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from converter.jobs.workers.fingerprint import code_fingerprint
from converter.model.errors import EnvironmentFailure, Reqs2ttlError, missing_extra

Work = Callable[[Any, Any], Any]
Pool = tuple[Callable[[Any], Any], int]

_SECONDS_WITHOUT_WORKERS = 60
_SECONDS_BETWEEN_LOOKS = 30

_work: Callable[[Any], Any]


@contextmanager
def process_pool(function: Work, context: object, jobs: int) -> Iterator[Pool]:
    # The workers end when this pipe closes: also after a kill, or a signal that came while the pool started.
    watched, held = os.pipe()
    with open(watched), open(held, "w"):
        # Forked workers start with the libraries loaded, and need no __main__ guard in a user's script.
        arguments = partial(function, context), watched, held
        pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("fork"), _start_worker, arguments)
        try:
            yield lambda batch: pool.submit(_run, batch), jobs
        except BrokenProcessPool:
            raise EnvironmentFailure("a worker process died, perhaps for lack of memory") from None
        finally:
            with suppress(RuntimeError):  # after such a signal, its thread may not have begun
                pool.shutdown(cancel_futures=True)


def _start_worker(work: Callable[[Any], Any], watched: int, held: int) -> None:
    global _work
    _work = work
    gc.freeze()  # or the collector would copy the parent's memory page by page
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    os.close(held)
    threading.Thread(target=_exit_once_closed, args=(watched,), daemon=True).start()


def _exit_once_closed(pipe: int) -> None:
    os.read(pipe, 1)
    os._exit(1)


def _run(batch: object) -> object:
    return _attempt(_work, batch)


def _attempt(work: Callable[[Any], Any], batch: object) -> object:
    try:
        return work(batch)
    except Reqs2ttlError as error:
        # Once Dask is imported, an error is pickled with its causes, and a library's may not survive that.
        error.__context__ = error.__cause__ = None
        raise


@contextmanager
def cluster_pool(function: Work, context: object, scheduler: str) -> Iterator[Pool]:
    try:
        from distributed import Client, KilledWorker
        from distributed.utils import silence_logging_cmgr
    except ImportError:
        raise missing_extra("dask", "--scheduler") from None
    from concurrent.futures import CancelledError

    connect: Any = Client
    try:
        client = connect(scheduler, timeout=15, set_as_default=False)
        client.wait_for_workers(1, timeout=_SECONDS_WITHOUT_WORKERS)
    except (OSError, ValueError) as error:
        raise EnvironmentFailure(f"no Dask cluster answers at {scheduler}: {error}") from None
    # Pickled by us, since Dask would search plain arguments for keys and tasks. The context goes once, as
    # a task, which the scheduler can run again when the worker that held it dies.
    work = client.submit(
        _unpack, code_fingerprint("converter.jobs"), pickle.dumps(partial(function, context)), pure=False
    )
    # Dask logs a lost connection with its tracebacks, and we report it in a sentence.
    with silence_logging_cmgr(logging.CRITICAL), closing(client):
        try:
            yield (
                lambda batch: _ClusterTask(client.submit(_run_packed, work, pickle.dumps(batch), pure=False)),
                sum(client.nthreads().values()),
            )
        except (KilledWorker, CancelledError) as error:
            raise EnvironmentFailure(f"the Dask cluster at {scheduler} failed: {error}") from None


@dataclass(frozen=True)
class _ClusterTask:
    future: Any

    def result(self) -> object:
        """Dask itself would wait for ever for a new worker, and a build would keep its lock."""
        while True:
            with suppress(TimeoutError):
                return self.future.result(timeout=_SECONDS_BETWEEN_LOOKS)
            try:
                self.future.client.wait_for_workers(1, timeout=_SECONDS_WITHOUT_WORKERS)
            except OSError as error:
                raise EnvironmentFailure(f"the Dask cluster has no worker left: {error}") from None


def _unpack(fingerprint: str, work: bytes) -> object:
    if fingerprint != code_fingerprint("converter.jobs"):
        raise EnvironmentFailure("the Dask workers have another version of reqs2ttl, its libraries or Python")
    return pickle.loads(work)


def _run_packed(work: Callable[[Any], Any], batch: bytes) -> object:
    return _attempt(work, pickle.loads(batch))
