"""The worker processes, as the server sees them: a bounded queue, and what a worker's death means.

Requests that wait are handed over in batches, since waking a worker costs more than a small query. None stays
behind a slow one: the worker gives up the rest of a batch that takes long, and the pool takes that back.
"""

import asyncio
import logging
import os
import pickle
import signal
import socket
import subprocess
import sys
from collections import deque
from dataclasses import dataclass, field
from math import ceil
from typing import Any

from converter.server.messages import BATCH_SECONDS, FRAME_LENGTH, Request, Response, frame
from converter.server.options import Limits
from converter.site.visit import HttpError
from converter.store.directory import DataDirectory

# More workers than cores only help when slow queries hold all of them.
_CORES = os.cpu_count() or 1
_PATIENCE_SECONDS = 0.2
_LARGEST_BATCH = 16


class LimitPassed(HttpError):
    """The request ended its worker."""


def busy() -> HttpError:
    return HttpError(503, "The server is busy. Try again shortly.", ("retry-after", "2"))


@dataclass(eq=False)
class _Question:
    request: Request
    answer: asyncio.Future[Response]
    deadline: float  # for finding a worker
    is_waiting: bool = True
    reminder: asyncio.TimerHandle = field(init=False)

    def fail(self, error: HttpError) -> None:
        if not self.answer.done():
            self.answer.set_exception(error)


@dataclass(eq=False)
class _Worker:
    process: subprocess.Popen[bytes]
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter
    batch: deque[_Question] = field(default_factory=deque)  # it is at work on the first
    overdue: asyncio.TimerHandle | None = None  # set until the rest of the batch is taken back

    async def receive(self) -> Any:
        (length,) = FRAME_LENGTH.unpack(await self.reader.readexactly(FRAME_LENGTH.size))
        return pickle.loads(await self.reader.readexactly(length))


class WorkerPool:
    """Starts workers as they are needed."""

    def __init__(self, directory: DataDirectory, limits: Limits, *, size: int, queue: int) -> None:
        self._directory = directory
        self._limits = limits
        self._size = size
        self._queue = queue
        self._runs: set[asyncio.Task[None]] = set()  # one for each worker, from before it has started
        self._workers: set[_Worker] = set()
        self._idle: list[_Worker] = []
        self._waiting: deque[_Question] = deque()
        self._unanswered = 0

    async def ask(self, request: Request) -> Response:
        if not self._size or self._unanswered >= self._size + self._queue:
            raise busy()
        loop = asyncio.get_running_loop()
        # Long enough to outlast a runaway query and the start of its worker's successor.
        question = _Question(request, loop.create_future(), loop.time() + self._limits.seconds + 5)
        question.reminder = loop.call_later(_PATIENCE_SECONDS, self._remind_of, question)
        self._unanswered += 1
        self._waiting.append(question)
        self._hand_out()
        if self._waiting and len(self._runs) < _CORES:
            self.grow()
        try:
            return await question.answer
        except asyncio.CancelledError:
            self._withdraw(question)
            raise
        finally:
            self._unanswered -= 1
            question.reminder.cancel()

    def grow(self) -> None:
        if len(self._runs) < self._size:
            self._runs.add(asyncio.create_task(self._run_worker()))

    def close(self) -> None:
        self._size = 0
        for worker in list(self._workers):
            self._end(worker)
        while self._waiting:
            self._waiting.popleft().fail(busy())

    def _remind_of(self, question: _Question) -> None:
        loop = asyncio.get_running_loop()
        question.reminder = loop.call_later(_PATIENCE_SECONDS, self._remind_of, question)
        if question.is_waiting and loop.time() > question.deadline:
            self._withdraw(question)
            question.fail(busy())
        elif question.is_waiting:
            self.grow()

    def _withdraw(self, question: _Question) -> None:
        if question in self._waiting:
            self._waiting.remove(question)
        for worker in list(self._workers):
            if worker.batch and worker.batch[0] is question:
                self._end(worker)

    def _hand_out(self) -> None:
        while self._waiting and self._idle:
            if self._waiting[0].answer.done():  # by the worker that it was taken from
                self._waiting.popleft()
                continue
            count = min(ceil(len(self._waiting) / len(self._idle)), _LARGEST_BATCH)
            worker = self._idle.pop()
            worker.batch.extend(self._waiting.popleft() for _ in range(count))
            for question in worker.batch:
                question.is_waiting = False
            worker.writer.write(frame([tuple(question.request) for question in worker.batch]))
            if count > 1:
                loop = asyncio.get_running_loop()
                worker.overdue = loop.call_later(4 * BATCH_SECONDS, self._take_back, worker)

    def _take_back(self, worker: _Worker) -> None:
        """All but the first of its batch. It may have begun the next, which is then answered twice."""
        if worker.overdue:
            worker.overdue.cancel()
            worker.overdue = None
            rest = [question for question in list(worker.batch)[1:] if not question.answer.done()]
            for question in rest:
                question.is_waiting = True
            self._waiting.extendleft(reversed(rest))
            self._hand_out()

    async def _run_worker(self) -> None:
        worker, has_started = None, False
        try:
            worker = await _spawn()
            worker.writer.write(frame([self._directory, self._limits]))
            await worker.receive()
            self._workers.add(worker)
            has_started = True
            while self._size and worker in self._workers:
                self._idle.append(worker)
                self._hand_out()
                await self._collect_answers(worker)
        except (OSError, asyncio.IncompleteReadError) as error:
            if not has_started:
                logging.getLogger(__name__).error("error: a worker could not start: %s", error)
        finally:
            self._runs.discard(asyncio.current_task())
            if worker:
                self._end(worker)
        if has_started and (self._waiting or not self._workers):
            self.grow()

    async def _collect_answers(self, worker: _Worker) -> None:
        while True:
            response, is_last = await worker.receive()
            if not (answer := worker.batch[0].answer).done():
                answer.set_result(Response._make(response))
            if is_last:
                self._take_back(worker)
                worker.batch.clear()
                return
            worker.batch.popleft()

    def _end(self, worker: _Worker) -> None:
        worker.writer.close()
        worker.process.kill()
        status = worker.process.wait()
        if worker not in self._workers:
            return
        self._workers.remove(worker)
        if worker in self._idle:
            self._idle.remove(worker)
        if worker.batch:
            worker.batch[0].fail(self._cause_of_death(status))
        self._take_back(worker)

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
