"""Killing a command at a random moment, for the fault drills."""

import os
import signal
import subprocess
from contextlib import suppress

from tests.conftest import PROGRAM

KILLS = int(os.environ.get("DRILL_KILLS", "200"))


def kill_after(seconds, *arguments, number=signal.SIGKILL, **options):
    """Runs reqs2ttl and signals it after a while. True if it was still running by then."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen([PROGRAM, *map(str, arguments)], **quiet, **options)
    with suppress(subprocess.TimeoutExpired):
        process.wait(seconds)
        return False
    process.send_signal(number)
    process.wait(60)
    return True
