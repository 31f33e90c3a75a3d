import threading

import pytest

from converter.jobs.workers.head_start import head_start


@pytest.mark.parametrize("signal", [KeyboardInterrupt, SystemExit])
def test_an_interrupted_run_does_not_wait_for_a_step_that_is_stuck(signal):
    started, freed, finished = threading.Event(), threading.Event(), threading.Event()

    def step():
        started.set()
        freed.wait(10)
        finished.set()

    with pytest.raises(signal), head_start([step]):
        started.wait(10)
        raise signal
    assert not finished.is_set()
    freed.set()
