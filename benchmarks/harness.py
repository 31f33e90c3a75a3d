"""Times whole processes, installs peers and prints ratios."""

import argparse
import compileall
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[1]
REQS2TTL = str(Path(sys.executable).with_name("reqs2ttl"))


@dataclass(frozen=True)
class Measurement:
    seconds: float
    megabytes: float  # peak over all processes, with shared pages counted once


def arguments(description, size):
    # pip has compiled the peers. An editable install is not, where PYTHONDONTWRITEBYTECODE is set.
    compileall.compile_dir(ROOT / "converter", quiet=1)
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--size", type=int, default=size)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=3)
    return parser


def run_jobs(description, size, *functions):
    """Runs each, or those of --only, with a folder of its own and the options."""
    jobs = {job.__name__: job for job in functions}
    parser = arguments(description, size)
    parser.add_argument("--only", choices=jobs, action="append")
    options = parser.parse_args()
    for name in options.only or jobs:
        with tempfile.TemporaryDirectory() as work:
            jobs[name](Path(work), options)


def peer(name, *requirements):
    """The bin folder of an environment that holds only this peer."""
    home = ROOT / ".peers" / name
    marker = home / "installed"
    if not marker.exists() or marker.read_text() != " ".join(requirements):
        subprocess.run([sys.executable, "-m", "venv", "--clear", home], check=True)
        subprocess.run([home / "bin" / "pip", "install", "--quiet", *requirements], check=True)
        marker.write_text(" ".join(requirements))
    return home / "bin"


def measure(command, *, runs=1, before=lambda: None, stdout=None, exit_code=0, **options):
    """The median time and highest memory of a command. `before` prepares each run, untimed."""
    results = []
    for _ in range(runs):
        before()
        with open(stdout or "/dev/null", "wb") as output, tempfile.TemporaryFile() as errors:
            start = time.perf_counter()
            process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=errors, **options)
            peak, ended = [0], threading.Event()
            threading.Thread(target=_watch_memory, args=(process.pid, peak, ended)).start()
            process.wait()
            results.append(Measurement(time.perf_counter() - start, peak[0] / 1e6))
            ended.set()
            if process.returncode != exit_code:
                errors.seek(0)
                sys.exit(f"{command} exited with {process.returncode}:\n{errors.read().decode()[-2000:]}")
    return Measurement(statistics.median(r.seconds for r in results), max(r.megabytes for r in results))


def _watch_memory(pid, peak, ended):
    while not ended.wait(0.5):  # reading a process's memory map holds it up, so not too often
        with suppress(psutil.Error):
            parent = psutil.Process(pid)
            family = [parent, *parent.children(recursive=True)]
            peak[0] = max(peak[0], sum(member.memory_full_info().pss for member in family))


def set_aside(folder):
    """Deleting thousands of files just before a run would slow the file system down for it."""
    if folder.exists():
        folder.rename(folder.with_name(f"{folder.name}-{time.time_ns()}"))


def report(job, ours, peer_name, theirs, target):
    ratio = theirs.seconds / ours.seconds
    print(
        f"{job}: reqs2ttl {ours.seconds:.2f} s, {ours.megabytes:.0f} MB; {peer_name} {theirs.seconds:.2f} s; "
        f"{ratio:.2f}× (target {target}×: {'met' if ratio >= target else 'MISSED'})",
        flush=True,
    )
