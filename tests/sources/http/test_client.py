import asyncio
import gzip
import threading
import time
import zlib
from email.utils import formatdate
from itertools import pairwise

import pytest

from converter.model.documents import Document
from converter.sources.http.column import fetch_documents
from converter.sources.http.source import read_staged
from tests.sites import Answer, redirect


def codes(report):
    return [finding.code for finding in report.findings]


def test_a_page_is_staged_byte_for_byte_with_its_charset_and_final_address(site, fetch, folder):
    page = Answer(body=b"Gr\xf6\xdfe\r\n", headers={"Content-Type": "text/html; charset=ISO-8859-1"})
    site.pages = {"/old": redirect("forum/new"), "/forum/new": page}
    assert fetch("/old#top").exit_code == 0
    expected = Document(f"{site.url}/old", page.body, f"{site.url}/forum/new", "ISO-8859-1")
    assert list(read_staged(folder)) == [expected]
    assert site.requests[-1].headers["User-Agent"].startswith("reqs2ttl/")


def test_escapes_reach_the_server_as_typed_and_umlauts_as_utf8(site, fetch):
    fetch("/a%2Fb/größe x?sig=a%3Ab%7e&c=d+e")
    assert site.asked() == ["/a%2Fb/gr%C3%B6%C3%9Fe%20x?sig=a%3Ab%7e&c=d+e"]


def test_stray_bytes_in_headers_do_no_harm(site, fetch, staged):
    odd = Answer(body=b"x", headers={"ETag": '"\xe4"', "Content-Type": "text/html; charset=\xe4"})
    site.pages = {"/a": redirect("/gr\xf6\xdfe"), "/gr%F6%DFe": odd}
    assert fetch("/a").exit_code == 0
    assert staged() == {"/a": b"x"}


@pytest.mark.parametrize("trouble", [Answer(429), Answer(500), Answer(503), None])
def test_passing_trouble_is_retried(site, fetch, staged, trouble):
    site.pages["/a"] = [trouble, trouble, b"at last"]
    assert fetch("/a").exit_code == 0
    assert staged() == {"/a": b"at last"}


def test_a_time_out_is_retried(site, fetch, staged):
    site.pages["/a"] = [lambda _: time.sleep(3), b"at last"]
    fetch("/a", timeout=0.5)
    assert staged() == {"/a": b"at last"}


def test_a_body_that_breaks_off_is_not_staged(site, fetch, staged):
    site.pages["/a"] = Answer(body=[b"half"], headers={"Content-Length": 100})
    assert fetch("/a").exit_code == 3
    assert staged() == {}


@pytest.mark.parametrize(
    ("status", "tries", "exit_code"), [(400, 1, 1), (403, 1, 1), (404, 1, 1), (502, 4, 3)]
)
def test_a_failure_is_reported_and_stops_no_other_url(site, fetch, staged, status, tries, exit_code):
    site.pages = {"/bad": Answer(status, b"sorry"), "/good": b"good"}
    report = fetch("/bad", "/good")
    assert (report.exit_code, site.asked().count("/bad")) == (exit_code, tries)
    assert str(status) in report.findings[0].message
    assert staged() == {"/good": b"good"}


def test_retry_after_holds_back_every_request_to_the_host(site, fetch):
    site.pages = {"/a": [Answer(429, headers={"Retry-After": "1"}), b"a"], "/b": b"b"}
    assert fetch("/a", "/b", per_host=1).fetched == 2
    _, refusal, *later = site.requests
    assert min(request.time for request in later) >= refusal.time + 1


@pytest.mark.parametrize("pause", ["86400", formatdate(time.time() + 86400, usegmt=True)], ids=["s", "date"])
def test_a_very_long_pause_is_left_to_the_next_run(site, fetch, pause):
    site.pages = {"/a": [Answer(503, headers={"Retry-After": pause}), b"a"], "/b": b"b"}
    assert codes(fetch("/a", "/b", per_host=1)) == ["unavailable"] * 2
    assert site.asked() == ["/a"]
    assert fetch("/a", "/b").fetched == 2


def test_a_silent_host_is_given_up(site, fetch):
    site.otherwise = None
    report = fetch(*(f"/{n}" for n in range(200)), retries=0, ignore_robots=True)
    assert codes(report) == ["unavailable"] * 200
    assert len(set(site.asked())) < 30


def test_no_more_requests_than_allowed_are_open_at_one_host(site, fetch):
    trio, open_requests, seen = threading.Barrier(3, timeout=20), set(), []

    def answer(request):
        open_requests.add(request.path)
        trio.wait()
        time.sleep(0.02)
        seen.append(len(open_requests))
        open_requests.remove(request.path)
        return b""

    site.otherwise = answer
    assert fetch(*(f"/{n}" for n in range(12)), per_host=3, ignore_robots=True).fetched == 12
    assert max(seen) == 3


def test_robots_txt_is_read_once_and_obeyed_also_after_a_redirect(site, fetch, staged):
    rules = b"\xef\xbb\xbfUser-agent: reqs2ttl\nDisallow: /*/secret\nAllow: /open/secret\n"
    site.pages = {"/robots.txt": rules, "/via": redirect("/b/secret")}
    site.otherwise = b"page"
    report = fetch("/a/secret", "/open/secret", "/via")
    assert (codes(report), report.exit_code) == (["disallowed"] * 2, 0)
    assert sorted(request.path for request in site.requests) == ["/open/secret", "/robots.txt", "/via"]
    fetch("/a/secret", ignore_robots=True)
    assert set(staged()) == {"/a/secret", "/open/secret"}


def test_nothing_is_fetched_while_robots_txt_fails(site, fetch):
    site.pages = {"/robots.txt": Answer(503), "/a": b"a"}
    assert (fetch("/a").exit_code, site.asked()) == (3, [])


@pytest.mark.parametrize(("rules", "delay"), [(b"User-agent: *\nCrawl-delay: 0.2", 0), (b"", 0.2)])
def test_requests_keep_their_distance(site, fetch, rules, delay):
    site.pages["/robots.txt"] = rules
    start = time.monotonic()
    fetch("/a", "/b", "/c", delay=delay)
    assert site.requests[-1].time - start >= 0.6
    assert all(first.time < second.time for first, second in pairwise(site.requests))


@pytest.mark.parametrize(
    "large",
    [
        Answer(body=bytes(200_000)),
        Answer(body=[bytes(10_000)] * 20),
        Answer(body=gzip.compress(bytes(20_000_000)), headers={"Content-Encoding": "gzip"}),
    ],
    ids=["declared", "undeclared", "compressed"],
)
def test_a_page_past_the_size_limit_is_refused(site, fetch, staged, large):
    site.pages = {"/large": large, "/fits": bytes(100_000)}
    (finding,) = fetch("/large", "/fits", max_size=100_000).findings
    assert "--max-size" in finding.message
    assert list(staged()) == ["/fits"]


def test_a_redirect_loop_ends(site, fetch):
    site.pages["/a"] = redirect("/a")
    assert "redirects" in fetch("/a").findings[0].message


def test_a_cookie_set_on_the_way_is_sent_back(site, fetch, staged):
    welcome = Answer(302, headers={"Location": "/a", "Set-Cookie": "visit=1"})
    site.pages["/a"] = lambda request: b"in" if request.headers["Cookie"] else welcome
    fetch("/a")
    assert staged() == {"/a": b"in"}


def test_fetch_works_inside_a_running_event_loop(site, fetch):
    async def notebook_cell():
        return fetch("/a")

    site.pages["/a"] = b"a"
    assert asyncio.run(notebook_cell()).fetched == 1


def test_a_column_of_urls_gives_one_result_a_row_in_order(site):
    site.pages = {f"/{n}": str(n).encode() for n in range(150)}
    rows = [Document(str(n), f" {site.url}/{n}\n", fields={"n": n}) for n in range(151)]
    *pages, missing, empty = fetch_documents([*rows, Document("null", None)])
    assert [(page.key, page.content, page.fields) for page in pages] == [
        (str(n), str(n).encode(), {"n": n}) for n in range(150)
    ]
    assert (missing.code, missing.path, empty.content) == ("not-found", "150", None)


def test_dot_segments_are_resolved_before_robots_txt_is_asked(site, fetch):
    site.pages = {"/robots.txt": b"User-agent: *\nDisallow: /private", "/b%3Ax/?c=/../d": b"B"}
    assert codes(fetch("/a/../private", "/a/.././b%3Ax/.?c=/../d")) == ["disallowed"]
    assert site.asked() == ["/b%3Ax/?c=/../d"]


def test_an_answer_that_is_not_the_whole_page_is_not_staged(site, fetch, staged):
    site.pages = {"/later": [Answer(202, b"Wait"), b"Ready"], "/part": Answer(206, b"<p>Hal")}
    assert codes(fetch("/later", "/part")) == ["refused"]
    assert staged() == {"/later": b"Ready"}


@pytest.mark.parametrize(("coding", "pack"), [("gzip", gzip.compress), ("deflate", zlib.compress)])
def test_a_packed_page_is_staged_only_if_it_is_whole(site, fetch, staged, coding, pack):
    page = str(list(range(5000))).encode()
    headers = {"Content-Encoding": coding}
    site.pages = {
        "/whole": Answer(body=pack(page), headers=headers),
        "/cut": Answer(body=pack(page)[:2000], headers=headers),
    }
    (finding,) = fetch("/whole", "/cut", retries=0).findings
    assert "cut short" in finding.message
    assert staged() == {"/whole": page}
