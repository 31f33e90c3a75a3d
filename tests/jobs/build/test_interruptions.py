"""Kills, signals, crashed workers, and disks that are full or read-only."""

import random
import shutil
import signal
import subprocess
import time
from contextlib import suppress

import psutil
import pytest

import converter
from tests.conftest import PROGRAM
from tests.drills import KILLS, kill_after, kill_midway, run_through, scaled
from tests.repositories import Repository, assert_store_equals_files, seen_by_readers, ttl_files, values
from tests.traced_project import TracedProject

EDITIONS = "SELECT DISTINCT ?edition { ?r fm:edition ?edition }"


def edition(number, size):
    """Each edition rewrites every requirement, and trades one for another."""
    names = [*range(1, size), size + number]
    return {f"en/req{n:04}.md": f"---\nedition: {number}\n---\nDoor {n}" for n in names}


def publish_edition(repo, number, size):
    shutil.rmtree(repo.path / "en", ignore_errors=True)
    repo.commit(edition(number, size))


@pytest.mark.parametrize("kills", [6, pytest.param(KILLS, marks=pytest.mark.drill)])
def test_after_a_kill_readers_see_one_whole_build_and_the_next_run_finishes(tmp_path, data, kills):
    rng, repo = random.Random(7), Repository(tmp_path / "repo")
    publish_edition(repo, 0, 600)
    start = time.perf_counter()
    assert not kill_after(60, "build", repo.url, "--data", data)
    longest, number, killed = time.perf_counter() - start, 0, 0
    while killed < kills:
        number += 1
        # A small edition patches the store and a large one replaces it.
        size, before = rng.choice([40, 40, 600]), ttl_files(data)
        publish_edition(repo, number, size)
        if rng.random() < 0.1:
            shutil.rmtree(data / "private/sources")
        sent = rng.choice([signal.SIGKILL] * 4 + [signal.SIGTERM, signal.SIGINT])
        killed += kill_after(rng.uniform(0.1, 1) * longest, "build", repo.url, "--data", data, number=sent)
        assert values(data, EDITIONS) in ([str(number - 1)], [str(number)])
        left = ttl_files(data)
        for each in (data, tmp_path / "fresh"):
            converter.build(repo.url, data=each)
        after = ttl_files(data)
        assert after == ttl_files(tmp_path / "fresh")
        assert all(content in (before.get(name), after.get(name)) for name, content in left.items())
        assert_store_equals_files(data)
        shutil.rmtree(tmp_path / "fresh")
    print(f"{killed} of {number} builds were killed")


@pytest.mark.parametrize("kills", [1, pytest.param(KILLS, marks=pytest.mark.drill)])
def test_a_kill_never_parts_items_tags_reqif_and_the_catalog(tmp_path, data, kills):
    chance, project, fresh = random.Random(7), TracedProject(tmp_path), tmp_path / "fresh"
    command = ["build", "--config", project.settings, "--data", data]
    project.commit(0, 40)
    converter.build(config=project.settings, data=data)
    project.commit(1, 40)
    length, number, killed = run_through(*command), 1, 0
    while killed < kills:
        before = seen_by_readers(data)
        project.commit(number := number + 1, 40)
        killed += kill_midway(chance, length, *command)
        assert seen_by_readers(data) in (before, built_afresh(project, fresh))
        if chance.random() < 0.5:  # the next run has more to do than the killed one
            project.commit(number := number + 1, 40)
            built_afresh(project, fresh)
        converter.build(config=project.settings, data=data)
        assert (ttl_files(data), seen_by_readers(data)) == (ttl_files(fresh), seen_by_readers(fresh))
        assert_store_equals_files(data)
    assert len(values(data, "SELECT ?r { ?r a oslc_rm:Requirement }")) == 80
    assert any(trace.tags for trace in converter.trace(data=data))


def built_afresh(project, data):
    shutil.rmtree(data, ignore_errors=True)
    converter.build(config=project.settings, data=data)
    return seen_by_readers(data)


@pytest.mark.parametrize(
    ("victim", "sent", "code"),
    [("worker", signal.SIGKILL, 3), ("build", signal.SIGINT, 130), ("build", signal.SIGTERM, 143)],
)
def test_an_interrupted_build_publishes_nothing_and_leaves_no_process(tmp_path, data, victim, sent, code):
    repo = Repository(tmp_path / "repo")
    publish_edition(repo, 0, 3)
    converter.build(repo.url, data=data)
    repo.commit({f"en/big{n:04}.md": "* *door*\n" * 60 for n in range(3000)})
    build = psutil.Popen(
        [PROGRAM, "build", repo.url, "--data", data, "--jobs", "2"], stderr=subprocess.PIPE, text=True
    )
    workers = []
    while len(workers) < 2:
        assert build.poll() is None
        time.sleep(0.01)
        workers = [child for child in build.children() if child.name() == build.name()]
    (workers[0] if victim == "worker" else build).send_signal(sent)
    errors = build.communicate(timeout=60)[1]
    assert (build.returncode, "Traceback" in errors) == (code, False), errors
    assert not psutil.wait_procs(workers, timeout=5)[1]
    assert len(ttl_files(data)) == 3
    assert converter.status(data=data).outcome == ("failed" if victim == "worker" else "interrupted")


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    # git packs a clone's loose objects by a sample of them, so they may take over 10 MB first.
    if subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=48m", "tmpfs", disk], capture_output=True
    ).returncode:
        pytest.skip("mounting a small file system needs root")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


@pytest.mark.parametrize("rounds", [5, pytest.param(scaled(85), marks=pytest.mark.drill)])
def test_a_full_disk_loses_nothing(tmp_path, small_disk, reqs2ttl, rounds):
    repo, data, codes = Repository(tmp_path / "repo"), small_disk / "data", set()
    publish_edition(repo, 0, 90)
    converter.build(repo.url, data=data)
    for number, room in enumerate(range(0, 1_700_000, 1_700_000 // rounds + 1), 1):
        publish_edition(repo, number, 90)
        (small_disk / "filler").write_bytes(bytes(shutil.disk_usage(small_disk).free - room))
        codes.add(reqs2ttl("build", repo.url, "--data", data).returncode)
        assert values(data, EDITIONS) in ([str(number - 1)], [str(number)])
        (small_disk / "filler").unlink()
        converter.build(repo.url, data=data)
        assert values(data, EDITIONS) == [str(number)]
        assert_store_equals_files(data)
    assert {3} <= codes <= {0, 3}


def test_a_disk_that_fills_under_the_ledger_is_not_blamed_on_the_clone(tmp_path, small_disk):
    repo, data, failures = Repository(tmp_path / "repo"), small_disk / "data", []
    publish_edition(repo, 0, 40)
    converter.build(repo.url, data=data)
    (cache,) = (data / "private/sources").iterdir()
    for number, room in enumerate(range(260_000, 460_000, 20_000), 1):
        publish_edition(repo, number, 40)
        (cache / "large").write_bytes(bytes(400_000))  # without it, there is room for the ledger alone
        (small_disk / "filler").write_bytes(bytes(shutil.disk_usage(small_disk).free - room))
        with suppress(converter.EnvironmentFailure):
            converter.build(repo.url, data=data)
        failures.append(converter.status(data=data).last_run.failure or "")
        (small_disk / "filler").unlink()
        converter.build(repo.url, data=data)
        assert values(data, EDITIONS) == [str(number)]
        assert_store_equals_files(data)
    assert any("disk is full" in failure for failure in failures)


def test_a_fetch_that_fills_the_disk_gives_the_room_back(repo, small_disk):
    data, chance = small_disk / "data", random.Random(1)
    converter.build(repo.url, data=data)
    repo.commit({f"pictures/{number}.png": chance.randbytes(20_000) for number in range(150)})
    (small_disk / "filler").write_bytes(bytes(shutil.disk_usage(small_disk).free - 2_000_000))
    assert converter.build(repo.url, data=data, check=False).exit_code == 3
    assert shutil.disk_usage(small_disk).free > 1_900_000
    assert converter.status(data=data).outcome == "failed"


def test_a_log_on_a_full_disk_changes_no_exit_code(repo, data):
    with open("/dev/full", "w") as log:
        commands = (["build", repo.url], ["build", repo.url, "--ref", "none"])
        codes = [subprocess.run([PROGRAM, *each, "--data", data], stderr=log).returncode for each in commands]
    assert codes == [0, 1]


def test_a_read_only_directory_is_named_and_still_answers(repo, small_disk, reqs2ttl):
    converter.build(repo.url, data=small_disk)
    subprocess.run(["mount", "-o", "remount,ro", small_disk], check=True)
    done = reqs2ttl("build", repo.url, "--data", small_disk)
    assert (done.returncode, "Read-only" in done.stderr) == (3, True)
    assert reqs2ttl("query", "ASK { ?r rq:hasId '1' }", "--data", small_disk).stdout == "true\n"
