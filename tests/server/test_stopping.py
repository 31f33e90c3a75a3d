import signal
import subprocess
import sys
import time

import pytest

from tests.servers import serving


@pytest.mark.parametrize("attempt", range(4))
def test_repeated_sigterm_does_not_break_the_shutdown(data, attempt):
    with serving(data) as server:
        assert server.get("ASK {}").status == 200
        while server.process.poll() is None:
            server.process.terminate()
            time.sleep(0.0001)
        assert server.process.stderr.read() == ""
        assert server.process.returncode in (143, -signal.SIGTERM)  # the same to a shell


def test_a_signal_right_after_the_greeting_is_passed_on_once_the_event_loop_is_closed(data):
    program = """
import asyncio, converter, signal, sys

def report(*_):
    print("in the loop" if asyncio._get_running_loop() else "passed on")

def greet(address):
    signal.raise_signal(signal.SIGTERM)
    print("greeted")

signal.signal(signal.SIGTERM, report)
converter.serve(sys.argv[1], port=0, on_ready=greet)
"""
    run = subprocess.run([sys.executable, "-c", program, data], capture_output=True, text=True, timeout=30)
    assert (run.returncode, run.stdout, run.stderr) == (0, "greeted\npassed on\n", "")
