import gzip
import os
from itertools import pairwise

import pytest

import converter
from converter.sources.http.addresses import parse_address
from converter.sources.http.site_headers import VARIABLE, SiteHeaders
from tests.sites import Answer, redirect, running_site


def sitemap(*urls, kind="urlset", entry="url"):
    picture = "<i:image xmlns:i='urn:image'><i:loc>not a page</i:loc></i:image>"
    entries = "".join(f"<{entry}><loc>\n {url} </loc>{picture}</{entry}>" for url in urls)
    namespace = "http://www.sitemaps.org/schemas/sitemap/0.9"
    return f"\n<?xml version='1.0'?><{kind} xmlns='{namespace}'>{entries}</{kind}>".encode()


def index(*urls):
    return sitemap(*urls, kind="sitemapindex", entry="sitemap")


def test_a_sitemap_index_on_a_server_is_followed_once(reqs2ttl, site, folder, staged):
    site.otherwise = b"page"
    site.pages = {
        "/index.xml": index(
            *(site.url + path for path in ("/index.xml", "/1.xml.gz", "/gone.xml", "/2.txt"))
        ),
        "/1.xml.gz": gzip.compress(sitemap(f"{site.url}/a?x=1&amp;y=2", f"<![CDATA[{site.url}/b]]>")),
        "/2.txt": f"{site.url}/b\n{site.url}/c\n".encode(),
        "/gone.xml": Answer(404),
    }
    done = reqs2ttl("html", "fetch", "--urls", f"{site.url}/index.xml", "--output", folder)
    assert (done.returncode, "gone.xml" in done.stderr) == (1, True)
    assert list(staged()) == ["/a?x=1&y=2", "/b", "/c"]
    assert len(site.asked()) == len(set(site.asked()))


def test_a_sitemap_in_a_file_names_its_bad_entries(site, fetch, staged, tmp_path):
    site.pages["/a"] = b"page"
    (path := tmp_path / "sitemap.xml").write_bytes(sitemap(f"{site.url}/a", "mailto:a"))
    assert [finding.code for finding in fetch(url_list=path).findings] == ["unreadable"]
    assert list(staged()) == ["/a"]
    path.write_text("<html><p>Not found</p></html>")
    with pytest.raises(converter.InputError, match="<urlset>"):
        fetch(url_list=path)


def test_headers_go_to_their_own_site_only_and_are_not_stored(site, fetch, folder, monkeypatch):
    with running_site() as other:
        host = site.url.removeprefix("http://")
        lines = f"{host} Cookie: session=hush1\n{site.url}/ cookie: b=2\r\n{host} X-Api-Key: hush2\n"
        monkeypatch.setenv(VARIABLE, lines)
        site.pages = {"/a": redirect("/b"), "/b": redirect(f"{other.url}/c")}
        other.pages["/c"] = b"page"
        assert fetch("/a").fetched == 1
    sent = {(request.headers["Cookie"], request.headers["X-Api-Key"]) for request in site.requests}
    assert sent == {("session=hush1; b=2", "hush2")}
    assert other.asked() and not any("hush" in str(request.headers) for request in other.requests)
    assert not any(b"hush" in file.read_bytes() for file in folder.rglob("*") if file.is_file())


def test_a_bare_host_means_that_host_over_https(monkeypatch):
    monkeypatch.setenv(VARIABLE, "Forum.example.org Authorization: Bearer hush")
    urls = ["https://forum.example.org/a", "http://forum.example.org/", "https://a.forum.example.org/"]
    assert [bool(SiteHeaders().of(parse_address(url).url)) for url in urls] == [True, False, False]


@pytest.mark.parametrize("line", ["Cookie: hush", "Cookie: hush: x", "e.org/forum Cookie: hush", "* A: hush"])
def test_a_header_without_its_site_is_refused_and_not_shown(reqs2ttl, site, line):
    done = reqs2ttl("html", "fetch", site.url, "--output", "staged", env=os.environ | {VARIABLE: line})
    assert (done.returncode, site.requests) == (2, [])
    assert VARIABLE in done.stderr and "hush" not in done.stderr


@pytest.mark.parametrize(
    ("group", "agent", "is_ours"),
    [
        ("req", "reqs2ttl/1", False),
        ("reqs", "reqs2ttl/1", False),
        ("reqs2ttl-pro", "reqs2ttl/1", False),
        ("Reqs2TTL/0.1 # us", "reqs2ttl/1", True),
        ("mover", "Mozilla/5.0 (compatible; Mover/1.0)", True),
    ],
)
def test_a_robots_group_is_ours_only_by_the_whole_name(site, fetch, staged, group, agent, is_ours):
    rules = f"User-agent: {group}\nDisallow: /a\n\nUser-agent: *\nDisallow: /b\n"
    site.pages = {"/robots.txt": rules.encode(), "/a": b"a", "/b": b"b"}
    fetch("/a", "/b", user_agent=agent)
    assert list(staged()) == ["/b" if is_ours else "/a"]


RULES = "User-agent: *\nDisallow: /\n"


@pytest.mark.parametrize(
    ("robots", "code"),
    [
        (RULES.encode("utf-16"), "disallowed"),
        (f"# Größe\n{RULES}".encode("cp1252"), "disallowed"),
        (RULES.encode("utf-16-le"), "unavailable"),
        (gzip.compress(RULES.encode()), "unavailable"),
        (Answer(body=b"packed", headers={"Content-Encoding": "br"}), "unavailable"),
    ],
)
def test_a_robots_file_that_is_hard_to_read_allows_nothing(site, fetch, robots, code):
    site.pages = {"/robots.txt": robots, "/a": b"a"}
    assert [finding.code for finding in fetch("/a").findings] == [code]
    assert site.asked() == []


def test_a_column_of_urls_is_fetched_with_the_politeness_options(reqs2ttl, site, tmp_path):
    site.pages = {"/robots.txt": RULES.encode(), "/3": b"x" * 2000}
    site.otherwise = b"<a href=/next>next</a>"
    (tmp_path / "urls.csv").write_text("url\n" + "".join(f"{site.url}/{n}\n" for n in range(4)))
    source = ("html", "links", "urls.csv", "--column", "url")
    options = ("--ignore-robots", "--delay", "0.2", "--user-agent", "mover", "--max-size", "1kB")
    done = reqs2ttl(*source, "--fetch", *options)
    assert (done.stdout.count(f"{site.url}/next"), "--max-size" in done.stderr) == (3, True)
    assert {request.headers["User-Agent"] for request in site.requests} == {"mover"}
    assert sum(b.time - a.time for a, b in pairwise(site.requests)) > 0.3
    assert "--delay is for --fetch" in reqs2ttl(*source, "--delay", "1").stderr


def test_a_build_takes_them_as_settings(site, tmp_path):
    site.pages = {"/robots.txt": RULES.encode(), "/a": b"<title>A</title>"}
    (tmp_path / "urls.csv").write_text(f"url\n{site.url}/a\n")
    settings = "name = 'p'\nsource = 'urls.csv'\ncolumn = 'url'\nfetch = true\nignore_robots = true"
    (tmp_path / "r.toml").write_text(f"[[html]]\n{settings}")
    converter.build(config=tmp_path / "r.toml", data=tmp_path / "data")
    assert site.asked() == ["/a"]


def test_a_sitemap_may_have_bare_ampersands_and_relative_locations(site, fetch, staged):
    site.otherwise = b"page"
    site.pages = {
        "/sitemap.xml": redirect("/blog/index.xml"),
        "/blog/index.xml": index("posts.xml"),
        "/blog/posts.xml": sitemap(f"{site.url}/1&2", "/a?x=1&copy=2&amp;y=&#51;", "<![CDATA[b?x&y]]>"),
    }
    assert not fetch(url_list=f"{site.url}/sitemap.xml").findings
    assert sorted(staged()) == ["/1&2", "/a?x=1&copy=2&y=3", "/blog/b?x&y"]
