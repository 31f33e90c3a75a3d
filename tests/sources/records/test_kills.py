"""A killed change to an XML or JSON export, or a killed undo, leaves the file whole."""

import gzip
import json
from xml.sax.saxutils import escape

import pytest

import converter
from tests.drills import kill_and_finish, run_through, shared_among
from tests.repositories import write_files

POSTS = 2500  # more than one batch
JOURNAL = "run.journal"
# Chains, so that a record that was mapped twice would show.
MAPS = {
    "links.csv": "old_url,new_url\n" + "".join(f"/t/{n},/t/{n + 1}\n" for n in range(50)),
    "values.csv": "old,new\nv0,v1\nv1,v2\n",
}
RELINK = ["html", "relink", "--column", "body", "--map", "links.csv"]
TEXT = ["html", "text", "--column", "body"]
MIGRATE = ["xml", "migrate", "--xpath", "//theme", "--map", "values.csv"]
JOBS = {
    "relink XML": (RELINK, "posts.xml"),
    "relink JSON": (RELINK, "posts.json.gz"),
    "text XML": (TEXT, "posts.xml.gz"),
    "text JSON": (TEXT, "posts.json"),
    "migrate": (MIGRATE, "posts.xml.gz"),
}


def export(name):
    """With escapes that only the journal can bring back."""
    bodies = [f"<p>Café {n} follows <a href='/t/{n % 50}'>this one</a>.</p>" for n in range(POSTS)]
    if ".json" in name:
        posts = [{"id": n, "body": body} for n, body in enumerate(bodies)]
        return json.dumps({"post": posts}, indent=1).replace("/t/", r"\/t/").encode()
    posts = (
        f"<post><id>{n}</id><theme>v{n % 3}</theme><body>{escape(body, {'/t/': '&#47;t/'})}</body></post>\n"
        for n, body in enumerate(bodies)
    )
    return f"<posts>{''.join(posts)}</posts>".encode()


def prepare(folder, verb, name):
    """Gives the command, and a function that reads the export."""
    pack, unpack = (gzip.compress, gzip.decompress) if name.endswith(".gz") else (bytes, bytes)
    write_files(folder, {**MAPS, name: pack(export(name))})
    records = ["--records", "post" if ".json" in name else "//post", "--key", "id"]
    command = [*verb, name, *records, "--apply", "--journal", JOURNAL]
    return command, lambda folder: {name: unpack((folder / name).read_bytes())}


def assert_as_at_first(exports):
    """An undo of `html text` leaves the result's place there, empty."""
    [(name, content)] = exports.items()
    for empty in (b"<processed_text></processed_text>", b', "processed_text": null'):
        content = content.replace(empty, b"")
    assert content == export(name)


def kill_the_change(folder, verb, name, kills):
    command, read = prepare(folder, verb, name)

    def undo(work):
        converter.undo(work / JOURNAL, source=work / name, apply=True)
        assert_as_at_first(read(work))

    kill_and_finish(folder, command, read, kills, check=undo)


def kill_the_undo(folder, verb, name, kills):
    command, read = prepare(folder, verb, name)
    run_through(*command, cwd=folder)

    undo = ["xml", "undo", JOURNAL, "--source", name, "--apply"]
    kill_and_finish(folder, undo, read, kills, check=lambda work: assert_as_at_first(read(work)))


BOTH = pytest.mark.parametrize("drill", [kill_the_change, kill_the_undo])


@BOTH
def test_a_killed_run_on_an_export_is_finished_by_the_next(tmp_path, drill):
    drill(tmp_path / "posts", *JOBS["relink JSON"], 1)


@BOTH
@pytest.mark.drill
def test_kills_at_random_moments(tmp_path, drill):
    for job, kills in shared_among(JOBS):
        drill(tmp_path / job, *JOBS[job], kills)
