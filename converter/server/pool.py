"""The worker processes, as the server sees them: a bounded queue, and what a worker's death means."""

import asyncio
import logging
import os
import pickle
import signal
import socket
import subprocess
import sys
from collections import deque
from typing import Any, NamedTuple

from converter.server.messages import FRAME_LENGTH, Request, Response, frame
from converter.server.options import Limits
from converter.site.visit import HttpError
from converter.store.directory import DataDirectory

# More workers than cores only help when slow queries hold all of them.
_PATIENCE_SECONDS = 0.2


class LimitPassed(HttpError):
    """The request ended its worker."""


def busy() -> HttpError:
    return HttpError(503, "The server is busy. Try again shortly.", ("retry-after", "2"))


class _Worker(NamedTuple):
    process: subprocess.Popen[bytes]
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter

    async def exchange(self, message: tuple[object, ...]) -> Any:
        self.writer.write(frame(message))
        (length,) = FRAME_LENGTH.unpack(await self.reader.readexactly(FRAME_LENGTH.size))
        return pickle.loads(await self.reader.readexactly(length))


class WorkerPool:
    """Starts workers as they are needed."""

    def __init__(self, directory: DataDirectory, limits: Limits, *, size: int, queue: int) -> None:
        self._directory = directory
        self._limits = limits
        self._size = size
        self._queue = queue
        self._workers: set[_Worker] = set()
        self._starting: set[asyncio.Task[None]] = set()
        self._idle: list[_Worker] = []
        self._waiting: deque[asyncio.Future[_Worker]] = deque()

    async def ask(self, request: Request) -> Response:
        worker = self._idle.pop() if self._idle else await self._wait_for_worker()
        if worker.reader.at_eof():  # killed from outside while it was idle
            self._end(worker)
            return await self.ask(request)
        try:
            response = Response._make(await worker.exchange(request))
        except (asyncio.IncompleteReadError, ConnectionError):
            raise self._cause_of_death(self._end(worker)) from None
        except asyncio.CancelledError:
            self._end(worker)
            raise
        self._hand_on(worker)
        return response

    def grow(self) -> None:
        if self._count() < self._size:
            task = asyncio.create_task(self._start_worker())
            self._starting.add(task)

    def close(self) -> None:
        self._size = 0
        self._idle.clear()
        while self._waiting:
            if not (turn := self._waiting.popleft()).done():
                turn.set_exception(busy())
        for worker in list(self._workers):
            self._end(worker)

    def _count(self) -> int:
        return len(self._workers) + len(self._starting)

    async def _wait_for_worker(self) -> _Worker:
        if not self._size or len(self._waiting) >= self._queue + self._size - self._busy_count():
            raise busy()
        loop = asyncio.get_running_loop()
        turn: asyncio.Future[_Worker] = loop.create_future()
        self._waiting.append(turn)
        if self._count() < (os.cpu_count() or 1):
            self.grow()
        growth = loop.call_later(_PATIENCE_SECONDS, self.grow)
        try:
            # Long enough to outlast a runaway query and the start of its worker's successor.
            async with asyncio.timeout(self._limits.seconds + 5):
                return await turn
        except (TimeoutError, asyncio.CancelledError) as error:
            if turn in self._waiting:
                self._waiting.remove(turn)
            elif not turn.cancelled() and not turn.exception():
                self._hand_on(turn.result())
            raise (busy() if isinstance(error, TimeoutError) else error) from None
        finally:
            growth.cancel()

    def _busy_count(self) -> int:
        return len(self._workers) - len(self._idle)

    def _hand_on(self, worker: _Worker) -> None:
        while self._waiting:
            if not (turn := self._waiting.popleft()).done():
                turn.set_result(worker)
                return
        self._idle.append(worker)

    async def _start_worker(self) -> None:
        worker = None
        try:
            worker = await _spawn()
            await worker.exchange((self._directory, self._limits))
            if self._size:
                self._workers.add(worker)
                self._hand_on(worker)
        except (OSError, asyncio.IncompleteReadError) as error:
            logging.getLogger(__name__).error("error: a worker could not start: %s", error)
        finally:
            self._starting.discard(asyncio.current_task())
            if worker and worker not in self._workers:
                _kill(worker)

    def _end(self, worker: _Worker) -> int:
        self._workers.discard(worker)
        status = _kill(worker)
        if self._waiting or not self._workers:
            self.grow()
        return status

    def _cause_of_death(self, status: int) -> HttpError:
        if not self._size:
            return HttpError(503, "The server is shutting down.")
        if status == -signal.SIGALRM:
            return LimitPassed(504, f"Stopped at the time limit of {self._limits.seconds:g} s (--timeout).")
        if status == -signal.SIGABRT:
            megabytes = self._limits.memory_megabytes
            return LimitPassed(507, f"Stopped at the memory limit of {megabytes:,} MB (--max-memory).")
        if status == -signal.SIGSEGV:
            return LimitPassed(400, "The query is too complex or too deeply nested for the engine.")
        return LimitPassed(500, f"The worker that had this request ended with status {status}.")


async def _spawn() -> _Worker:
    ours, theirs = socket.socketpair()
    with theirs:
        reader, writer = await asyncio.open_unix_connection(sock=ours, limit=1 << 22)
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "converter.server.worker", str(theirs.fileno())],
            stdin=subprocess.DEVNULL,
            pass_fds=[theirs.fileno()],
            env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
            process_group=0,  # Ctrl-C is for the server, which ends its workers
        )
    return _Worker(process, reader, writer)


def _kill(worker: _Worker) -> int:
    worker.writer.close()
    worker.process.kill()
    return worker.process.wait()
