"""A signal may come at any point of a pool's start."""

import multiprocessing
import operator
import os
import threading

import pytest

from converter.jobs.workers.pools import process_pool


def test_a_signal_between_the_forks_and_the_first_task_leaves_no_worker(monkeypatch):
    parent, start, workers = os.getpid(), threading.Thread.start, []

    def interrupted(thread):
        if os.getpid() != parent:
            return start(thread)
        workers.extend(multiprocessing.active_children())
        raise KeyboardInterrupt

    monkeypatch.setattr(threading.Thread, "start", interrupted)
    with pytest.raises(KeyboardInterrupt), process_pool(operator.add, 1, 2) as (submit, _):
        submit(1)
    for worker in workers:
        worker.join(10)
    assert [worker.is_alive() for worker in workers] == [False, False]
