"""A killed `html relink --apply` or `html text` leaves no mixed state, and the next run ends the work."""

import sqlite3
from contextlib import closing

import pytest

from tests.drills import files, kill_and_finish, shared_among

POSTS = 5000
ROWS = ["--key", "id", "--column", "body"]
# A chain: a link that was mapped twice would show.
MAP = "old_url,new_url\n" + "".join(f"/t/{n},/t/{n + 1}\n" for n in range(50))
RELINK = ["html", "relink", "--map", "map.csv", "--apply", "--journal", "chain.journal"]


def post(number):
    return f"<p>Post {number} follows <a href='/t/{number % 50}'>this one</a>.</p>"


def inputs(folder):
    (folder / "pages").mkdir(parents=True)
    (folder / "map.csv").write_text(MAP)
    (folder / "posts.csv").write_text("id,body\n" + "".join(f"{n},{post(n)}\n" for n in range(POSTS)))
    for number in range(POSTS // 40):
        (folder / "pages" / f"{number}.html").write_text(post(number))
    with closing(sqlite3.connect(folder / "posts.db")) as database, database:
        database.execute("CREATE TABLE posts (id INTEGER PRIMARY KEY, body TEXT)")
        database.executemany("INSERT INTO posts VALUES (?, ?)", ((n, post(n)) for n in range(POSTS)))
    return folder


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


BOTH = pytest.mark.parametrize("jobs", [RELINK_JOBS, TEXT_JOBS], ids=["relink", "text"])


@BOTH
def test_a_killed_run_on_a_table_is_finished_by_the_next(tmp_path, jobs):
    kill_and_finish(inputs(tmp_path / "table"), *jobs["table"], 1)


@BOTH
@pytest.mark.drill
def test_kills_at_random_moments(tmp_path, jobs):
    for name, kills in shared_among(jobs):
        kill_and_finish(inputs(tmp_path / name), *jobs[name], kills)
