"""`python killed_at_step.py N ARGUMENTS…` is reqs2ttl, killed just before its Nth step on the disk.

A step makes, moves or removes a name, or opens an SQLite file. A run that has fewer prints their number.
"""

import os
import signal
import sys

from converter.cli.main import main

STEPS = {"os.link", "os.mkdir", "os.remove", "os.rename", "os.rmdir", "os.symlink", "sqlite3.connect"}

last, process, steps = int(sys.argv.pop(1)), os.getpid(), 0


def count(event, _):
    global steps
    if event in STEPS and os.getpid() == process:
        steps += 1
        if steps == last:
            os.kill(process, signal.SIGKILL)


sys.dont_write_bytecode = True
sys.addaudithook(count)
try:
    main()
finally:
    print(steps, file=sys.stderr)
