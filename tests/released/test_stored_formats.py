"""What a release stored opens, resumes and undoes in every later one."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

import converter
from tests.sites import Answer

FORUM = "http://forum.example.org"
TITLES = {"Log in", "Anmelden", "Log out", "A", "B", "C"}
KILLED_RUN = "xml migrate profiles --xpath //color --map colors.csv --apply --journal killed.journal"


def titles():
    return {row["t"].value for row in converter.query("SELECT ?t { ?s dcterms:title ?t }", data="data")}


def ttl_files(data):
    return {path.relative_to(data): path.read_bytes() for path in Path(data, "ttl").rglob("*.ttl")}


def file_colors():
    return [re.sub("<.*?>", "", path.read_text()) for path in sorted(Path("profiles").glob("[abc].xml"))]


def row_colors():
    with closing(sqlite3.connect("app.db")) as database:
        return [re.sub("<.*?>", "", cell) for (cell,) in database.execute("SELECT profile FROM users")]


def test_the_data_directory_is_read_without_a_build(reqs2ttl):
    assert titles() == TITLES
    status = converter.status(data="data")
    assert (status.outcome, [source.units for source in status.last_run.sources]) == ("ok", [2, 3, 3])
    assert reqs2ttl("check", "--data", "data").returncode == 0
    assert reqs2ttl("export", "all.ttl", "--data", "data").returncode == 0
    assert "Anmelden" in Path("all.ttl").read_text()


def test_the_next_build_equals_a_fresh_one():
    Path("requirements/en/requirements/req0002.md").unlink()
    converter.build(data="data")
    converter.build(data="fresh")
    assert ttl_files("data") == ttl_files("fresh")
    assert titles() == TITLES - {"Log out"}


def test_a_source_that_cannot_be_read_keeps_its_stored_triples():
    Path("pages").rename("elsewhere")
    assert converter.build(data="data", check=False).exit_code
    assert titles() == TITLES


def test_the_published_build_is_not_uploaded_again(site):
    record = Path("data/private/published.json")
    record.write_text(re.sub(r"http://127\.0\.0\.1:\d+", site.url, record.read_text()))
    report = converter.publish(f"{site.url}/store", "https://reqs.example.org/graph", data="data")
    assert (report.triples, site.requests) == (None, [])


def test_a_fetch_resumes_and_refreshes(site):
    site.pages = {f"{FORUM}/news": Answer(304), f"{FORUM}/more": b"<p>More</p>"}
    report = converter.fetch([f"{FORUM}/{page}" for page in ("news", "gone", "more")], output="staged")
    assert (report.skipped, report.fetched, [each.code for each in report.findings]) == (1, 1, ["not-found"])
    assert {f"{FORUM}/news", f"{FORUM}/gone"}.isdisjoint(site.asked())
    assert converter.fetch([f"{FORUM}/news"], output="staged", refresh="0").unchanged == 1
    assert site.requests[-1].headers["If-None-Match"] == '"1"'


def test_staged_pages_are_read(reqs2ttl):
    assert f"{FORUM}/news#top" in reqs2ttl("html", "links", "staged", "--format", "csv").stdout


def test_a_move_resumes_with_the_urls_that_it_recorded():
    created = {}

    def create(post):
        created[post.key] = post.html
        return f"https://new.example.org/{post.key}"

    report = converter.migrate_pages(
        "pages", create, lambda post, url: None, state="move.sqlite", base_url=f"{FORUM}/"
    )
    assert (report.created, report.skipped) == (1, 2)
    assert 'href="https://new.example.org/a.html"' in created["c.html"]


def test_a_finished_run_maps_nothing_twice_and_is_undone():
    rows = {"table": "users", "column": "profile"}
    converter.migrate("app.db", xpath="/color", map="colors.csv", apply=True, journal="table.journal", **rows)
    assert row_colors() == ["green", "blue"]
    assert converter.undo("table.journal", apply=True).restored == 2
    assert row_colors() == ["red", "green"]


def test_a_relink_is_undone_after_its_files_have_moved():
    Path("links").rename("moved")
    assert converter.undo("links.journal", source="moved", apply=True).restored == 1
    assert Path("moved/a.html").read_text() == '<a href="https://old.example.org/a">A</a>'


def test_a_killed_run_is_undone(reqs2ttl):
    assert file_colors() == ["green", "red", "red"]
    assert reqs2ttl("xml", "undo", "killed.journal", "--apply").returncode == 0
    assert file_colors() == ["red"] * 3


def test_a_killed_run_is_resumed_and_then_undone(reqs2ttl):
    assert reqs2ttl(*KILLED_RUN.split()).returncode == 0
    assert file_colors() == ["green"] * 3
    assert converter.undo("killed.journal", apply=True).restored == 3
    assert file_colors() == ["red"] * 3
