"""A worker process. It answers one request at a time, and the kernel ends it when it passes a limit."""

import os
import pickle
import resource
import select
import signal
import socket
import sys
import time
from contextlib import suppress
from typing import Any

from converter.server.following import BuildFollower
from converter.server.messages import BATCH_SECONDS, FRAME_LENGTH, Request, frame
from converter.server.options import Limits
from converter.server.routes import respond
from converter.store.directory import DataDirectory

_IDLE_SECONDS = 1
# The store starts threads by the number of cores. Their stacks count as memory, though hardly touched.
_THREAD_STACK_MEGABYTES = 8 * (16 + (os.cpu_count() or 1))


def work(connection: socket.socket) -> None:
    incoming = connection.makefile("rb")

    def receive() -> list[Any]:
        if not incoming.read(FRAME_LENGTH.size):
            raise ConnectionResetError
        message: list[Any] = pickle.load(incoming)
        return message

    directory, limits = receive()
    assert isinstance(directory, DataDirectory) and isinstance(limits, Limits)
    _limit_memory(limits.memory_megabytes + _THREAD_STACK_MEGABYTES)
    # A query cannot be cancelled, and Python's handlers wait for it. The signal's own action does not.
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    builds = BuildFollower(directory)
    arrivals = select.poll()
    arrivals.register(connection, select.POLLIN)
    connection.sendall(frame([]))
    while True:
        while not arrivals.poll(_IDLE_SECONDS * 1000):
            builds.catch_up(interrupted=lambda: arrivals.poll(0))
        _answer_batch(connection, builds, list(map(Request._make, receive())), limits)


def _answer_batch(
    connection: socket.socket, builds: BuildFollower, batch: list[Request], limits: Limits
) -> None:
    """Each answer leaves at once, so that the pool knows which request has ended a worker."""
    end = time.monotonic() + BATCH_SECONDS
    for request in batch:
        signal.setitimer(signal.ITIMER_REAL, limits.seconds)
        response = tuple(respond(builds, request, limits))
        signal.setitimer(signal.ITIMER_REAL, 0)
        is_last = request is batch[-1] or time.monotonic() > end
        connection.sendall(frame([response, is_last]))
        del response  # it would count against the next request's memory
        if is_last:
            return


def _limit_memory(megabytes: int) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # a lower limit is in force already
        resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))


if __name__ == "__main__":
    try:
        work(socket.socket(fileno=int(sys.argv[1])))
    except ConnectionError:
        pass  # the server has gone
    except MemoryError:
        os.abort()  # as the engine does when it runs out
