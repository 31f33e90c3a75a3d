"""Whether ten times the input takes at most twelve times the CPU, in each dimension of each reader.

A case grows until its Python call takes --seconds, and is then compared with a tenth of that input. The calls
run in this process with one job, and the time of git counts too. The exit code is 1 if a case misses.
"""

import argparse
import gc
import re
import resource
import signal
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import converter
from benchmarks.readers import pages, records, requirements

TABLES = [*requirements.TABLES, *pages.TABLES, *records.TABLES]
TARGET = 12
LARGEST_BYTES = 4_000_000  # a requirement's file may have five million
PATIENCE_SECONDS = 10
SHORTEST_SECONDS = 0.01  # less is noise
ATTEMPTS = 3
LEAST_COUNT = 3


class Run(NamedTuple):
    seconds: float
    bytes: int
    outcome: str  # how much was read, or why it was refused


class TooSlow(BaseException):
    pass


def give_up(*_):
    raise TooSlow


def cpu_seconds():
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def run(table, case, count):
    with TemporaryDirectory() as work, chdir(work):
        size = table.write(Path("input"), case, count)
        findings = []
        gc.collect()
        start = cpu_seconds()
        signal.setitimer(signal.ITIMER_PROF, PATIENCE_SECONDS)
        try:
            outcome = f"{table.read(findings.append):,} read"
        except converter.Reqs2ttlError as error:
            outcome = f"refused: {error}"
        except TooSlow:
            outcome = "stopped"
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
        errors = [f"refused: {finding.message}" for finding in findings if finding.severity == "error"]
        return Run(cpu_seconds() - start, size, [*errors, outcome][0])


def grown(table, case, count, seconds):
    """The first count that takes long enough to be measured, and its run."""
    while True:
        large = run(table, case, count)
        room = LARGEST_BYTES / large.bytes
        if large.seconds >= seconds or room < 1.2:
            return count, large
        count = int(count * min(max(1.5, 1.3 * seconds / large.seconds), 10, room))


def growth(table, title, seconds):
    """The ratio leaves out what the least input costs, which would hide a fault.

    A miss is measured again for longer: that makes noise less, and a fault worse.
    """
    case, count = table.cases[title], table.past_limit.get(title, 100)
    fixed = run(table, case, LEAST_COUNT).seconds  # this one may import something
    for attempt in range(ATTEMPTS):
        fixed = min(fixed, run(table, case, LEAST_COUNT).seconds)
        count, large = grown(table, case, count, fixed + seconds * 2**attempt)
        small = run(table, case, count // 10)
        # The least input has some parts too, whose cost is not fixed. A refusal may skip all that work.
        of_parts = LEAST_COUNT * (large.seconds - fixed) / (count - LEAST_COUNT)
        spared = 0 if large.outcome.startswith("refused") else max(fixed - of_parts, 0)
        ratio = (large.seconds - spared) / max(small.seconds - spared, SHORTEST_SECONDS)
        if ratio <= TARGET or large.outcome == "stopped":
            break
    return count, large, ratio


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=0.12, help="longer finds slighter faults")
    parser.add_argument("--only", default="", help="a regular expression for 'reader: case'")
    options, _ = parser.parse_known_args()  # `make bench` gives all benchmarks the same options
    signal.signal(signal.SIGPROF, give_up)
    gc.freeze()
    gc.set_threshold(50_000)  # as the command does
    missed, total = [], 0
    for table in TABLES:
        for title in table.cases:
            if re.search(options.only, name := f"{table.reader}: {title}"):
                count, large, ratio = growth(table, title, options.seconds)
                total += 1
                if ratio > TARGET or large.outcome == "stopped":
                    missed.append(name)
                figures = f"{count:10,} {large.seconds:6.2f} s {ratio:5.1f}×"
                print(f"{name:56}{figures}  {large.outcome[:90]}", flush=True)
    print(
        f"{total - len(missed)} of {total} cases take at most {TARGET} times the CPU for ten times the input"
    )
    for name in missed:
        print(f"MISSED {name}")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
