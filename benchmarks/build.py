"""The main job beside `doorstop export` and the plain pipeline, and the start-up of `query` and `--help`."""

import csv
import os
import random
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

import converter
from benchmarks import repository
from benchmarks.harness import REQS2TTL, ROOT, arguments, measure, peer, report, set_aside

ONE_REQUIREMENT = 'SELECT ?t { ?r rq:hasId "000114" ; rq:hasContent ?t }'


def build_times(work, size, seed, runs):
    """Measures a first build, one edit, one addition and a run with nothing new, of `work`/remote.git."""
    rng, remote, data = random.Random(seed), work / "remote.git", work / "data"
    command = [REQS2TTL, "build", remote.as_uri(), "--data", data]

    def push(number):
        name = f"req{number:06}"
        repository.push(remote, {f"en/requirements/{name}.md": repository.markdown(rng, "en", name)})

    first = measure(command, runs=runs, before=lambda: set_aside(data))
    (row,) = converter.query("SELECT (COUNT(*) AS ?n) { ?r a oslc_rm:Requirement }", data=data)
    assert int(row["n"].value) == size == len(list(data.glob("ttl/*.ttl")))
    edited = measure(command, runs=2 * runs + 1, before=lambda: push(rng.randint(1, size)))
    assert converter.status(data=data).last_run.written == 1
    numbers = iter(range(size + 1, 2 * size))
    added = measure(command, runs=runs, before=lambda: push(next(numbers)))
    return first, edited, added, measure(command, runs=2 * runs + 1)


def seconds_without_workers(command):
    """Before the first worker starts, and after the last has ended; and those of the whole run."""
    start, working = time.perf_counter(), []
    with psutil.Popen([*map(str, command), "--quiet"]) as build:
        while build.poll() is None:
            with suppress(psutil.Error):
                if sum(child.name() == build.name() for child in build.children()) > 1:
                    working.append(time.perf_counter() - start)
            time.sleep(0.02)
    assert build.returncode == 0
    whole = time.perf_counter() - start
    return (working[0], whole - working[-1], whole) if working else (whole, 0, whole)


def report_serial_share(work, on_all_cores, runs):
    """What more cores cannot shorten: by the clock, and by Amdahl's law from a run on one core."""
    data, cores = work / "serial", os.sched_getaffinity(0)
    command = [REQS2TTL, "build", (work / "remote.git").as_uri(), "--data", data]
    before, after, whole = seconds_without_workers(command)
    print(f"first build: no worker runs in the first {before:.2f} and last {after:.2f} of {whole:.2f} s")
    if len(cores) > 1:
        on_one = measure(["taskset", "-c", min(cores), *command], runs=runs, before=lambda: set_aside(data))
        share = (on_all_cores.seconds / on_one.seconds * len(cores) - 1) / (len(cores) - 1)
        print(f"first build: {on_one.seconds:.2f} s on one core, of which {share:.0%} is serial", flush=True)


def main():
    options = arguments(__doc__, 10_000).parse_args()
    doorstop = peer("doorstop", "doorstop==3.2") / "doorstop"
    python = peer("plain", "rdflib==7.6.0", "markdown-it-py==4.4.0", "pyoxigraph==0.5.13") / "python"
    with TemporaryDirectory() as name:
        work = Path(name)
        files = repository.generate(work / "remote.git", options.size, options.seed)
        repository.write_doorstop(work / "doorstop", files)

        export = measure(
            [doorstop, "export", "all", work / "csv", "--csv"], runs=options.runs, cwd=work / "doorstop"
        )
        rows = [row for file in (work / "csv").iterdir() for row in csv.DictReader(file.open())]
        assert sum(bool(row["text"]) for row in rows) == 2 * options.size
        script = [
            python,
            "-P",
            ROOT / "benchmarks/plain_pipeline.py",
            (work / "remote.git").as_uri(),
            work / "plain",
        ]
        plain = measure(script, runs=options.runs, before=lambda: set_aside(work / "plain"))
        assert len(list(work.glob("plain/ttl/*.ttl"))) == options.size

        first, edited, added, unchanged = build_times(work, options.size, options.seed, options.runs)
        report("first build", first, "Doorstop", export, 1.6)
        report("first build", first, "plain pipeline", plain, 4)
        report("one requirement edited", edited, "Doorstop", export, 15)
        report("one requirement added", added, "Doorstop", export, 8)
        report("nothing changed", unchanged, "Doorstop", export, 25)
        report_serial_share(work, first, options.runs)

        one_file = f"import rdflib; rdflib.Graph().parse('{work}/data/ttl/req000114.ttl')"
        by_rdflib = measure([python, "-c", one_file], runs=21)
        empty = "import typer\ndef main(): pass\ntyper.run(main)"
        by_typer = measure([sys.executable, "-c", empty], runs=21)
        for job, command in [
            ("query", ["query", ONE_REQUIREMENT, "--data", work / "data"]),
            ("--help", ["--help"]),
        ]:
            ours = measure([REQS2TTL, *command], runs=21)
            report(f"{job}, either", ours, "rdflib on one file", by_rdflib, 2)
            report(f"{job}, or", ours, "an empty Typer app", by_typer, round(1 / 1.3, 2))


if __name__ == "__main__":
    main()
