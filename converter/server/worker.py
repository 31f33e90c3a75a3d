"""A worker process. It answers one request at a time, and the kernel ends it when it passes a limit."""

import os
import pickle
import resource
import select
import signal
import socket
import sys
from contextlib import suppress

from converter.server.following import BuildFollower
from converter.server.messages import FRAME_LENGTH, Request, frame
from converter.server.options import Limits
from converter.server.routes import respond
from converter.store.directory import DataDirectory

_IDLE_SECONDS = 1
# The store starts threads by the number of cores. Their stacks count as memory, though hardly touched.
_THREAD_STACK_MEGABYTES = 8 * (16 + (os.cpu_count() or 1))


def work(connection: socket.socket) -> None:
    incoming = connection.makefile("rb")

    def receive() -> tuple[object, ...]:
        if not incoming.read(FRAME_LENGTH.size):
            raise ConnectionResetError
        message: tuple[object, ...] = pickle.load(incoming)
        return message

    directory, limits = receive()
    assert isinstance(directory, DataDirectory) and isinstance(limits, Limits)
    _limit_memory(limits.memory_megabytes + _THREAD_STACK_MEGABYTES)
    # A query cannot be cancelled, and Python's handlers wait for it. The signal's own action does not.
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    builds = BuildFollower(directory)
    arrivals = select.poll()
    arrivals.register(connection, select.POLLIN)
    connection.sendall(frame(()))
    while True:
        while not arrivals.poll(_IDLE_SECONDS * 1000):
            builds.catch_up(interrupted=lambda: arrivals.poll(0))
        request = Request._make(receive())
        signal.setitimer(signal.ITIMER_REAL, limits.seconds)
        reply = frame(respond(builds, request, limits))
        signal.setitimer(signal.ITIMER_REAL, 0)
        connection.sendall(reply)
        del reply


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
