"""A killed `html relink --apply` or `html text` leaves no mixed state, and the next run ends the work."""

import random
import shutil
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.conftest import PROGRAM
from tests.drills import KILLS, kill_after

POSTS = 5000
ROWS = ["--key", "id", "--column", "body"]
# A chain: a link that was mapped twice would show.
MAP = "old_url,new_url\n" + "".join(f"/t/{n},/t/{n + 1}\n" for n in range(50))
RELINK = ["html", "relink", "--map", "map.csv", "--apply", "--journal", "chain.journal"]


def post(number):
    return f"<p>Post {number} follows <a href='/t/{number % 50}'>this one</a>.</p>"


def write_inputs(folder):
    (folder / "pages").mkdir(parents=True)
    (folder / "map.csv").write_text(MAP)
    (folder / "posts.csv").write_text("id,body\n" + "".join(f"{n},{post(n)}\n" for n in range(POSTS)))
    for number in range(POSTS // 40):
        (folder / "pages" / f"{number}.html").write_text(post(number))
    with closing(sqlite3.connect(folder / "posts.db")) as database, database:
        database.execute("CREATE TABLE posts (id INTEGER PRIMARY KEY, body TEXT)")
        database.executemany("INSERT INTO posts VALUES (?, ?)", ((n, post(n)) for n in range(POSTS)))


def files(pattern):
    return lambda folder: {path.name: path.read_bytes() for path in folder.glob(pattern)}


def rows(folder):
    with closing(sqlite3.connect(folder / "posts.db")) as database:
        return {row[0]: row for row in database.execute("SELECT * FROM posts")}


def filled_cells(folder):
    return {key: [cell for cell in row if cell is not None] for key, row in rows(folder).items()}


# The command, and what a reader sees: the parts that must each be as before or as after.
RELINK_JOBS = {
    "files": ([*RELINK, "pages"], files("pages/*.html")),
    "dataset": ([*RELINK, "posts.csv", *ROWS], files("posts.csv")),
    "table": ([*RELINK, "posts.db", "--table", "posts", *ROWS], rows),
}
TEXT_JOBS = {
    "files": (["html", "text", "pages", "--output", "texts"], files("texts/*.md")),
    "dataset": (["html", "text", "posts.csv", *ROWS, "--apply"], files("posts.csv")),
    "table": (["html", "text", "posts.db", "--table", "posts", *ROWS, "--apply"], filled_cells),
}


def run(command, folder):
    start = time.perf_counter()
    subprocess.run([PROGRAM, *command, "--quiet"], cwd=folder, check=True, timeout=120)
    return time.perf_counter() - start


def drill(folder, command, read, kills):
    """Gives the number of kills that came before the run's end."""
    write_inputs(original := folder / "original")
    undisturbed = shutil.copytree(original, folder / "undisturbed")
    before, seconds, after = read(original), run(command, undisturbed), read(undisturbed)
    assert after != before

    def kill_once(number):
        work = shutil.copytree(original, folder / str(number))
        # The first part of a run only loads libraries.
        was_running = kill_after(seconds * random.Random(number).uniform(0.4, 1), *command, "-q", cwd=work)
        seen = read(work)
        assert before.keys() <= seen.keys()
        assert all(part in (before.get(name), after[name]) for name, part in seen.items())
        run(command, work)
        assert read(work) == after
        assert not list(work.rglob("*.reqs2ttl-draft"))
        shutil.rmtree(work)
        return was_running

    with ThreadPoolExecutor(2) as pool:
        return sum(pool.map(kill_once, range(kills)))


BOTH = pytest.mark.parametrize("jobs", [RELINK_JOBS, TEXT_JOBS], ids=["relink", "text"])


@BOTH
def test_a_killed_run_on_a_table_is_finished_by_the_next(tmp_path, jobs):
    drill(tmp_path, *jobs["table"], 1)


@BOTH
@pytest.mark.drill
def test_kills_at_random_moments(tmp_path, jobs):
    shares = [len(range(start, KILLS, len(jobs))) for start in range(len(jobs))]
    killed = sum(drill(tmp_path / name, *jobs[name], kills) for name, kills in zip(jobs, shares, strict=True))
    print(f"{killed} of {KILLS} kills came before the run's end")
    assert killed
