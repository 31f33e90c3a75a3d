import hashlib
import time
from urllib.request import parse_http_list, parse_keqv_list

import pytest

import converter
from converter import EnvironmentFailure, UsageError
from converter.jobs import publish as job
from converter.store.directory import DataDirectory
from converter.store.remote.uploads import publishing_lock
from tests.sites import Answer, redirect

GRAPH = "urn:test:graph"
TARGET = "/store?graph=urn%3Atest%3Agraph"


@pytest.fixture
def data(build):
    return build("# Export as CSV")


@pytest.fixture
def publish(site, data):
    return lambda path="/store", **options: converter.publish(site.url + path, GRAPH, data=data, **options)


def uploads(site):
    return [request for request in site.requests if request.method == "PUT"]


def test_what_is_published_already_is_skipped(site, build, publish):
    assert publish().triples
    build("# Export as CSV")
    assert publish().triples is None
    assert len(site.requests) == 1
    assert publish(force=True).triples
    assert publish("/another").triples
    build("# Export as PDF")
    assert publish().triples


def test_after_a_failed_upload_even_the_earlier_build_is_sent_again(site, build, publish):
    site.pages[TARGET] = [Answer(201), Answer(500, b"<h1>Disk full</h1>"), Answer(201)]
    publish()
    build("# Export as PDF")
    with pytest.raises(EnvironmentFailure, match=r"500.*: Disk full"):
        publish()
    build("# Export as CSV")
    assert publish().triples


def test_build_publishes_last_and_tries_again_on_its_next_run(site, data, reqs2ttl, tmp_path):
    site.pages[TARGET] = [Answer(503), Answer(201)]
    (tmp_path / "reqs2ttl.toml").write_text(
        f'[[requirements]]\nsource = "repository"\n[publish]\nurl = "{site.url}/store"\ngraph = "{GRAPH}"\n'
    )
    assert [reqs2ttl("build").returncode for _ in range(3)] == [3, 0, 0]
    assert len(uploads(site)) == 2


@pytest.mark.parametrize("reads_are_open", [False, True])
def test_basic_credentials_answer_a_challenge(site, login, publish, reads_are_open):
    def guarded(request):
        allowed = request.headers["Authorization"] == "Basic YW5uOnDDpHNz"
        is_open = reads_are_open and request.method == "HEAD"
        return Answer(201) if allowed or is_open else Answer(401, headers={"WWW-Authenticate": "Basic"})

    site.otherwise = guarded
    login("ann", "päss")
    assert publish().triples
    assert len(uploads(site)) == 1 + reads_are_open


def test_digest_is_preferred_to_basic(site, login, publish):
    challenge = 'Basic realm="b", Digest realm="a, b", qop="auth,auth-int", algorithm=SHA-256, nonce="n"'
    site.pages[TARGET] = [Answer(401, headers={"WWW-Authenticate": challenge}), Answer(201)]
    login("ann", "sesame")
    publish()
    sent = parse_keqv_list(parse_http_list(uploads(site)[0].headers["Authorization"].removeprefix("Digest ")))

    def sha(text):
        return hashlib.sha256(text.encode()).hexdigest()

    proof = f"{sha('ann:a, b:sesame')}:n:{sent['nc']}:{sent['cnonce']}:auth:{sha(f'PUT:{TARGET}')}"
    assert sent["response"] == sha(proof)


def test_a_token_is_sent_and_neither_shown_nor_stored(site, login, publish, data):
    site.pages[TARGET] = [lambda request: Answer(400, str(request.headers).encode()), Answer(201)]
    login(token="sesame\n")
    with pytest.raises(EnvironmentFailure, match=r"Bearer \*\*\*"):
        publish()
    login()
    report = converter.publish(site.url.replace("://", "://ann:sesame@"), GRAPH, data=data)
    assert site.requests[0].headers["Authorization"] == "Bearer sesame"
    assert "sesame" not in f"{report}{(data / 'private' / 'published.json').read_text()}"


def test_the_default_base_iri_is_refused_for_another_host(site, build, publish, monkeypatch):
    assert all(map(job.is_loopback, ["localhost", "127.0.0.1", "::1"]))
    assert not any(map(job.is_loopback, ["localhost.example.org", "192.0.2.1"]))
    monkeypatch.setattr(job, "is_loopback", lambda host: False)
    with pytest.raises(UsageError, match="--base-iri"):
        publish()
    assert site.requests == []
    build("# Export as CSV", base_iri="https://reqs.example.org/")
    assert publish().triples


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (redirect("/elsewhere"), "/elsewhere"),
        (Answer(200, b"<html><form>Log in</form>"), "login form"),
        (Answer(200, b"<!DOCTYPE html><title>Our portal</title>"), "web page"),
        (Answer(405), "Graph Store"),
        (None, "cannot publish"),
        (lambda _: time.sleep(3), "in time"),
    ],
)
def test_what_is_no_confirmation_is_an_error(site, publish, answer, message):
    site.otherwise = answer
    with pytest.raises(converter.Reqs2ttlError, match=message):
        publish(timeout=0.5)
    assert len(site.requests) == 1


@pytest.mark.parametrize("path", ["/store?default", "/store?graph=urn:a", "/repositories/r/statements"])
def test_a_url_that_would_replace_something_else_is_refused(site, publish, path):
    with pytest.raises(UsageError):
        publish(path)
    assert site.requests == []


def test_the_graph_must_be_an_iri(site, data):
    with pytest.raises(UsageError, match="absolute IRI"):
        converter.publish(site.url, "requirements", data=data)


def test_two_uploads_cannot_overtake_each_other(publish, data):
    with publishing_lock(DataDirectory.at(data)), pytest.raises(EnvironmentFailure, match="another run"):
        publish()


def test_a_damaged_record_is_replaced_and_a_newer_one_is_refused(publish, data):
    record = data / "private" / "published.json"
    record.write_text("{")
    assert publish().triples
    record.write_text('{"format": 2}')
    with pytest.raises(EnvironmentFailure, match="newer"):
        publish()
    assert record.read_text() == '{"format": 2}'


def test_a_password_with_a_space_is_neither_shown_nor_stored(site, data):
    url = site.url.replace("//", "//dba:open sesame@") + "/store"
    report = converter.publish(url, GRAPH, data=data)
    site.otherwise = Answer(500)
    record = (DataDirectory.at(data).private / "published.json").read_text()
    with pytest.raises(EnvironmentFailure) as failure:
        converter.publish(url, GRAPH, data=data, force=True)
    assert "sesame" not in f"{report} {record} {failure.value}"
