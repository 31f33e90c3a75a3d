"""Races, kills, lost connections and full disks. The map is chained, so a row mapped twice shows."""

import random
import resource
import shutil
import signal
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

import converter
from converter.sources.database.writer import TableWriter
from tests import preferences
from tests.conftest import PROGRAM
from tests.drills import KILLS, kill_after
from tests.preferences import SOURCE, XPATH, doc, fill, stored

CHAIN = {"a": "b", "b": "c"}
JOURNAL = "reqs2ttl-journals/chain.journal"
migrate = partial(preferences.migrate, journal=JOURNAL)


def command(*source):
    Path("map.csv").write_text("old,new\na,b\nb,c\n")
    return ["xml", "migrate", *source, *XPATH, "--map", "map.csv", "--apply", "--quiet", "--journal", JOURNAL]


def themes(size, choices):
    return [doc(choices[number % 3], f"<n>{number}</n>") for number in range(size)]


def test_a_row_that_the_application_holds_is_mapped_after_its_commit(database):
    fill(database, [doc("a")] * 4)
    with closing(database.connect()) as application, ThreadPoolExecutor() as pool:
        cursor = application.cursor()
        # MariaDB's `=` would take the second for unchanged.
        for key, text in {1: doc("a", "<c/>"), 2: doc("A")}.items():
            cursor.execute(f"UPDATE prefs SET doc = '{text}' WHERE id = {key}")
        cursor.execute("DELETE FROM prefs WHERE id = 3")
        running = pool.submit(migrate, database, CHAIN, jobs=1)
        while not any(b"<theme>" in path.read_bytes() for path in Path().glob("*/*.journal")):
            assert not running.done(), running.result()
            time.sleep(0.01)
        application.commit()
        report, _ = running.result()
    assert stored(database) == [doc("b", "<c/>"), doc("A"), doc("b")]
    converter.undo(report.counts.journal, source=database.url, apply=True)
    assert stored(database) == [doc("a", "<c/>"), doc("A"), doc("a")]


def test_no_write_of_a_busy_application_is_lost(reqs2ttl, database):
    size = 3000
    fill(database, [doc("a")] * size)
    writes, stop = [0] * size, threading.Event()

    def application():
        chance = random.Random(1)
        with closing(database.connect()) as connection:
            while not stop.wait(0.001):
                keys = chance.sample(range(size), 20)
                for key in keys:
                    connection.cursor().execute(
                        f"UPDATE prefs SET doc = REPLACE(doc, '</p>', '<w/></p>') WHERE id = {key + 1}"
                    )
                    writes[key] += 1
                connection.commit()
                stop.wait(0.02)  # SQLite has no queue for its one lock

    with ThreadPoolExecutor() as pool:
        writer = pool.submit(application)
        try:
            done = reqs2ttl(*command(database.url, *SOURCE))
        finally:
            stop.set()
        writer.result()
    assert (done.returncode, done.stderr) == (0, "")
    assert sum(writes) and stored(database) == [doc("b", "<w/>" * count) for count in writes]


def interrupt(monkeypatch, database, *, after_writing):
    swap = TableWriter.swap

    def interrupted(target, changes, settle):
        if after_writing:
            swap(target, changes, settle)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(TableWriter, "swap", interrupted)
        migrate(database, CHAIN)


@pytest.mark.parametrize("after_writing", [False, True])
def test_a_run_stopped_between_journal_and_commit_resumes(sqlite, monkeypatch, after_writing):
    fill(sqlite, [doc("a"), doc("b"), doc("a")])
    interrupt(monkeypatch, sqlite, after_writing=after_writing)
    sqlite.run(f"UPDATE prefs SET doc = '{doc('b', '<c/>')}' WHERE id = 3")
    _, findings = migrate(sqlite, CHAIN)
    assert stored(sqlite) == [doc("b"), doc("c"), doc("b", "<c/>")]
    assert findings[-1].path == "3" and "check it by hand" in findings[-1].message


def test_an_interrupted_run_is_not_continued_with_another_chained_map(sqlite, monkeypatch):
    fill(sqlite, [doc("a")])
    interrupt(monkeypatch, sqlite, after_writing=True)
    with pytest.raises(converter.UsageError, match="its run had another map"):
        migrate(sqlite, CHAIN | {"x": "y"})


def test_a_second_run_at_the_same_time_is_refused(reqs2ttl, sqlite):
    fill(sqlite, [doc("a")])
    others = []
    migrate(sqlite, CHAIN, on_progress=lambda *_: others.append(reqs2ttl(*command(sqlite.url, *SOURCE))))
    assert others[0].returncode == 3 and "another run" in others[0].stderr
    assert stored(sqlite) == [doc("b")]


@pytest.mark.parametrize("server", ["mariadb", "postgresql"])
def test_a_dropped_connection_fails_the_run_and_the_next_one_ends_it(request, server):
    database = request.getfixturevalue(server)
    fill(database, themes(5000, "abx"))

    def drop(*_):
        if server == "postgresql":
            others = "datname = current_database() AND pid <> pg_backend_pid()"
            database.run(f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE {others}")
            return
        others = "db = DATABASE() AND id <> CONNECTION_ID() AND command = 'Sleep'"
        for (number,) in database.run(f"SELECT id FROM information_schema.processlist WHERE {others}"):
            database.run(f"KILL {number}")

    with pytest.raises(converter.EnvironmentFailure):
        migrate(database, CHAIN, on_progress=drop, jobs=1)
    assert migrate(database, CHAIN, jobs=1)[0].counts.done_before > 0
    assert stored(database) == themes(5000, "bcx")


def with_file_limit(size):
    """To the program, a limit on the size of files is a full disk."""
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


def test_without_room_for_the_journal_no_further_row_changes(reqs2ttl, postgresql):
    fill(postgresql, themes(6000, "abx"))
    done = reqs2ttl(*command(postgresql.url, *SOURCE), **with_file_limit(400_000))
    assert done.returncode == 3 and "cannot write the journal" in done.stderr
    assert stored(postgresql) not in (themes(6000, "abx"), themes(6000, "bcx"))
    converter.undo(next(Path().glob("*/*.journal")), source=postgresql.url, apply=True)
    assert stored(postgresql) == themes(6000, "abx")


def test_without_room_for_a_dataset_it_stays_whole(reqs2ttl, tmp_path):
    text = f"id,doc,other\n1,{doc('a')},{'x' * 300_000}\n"
    (tmp_path / "rows.csv").write_text(text)
    arguments = command("rows.csv", "--column", "doc")
    assert reqs2ttl(*arguments, **with_file_limit(100_000)).returncode == 3
    assert (tmp_path / "rows.csv").read_text() == text and not list(tmp_path.glob(".*"))
    assert reqs2ttl(*arguments).returncode == 0
    assert (tmp_path / "rows.csv").read_text() == text.replace(">a<", ">b<")


class _Table:
    size = 6000

    def __init__(self, database):
        self.database, self.source = database, [database.url, *SOURCE]

    def write(self, documents):
        self.database.run("DROP TABLE IF EXISTS prefs")
        fill(self.database, documents)

    def read(self):
        return stored(self.database)


class _Dataset:
    size, source = 6000, ("rows.csv", "--column", "doc")

    def write(self, documents):
        Path("rows.csv").write_text("\n".join(["doc", *documents]))

    def read(self):
        return Path("rows.csv").read_text().split("\n")[1:]


class _Folder:
    size, source = 300, ("files",)

    def write(self, documents):
        Path("files").mkdir(exist_ok=True)
        for number, text in enumerate(documents):
            Path(f"files/{number:03}.xml").write_text(text)

    def read(self):
        return [path.read_text() for path in sorted(Path("files").glob("*.xml"))]


def kill_and_resume(place, kills):
    """Kills come one after another on the same data, until a run gets through."""
    before, after = themes(place.size, "abx"), themes(place.size, "bcx")
    arguments, chance = command(*place.source), random.Random(kills)

    def reset():
        shutil.rmtree("reqs2ttl-journals", ignore_errors=True)
        place.write(before)

    reset()
    start = time.monotonic()
    subprocess.run([PROGRAM, *arguments], check=True)
    seconds = time.monotonic() - start
    while kills > 0:
        reset()
        for _ in range(3):
            number = chance.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
            # The first part of a run is Python starting.
            if not kill_after(chance.uniform(0.4, 1) * seconds, *arguments, number=number):
                seconds *= 0.95
                break
            kills -= 1
            assert all(now in pair for now, *pair in zip(place.read(), before, after, strict=True))
        subprocess.run([PROGRAM, *arguments], check=True)
        assert place.read() == after
        [journal] = Path().glob("*/*.journal")
        converter.undo(journal, source=place.source[0], apply=True)
        assert place.read() == before


def test_a_killed_run_resumes_without_mapping_a_row_twice(sqlite):
    kill_and_resume(_Table(sqlite), 1)


@pytest.mark.drill
@pytest.mark.parametrize("kind", ["sqlite", "mariadb", "postgresql", "dataset", "folder"])
def test_drill_kills_at_random_moments(request, kind):
    files = {"dataset": _Dataset, "folder": _Folder}
    place = files[kind]() if kind in files else _Table(request.getfixturevalue(kind))
    kill_and_resume(place, -(-KILLS // 5))
