import json
import sqlite3
from contextlib import closing

import pytest

from converter import EnvironmentFailure
from converter.sources.http.log import LOG_FILE
from converter.sources.http.source import read_staged
from converter.sources.http.stage import open_stage
from tests.sites import Answer, redirect


def test_nothing_is_fetched_twice(site, fetch):
    site.pages = {"/a": b"a", "/b": b""}
    assert fetch("/a", "/a#again", "/b", "/gone", *["/a"] * 500).fetched == 2
    second = fetch("/a", "/b", "/gone")
    assert (second.skipped, second.exit_code) == (2, 1)
    assert sorted(site.asked()) == ["/a", "/b", "/gone"]


@pytest.mark.parametrize("status", [401, 503])
def test_the_next_run_tries_again_what_may_have_been_mended(site, fetch, staged, status):
    site.pages["/a"] = [Answer(status), b"a"]
    fetch("/a", retries=0)
    assert (fetch("/a").exit_code, staged()) == (0, {"/a": b"a"})


@pytest.mark.parametrize(
    ("validator", "condition"), [("ETag", "If-None-Match"), ("Last-Modified", "If-Modified-Since")]
)
def test_refresh_revalidates_what_is_older_than_its_age(site, fetch, staged, validator, condition):
    version = "Mon, 01 Jan 2024 00:00:00 GMT"

    def page(request):
        current = request.headers[condition] == version
        return Answer(304) if current else Answer(body=version.encode(), headers={validator: version})

    site.pages = {"/a": redirect("/b"), "/b": page}
    fetch("/a")
    assert fetch("/a", refresh="1h").skipped == 1
    assert (fetch("/a", refresh="0").unchanged, staged()) == (1, {"/a": version.encode()})
    version = "Tue, 02 Jan 2024 00:00:00 GMT"
    assert (fetch("/a", refresh="0").fetched, staged()) == (1, {"/a": version.encode()})


@pytest.mark.parametrize("status", [404, 500])
def test_a_failed_refresh_keeps_the_copy(site, fetch, staged, status):
    site.pages["/a"] = [b"a", Answer(status)]
    fetch("/a")
    assert fetch("/a", refresh=0).exit_code != 0
    assert fetch("/a", refresh="1h").exit_code != 0
    assert staged() == {"/a": b"a"}


@pytest.mark.parametrize("lose", [lambda file: file.unlink(), lambda file: file.write_bytes(b"")])
def test_a_lost_file_is_reported_and_then_fetched_again(site, fetch, staged, folder, lose):
    site.pages["/a"] = b"a"
    fetch("/a")
    lose(next(folder.rglob("*.html")))
    assert [finding.code for finding in read_staged(folder)] == ["unreadable"]
    fetch("/a")
    assert staged() == {"/a": b"a"}


def test_pages_can_be_parsed_while_staging_goes_on(site, fetch, folder, reqs2ttl):
    listings = []

    def parse_meanwhile(_):
        listings.append(reqs2ttl("html", "links", folder, "--format", "json").stdout)
        return b""

    site.pages = {"/a": b'<a href="z">Z</a>', "/b": parse_meanwhile}
    fetch("/a", "/b", per_host=1)
    assert json.loads(listings[0]) == [
        {"document": f"{site.url}/a", "href": "z", "url": f"{site.url}/z", "label": "Z"}
    ]


def test_a_slow_reader_does_not_block_a_fetch(site, fetch, folder):
    site.otherwise = b"page"
    fetch("/a")
    reader = read_staged(folder)
    next(reader)
    assert fetch("/b").fetched == 1


def test_two_runs_cannot_fill_one_folder_at_once(fetch, folder):
    with open_stage(folder), pytest.raises(EnvironmentFailure, match="another"):
        fetch("/a")


def test_a_log_of_a_newer_release_is_refused_untouched(fetch, folder):
    fetch("/a")
    with closing(sqlite3.connect(folder / LOG_FILE)) as log:
        log.execute("PRAGMA user_version = 2")
    before = (folder / LOG_FILE).read_bytes()
    for use in (lambda: fetch("/b"), lambda: list(read_staged(folder))):
        with pytest.raises(EnvironmentFailure, match="newer"):
            use()
    assert (folder / LOG_FILE).read_bytes() == before


def test_a_full_disk_ends_the_run_and_the_next_one_completes(site, reqs2ttl, folder, staged):
    site.pages = {"/1": b"1", "/2": b"2"}
    folder.mkdir()
    (folder / ".draft").symlink_to("/dev/full")
    command = ["html", "fetch", "--template", site.url + "/{n}", "--output", folder, "--quiet"]
    done = reqs2ttl(*command)
    assert (done.returncode, staged()) == (3, {})
    assert "No space" in done.stderr
    done = reqs2ttl(*command)
    assert (done.returncode, done.stderr, staged()) == (0, "", site.pages)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ([], "--template"),
        (["--template", "URL/post"], "{n}"),
        (["--urls", "absent.txt"], "absent.txt"),
        (["URL", "--refresh", "soon"], "--refresh"),
        (["URL", "--per-host", "0"], "--per-host"),
    ],
)
def test_wrong_usage_is_named_and_creates_nothing(site, reqs2ttl, folder, arguments, named):
    done = reqs2ttl(
        "html", "fetch", *(each.replace("URL", site.url) for each in arguments), "--output", folder
    )
    assert (done.returncode, named in done.stderr, folder.exists()) == (2, True, False)
