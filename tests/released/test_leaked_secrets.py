"""0.1.0 stored ?accessToken= and what a variable put into the query."""

from pathlib import Path

import pytest

from tests.sites import Answer


def leaks():
    """The store's tables are compressed, so a secret is looked for by its start."""
    paths = Path("leaky").rglob("*")
    return [
        path for path in paths if "made-" in path.name or (path.is_file() and b"made-" in path.read_bytes())
    ]


@pytest.mark.parametrize("key", ["made-up-2", "rotated"])
@pytest.mark.parametrize("answer", [b"<title>News</title>", Answer(403)], ids=["reachable", "refused"])
def test_the_next_build_removes_what_has_leaked(reqs2ttl, site, monkeypatch, key, answer):
    monkeypatch.setenv("KEY", key)
    site.pages = {"http://forum.example.org/robots.txt": Answer(404)}
    site.otherwise = answer
    assert {".ttl", ".json", ".sqlite", ".sst"} <= {path.suffix for path in leaks()}
    built = reqs2ttl("build", "--config", "leaky.toml", "--data", "leaky")
    assert (built.returncode == 0) == isinstance(answer, bytes)
    assert leaks() == []
    status = reqs2ttl("status", "--data", "leaky", "--format", "json").stdout
    assert "accessToken=***&k=***" in status
    assert "made-" not in built.stdout + built.stderr + status

    store = Path("leaky/store").readlink()
    reqs2ttl("build", "--config", "leaky.toml", "--data", "leaky")
    assert Path("leaky/store").readlink() == store


def test_the_publish_record_loses_a_secret_and_still_tells_stores_apart(reqs2ttl, site):
    record = Path("data/private/published.json")
    record.write_text(record.read_text().replace("/store", "/store?sig=made-up-1"))
    site.otherwise = Answer(201)
    for signature in ("made-up-1", "made-up-1", "made-up-2"):
        reqs2ttl("publish", f"{site.url}/store?sig={signature}", "--graph", "urn:g", "--data", "data")
    assert [request.method for request in site.requests] == ["PUT", "PUT"]
    assert "made-" not in record.read_text()
