"""Every server here is on loopback. Which of them counts as public is the test's to say."""

import socket

import pytest

from converter.model.documents import Document
from converter.sources.http import client, resolver
from converter.sources.http.column import fetch_documents
from tests.sites import redirect, running_site

PUBLIC, PRIVATE = "127.0.0.2", "127.0.0.1"


@pytest.fixture
def names(monkeypatch):
    """The answers that each name gets, in turn. No real resolver is asked."""
    answers = {}

    class Resolver:
        async def resolve(self, host, port, family):
            address = answers[host].pop(0) if len(answers[host]) > 1 else answers[host][0]
            return [
                {
                    "hostname": host,
                    "host": address,
                    "port": port,
                    "family": socket.AF_INET,
                    "proto": 0,
                    "flags": 0,
                }
            ]

    monkeypatch.setattr(resolver, "ThreadedResolver", Resolver)
    return answers


@pytest.fixture
def public(monkeypatch, names):
    monkeypatch.setattr(resolver, "is_public", lambda address: str(resolver.ip_address(address)) == PUBLIC)
    monkeypatch.setattr(client, "getproxies", dict)
    with running_site(PUBLIC) as running:
        yield running


@pytest.mark.parametrize("host", [PRIVATE, "intranet.test"])
def test_a_public_host_cannot_redirect_to_a_private_one(site, public, names, fetch, host):
    names["intranet.test"] = [PRIVATE]
    target = redirect(f"http://{host}:{site.server_port}/admin")
    public.pages = {"/a": target, "/robots.txt": target}
    (finding,) = fetch(f"{public.url}/a").findings
    assert "private address" in finding.message
    assert site.requests == []


def test_a_name_cannot_turn_private_after_it_was_checked(site, public, names, fetch):
    names["turncoat.test"] = [PUBLIC, PRIVATE]
    public.pages["/a"] = redirect(f"http://turncoat.test:{site.server_port}/admin")
    assert fetch(f"{public.url}/a").fetched == 0
    assert site.requests == []


def test_redirects_to_public_hosts_are_followed(site, public, names, fetch, staged):
    names["www.test"] = [PUBLIC]
    site.pages["/a"] = redirect(f"{public.url}/b")
    public.pages = {"/b": redirect(f"http://www.test:{public.server_port}/c"), "/c": b"c"}
    fetch("/a")
    assert staged() == {"/a": b"c"}


def test_addresses_are_classified_without_any_request():
    private = "10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 fd00::1 fe80::1"
    wrapped = "::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1::"
    assert not any(map(resolver.is_public, f"{private} {wrapped}".split()))
    assert all(map(resolver.is_public, ["11.0.0.1", "::ffff:11.0.0.1", "2a00::1"]))


def test_file_urls_are_followed_from_nowhere(site, fetch, staged, tmp_path):
    (tmp_path / "private.html").write_text("private")
    url = (tmp_path / "private.html").as_uri()
    site.pages["/a"] = redirect(url)
    assert [finding.severity for finding in fetch("/a", url).findings] == ["error"] * 2
    assert staged() == {}
    assert [finding.code for finding in fetch_documents([Document("1", url)])] == ["unreadable"]


def test_a_password_goes_to_its_own_site_only(site, fetch):
    with running_site() as other:
        site.pages = {"/a": redirect("/b"), "/b": redirect(f"{other.url}/c")}
        fetch(site.url.replace("://", "://ann:p%40ss@") + "/a")
    assert {request.headers["Authorization"] for request in site.requests} == {"Basic YW5uOnBAc3M="}
    assert {request.headers["Authorization"] for request in other.requests} == {None}


def test_no_credential_is_stored_or_shown(site, reqs2ttl, folder, staged):
    site.pages = {"/a?token=sesame1": b"one", "/a?token=sesame2": b"two"}
    login = site.url.replace("://", "://ann:sesame@")
    done = reqs2ttl("html", "fetch", *(f"{login}/a?token=sesame{n}" for n in (1, 2, 3)), "--output", folder)
    assert done.returncode == 1
    assert sorted(staged().values()) == [b"one", b"two"]
    stored = [str(path).encode() + path.read_bytes() for path in folder.rglob("*") if path.is_file()]
    assert b"sesame" not in b"".join([*stored, done.stderr.encode()])


def test_the_proxy_of_the_environment_is_used(site, names, fetch, staged, monkeypatch):
    monkeypatch.setenv("http_proxy", site.url)
    monkeypatch.setenv("no_proxy", "")
    site.pages["http://forum.test/a"] = b"through the proxy"
    fetch("http://forum.test/a")
    assert staged() == {"http://forum.test/a": b"through the proxy"}


def test_a_public_sitemap_cannot_list_a_private_address(site, public, fetch):
    public.pages["/sitemap.xml"] = f"<urlset><url><loc>{site.url}/admin</loc></url></urlset>".encode()
    (finding,) = fetch(url_list=f"{public.url}/sitemap.xml").findings
    assert "private address" in finding.message
    assert site.requests == []
