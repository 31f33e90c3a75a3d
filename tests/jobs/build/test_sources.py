import base64
import os
import shutil
import socket
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import psutil
import pytest

import converter
from tests.repositories import ttl_files, values, write_files

IDS = "SELECT ?n { ?r rq:hasId ?n }"
SECRET = "s3cret"


@pytest.fixture
def private_remote(repo):
    """The repository over HTTP, behind a password."""

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            if self.headers["Authorization"] == "Basic " + base64.b64encode(f"ci:{SECRET}".encode()).decode():
                return super().do_GET()
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="git"')
            return self.end_headers()

        def log_message(self, *arguments):
            pass

    repo.git("update-server-info")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=repo.path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"127.0.0.1:{server.server_port}/.git"
        server.shutdown()


def test_a_url_a_bundle_a_bare_repository_and_a_clone_give_the_same_files(repo, tmp_path):
    repo.git("bundle", "create", tmp_path / "r.bundle", "main")
    repo.git("clone", "--bare", ".", tmp_path / "bare")
    results = []
    for number, source in enumerate([repo.url, tmp_path / "r.bundle", tmp_path / "bare", repo.path]):
        converter.build(source, data=tmp_path / str(number))
        results.append(ttl_files(tmp_path / str(number)))
    assert len(results[0]) == 3
    assert results == [results[0]] * 4


def test_ref_takes_a_branch_a_tag_or_a_commit(repo, data):
    first = repo.git("rev-parse", "HEAD")
    repo.git("switch", "-c", "topic/x")
    repo.commit({"en/requirements/req4.md": "x"})
    repo.git("tag", "-a", "v1", "-m", "One")
    repo.commit({"en/requirements/req5.md": "x"})
    repo.git("switch", "main")
    for source in (repo.url, repo.path):
        for ref, count in [("topic/x", 5), ("v1", 4), (first[:9], 3), (None, 3)]:
            assert converter.build(source, data=data, ref=ref).sources[0].units == count
        with pytest.raises(converter.InputError, match="no branch, tag or commit 'nope'"):
            converter.build(source, data=data, ref="nope")


def test_a_clone_is_read_as_it_stands(repo, reqs2ttl, data):
    write_files(repo.path, {"en/requirements/req4.md": "Uncommitted"})
    done = reqs2ttl("build", repo.path)
    assert values(data, IDS) == ["1", "2", "3", "4"]
    assert "not fetched" in done.stderr
    assert "--base-iri" in done.stderr


def test_a_password_in_the_url_works_and_is_kept_nowhere(private_remote, reqs2ttl, data):
    done = reqs2ttl("build", f"http://ci:{SECRET}@{private_remote}")
    assert (done.returncode, values(data, IDS)) == (0, ["1", "2", "3"])
    failed = reqs2ttl("build", f"http://ci:{SECRET}@{private_remote}/wrong", "--replace")
    assert failed.returncode == 3
    assert SECRET not in done.stderr + failed.stderr + reqs2ttl("status", "--format", "json").stdout
    assert not [file for file in data.rglob("*") if file.is_file() and SECRET.encode() in file.read_bytes()]


def test_the_users_git_credentials_work_and_their_absence_does_not_prompt(private_remote, reqs2ttl, tmp_path):
    environment = {"PATH": "/usr/bin:/bin", "HOME": str(tmp_path)}
    done = reqs2ttl("build", f"http://{private_remote}", env=environment)
    assert (done.returncode, "prompts disabled" in done.stderr) == (3, True)
    write_files(tmp_path, {".gitconfig": "[credential]\nhelper = store"})
    write_files(tmp_path, {".git-credentials": f"http://ci:{SECRET}@{private_remote.partition('/')[0]}\n"})
    assert reqs2ttl("build", f"http://{private_remote}", env=environment).returncode == 0


def test_a_remote_that_hangs_times_out_and_leaves_no_process(reqs2ttl, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/r.git"
        (tmp_path / "reqs2ttl.toml").write_text(f'[[requirements]]\nsource = "{url}"\ntimeout = 0.5')
        done = reqs2ttl("build")
        assert (done.returncode, "within 0.5 seconds" in done.stderr) == (3, True)
        assert not [each for each in psutil.process_iter(["cmdline"]) if url in (each.info["cmdline"] or [])]


@pytest.mark.parametrize(
    "source", ["--upload-pack=touch {}", "ext::touch {}", "ssh://-oProxyCommand=touch${{IFS}}{}/x"]
)
def test_a_source_cannot_pass_options_to_git(data, tmp_path, source):
    with pytest.raises(converter.Reqs2ttlError):
        converter.build(source.format(tmp_path / "marker"), data=data)
    assert not (tmp_path / "marker").exists()


@pytest.mark.parametrize("kind", ["url", "path"])
def test_symbolic_links_are_followed_only_inside_the_repository(repo, data, tmp_path, kind):
    (tmp_path / "secret.md").write_text(SECRET)
    (repo.path / "en/requirements/req4.md").symlink_to("req1.md")
    (repo.path / "en/requirements/req5.md").symlink_to(tmp_path / "secret.md")
    (repo.path / "en/requirements/more").symlink_to(tmp_path)
    repo.commit()
    with pytest.raises(converter.InputError, match=r"req5\.md: .*symbolic link"):
        converter.build(getattr(repo, kind), data=data)
    assert values(data, IDS) == ["1", "2", "3", "4"]
    assert SECRET.encode() not in b"".join(ttl_files(data).values())


@pytest.mark.parametrize("locale", [{}, {"LANG": "C"}, {"LC_ALL": "C"}])
def test_it_works_in_crons_bare_environment_on_awkward_paths(repo, reqs2ttl, tmp_path, locale):
    repo.commit({"de/requirements/Größe 1.md": "Die Größe"})
    source, data = tmp_path / "Anforderungen für uns", tmp_path / "Da\u0308ten 100% [x]"
    repo.path.rename(source)
    environment = {"PATH": "/usr/bin:/bin", "GIT_DIR": "/nowhere", **locale}
    for each in (source.as_uri(), source):
        done = reqs2ttl("build", each, "--data", data, "--quiet", env=environment, cwd="/")
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    query = "SELECT ?t { ?r dcterms:identifier 'Größe 1'; dcterms:title ?t }"
    assert reqs2ttl("query", query, env=environment | {"REQS2TTL_DATA": str(data)}).stdout == "t\nDie Größe\n"
    assert "Größe 1.ttl" in os.listdir(data / "ttl")


def test_missing_git_is_named(repo, reqs2ttl):
    done = reqs2ttl("build", repo.url, env={"PATH": "/nowhere"})
    assert (done.returncode, "git is not on the PATH" in done.stderr) == (3, True)


def test_a_sha256_repository_builds(repo, data):
    shutil.rmtree(repo.path / ".git")
    repo.git("init", "--object-format=sha256")
    repo.commit()
    for source in (repo.url, repo.path):
        converter.build(source, data=data)
        assert len(values(data, "SELECT ?t { ?f dcterms:modified ?t }")) == 6


@pytest.mark.parametrize("password", ["s3c ret", "12/s3c"])
def test_a_password_that_cannot_be_told_from_the_url_is_refused_unseen(reqs2ttl, private_remote, password):
    done = reqs2ttl("build", f"http://ci:{password}@{private_remote}")
    assert (done.returncode, "s3c" in done.stderr) == (2, False)
