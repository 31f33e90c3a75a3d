"""Killing a command midway, for the fault drills. DRILL_SCALE=0.1 runs a tenth of their rounds."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from tests.conftest import PROGRAM

SCALE = float(os.environ.get("DRILL_SCALE", "1"))


def scaled(rounds):
    return max(1, round(rounds * SCALE))


KILLS = scaled(200)

_COUNTING = [sys.executable, "-P", str(Path(__file__).with_name("killed_at_step.py"))]
_QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def kill_after(seconds, *arguments, number=signal.SIGKILL, **options):
    """Runs reqs2ttl and signals it after a while. True if it was still running by then."""
    process = subprocess.Popen([PROGRAM, *map(str, arguments)], **_QUIET, **options)
    with suppress(subprocess.TimeoutExpired):
        process.wait(seconds)
        return False
    process.send_signal(number)
    process.wait(60)
    return True


def kill_at_step(step, *arguments, **options):
    """Runs reqs2ttl and kills it just before that step on the disk. True if it had so many."""
    done = subprocess.run([*_COUNTING, str(step), *map(str, arguments)], timeout=120, **_QUIET, **options)
    return done.returncode == -signal.SIGKILL


def run_through(*arguments, **options):
    """Runs reqs2ttl undisturbed, and gives its seconds and its number of steps on the disk."""
    start, command = time.perf_counter(), [*_COUNTING, "0", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, **options)
    assert done.returncode == 0, done.stderr
    return time.perf_counter() - start, int(done.stderr.split()[-1])


def kill_midway(chance, length, *arguments, **options):
    """At a random moment or, since few of these fall between two writes, at a random step."""
    seconds, steps = length
    if chance.random() < 0.5:
        return kill_at_step(chance.randint(1, steps), *arguments, **options)
    number = chance.choice([signal.SIGKILL] * 4 + [signal.SIGTERM, signal.SIGINT])
    # The first part of a run only loads libraries.
    return kill_after(chance.uniform(0.4, 1) * seconds, *arguments, number=number, **options)


def kill_and_finish(original, command, read, kills, *, instead=None, check=lambda folder: None):
    """Kills the command in copies of a folder, and has another run end the work.

    `read` gives what a reader sees: named parts, each of which must be as before or as after. Every other
    time, the next run is the command `instead`, as when the input has changed since the kill.
    """

    def copy(name):
        return shutil.copytree(original, original.with_name(f"{original.name}-{name}"))

    undisturbed, chance, killed = copy("undisturbed"), random.Random(" ".join(command)), 0
    before, length, after = read(original), run_through(*command, cwd=undisturbed), read(undisturbed)
    assert after != before
    endings = [(command, after, _names_in(undisturbed))]
    if instead:
        run_through(*instead, cwd=undisturbed)
        endings.append((instead, read(undisturbed), _names_in(undisturbed)))
    while killed < kills:
        work = copy("killed")
        if kill_midway(chance, length, *command, cwd=work):
            killed += 1
            seen = read(work)
            for name in before.keys() | after.keys() | seen.keys():
                assert seen.get(name) in (before.get(name), after.get(name)), name
            next_command, expected, names = endings[killed % len(endings)]
            run_through(*next_command, cwd=work)
            assert read(work) == expected
            assert _names_in(work) == names, "the killed run left something behind"
            check(work)
        shutil.rmtree(work)


def shared_among(jobs):
    """Each job with its share of the kills."""
    names = list(jobs)
    return list(Counter(names[number % len(names)] for number in range(max(KILLS, len(names)))).items())


def files(pattern):
    return lambda folder: {
        str(p.relative_to(folder)): p.read_bytes() for p in folder.glob(pattern) if p.is_file()
    }


def _names_in(folder):
    """Without the journals, whose names hold the time."""
    paths = (path.relative_to(folder) for path in folder.rglob("*"))
    return {path for path in paths if path.parts[0] != "reqs2ttl-journals"}
