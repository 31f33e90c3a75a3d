"""Repositories as git leaves them: conflicts, pointers, submodules, incomplete clones and odd commits."""

import json
import socket
import subprocess

import pytest

import converter
from tests.repositories import Repository, ttl_files, values, write_files

EN, DE = "en/req1.md", "de/req1.md"
START = {EN: "The door is locked", DE: "Die Tür ist verschlossen"}
CONFLICT = "<<<<<<< HEAD\nThe door is shut\n=======\nThe door is open\n>>>>>>> topic\n"
POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'a' * 64}\nsize 12\n"
STATUSES = "SELECT ?l ?s { ?f rq:language ?l; rq:translationStatus ?s }"


@pytest.fixture
def repo(tmp_path):
    repository = Repository(tmp_path / "repo")
    repository.commit(START)
    return repository


@pytest.fixture
def data(tmp_path):
    return tmp_path / "data"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CONFLICT, ":1: error conflict-markers: a merge conflict"),
        (CONFLICT.replace("\n", "\r\n").encode("utf-16"), "a merge conflict"),
        ("# Door\n\nIt is open\n>>>>>>> 1a2b3c4 (Open it)\n", ":4: error conflict-markers: a merge conflict"),
        (f"---\nstatus: x\n{CONFLICT}---\nDoor", "a merge conflict"),
        (POINTER, "Git LFS"),
        (POINTER.replace("\n", "\r\n"), "Git LFS"),
        (f"+++\nn = {'9' * 5000}\n+++\nDoor", "a number is too long"),
        (f"+++\nn = [0x{'f' * 5000}]\n+++\nDoor", "a number is too long"),
    ],
    ids=range(8),
)
def test_a_broken_file_keeps_its_last_triples_and_is_no_edit(repo, data, text, message):
    converter.build(repo.url, data=data)
    before = ttl_files(data)["req1.ttl"]
    repo.commit({EN: text, "en/req2.md": "The window is shut"})
    report = converter.build(repo.url, data=data, check=False)
    assert report.exit_code == 1
    assert message in report.failures()[0]
    assert ttl_files(data)["req1.ttl"] == before
    assert "req2.ttl" in ttl_files(data)


def test_a_conflict_in_a_fence_is_an_example_and_a_mended_one_is_no_edit(repo, data):
    repo.commit({EN: CONFLICT, "en/req2.md": f"Refuse such text:\n\n```\n{CONFLICT}```\n\nTitle\n=======\n"})
    repo.commit(START)
    converter.build(repo.url, data=data)
    assert values(data, STATUSES) == [("de", "Current"), ("en", "Current"), ("en", "Current")]
    assert [change.change for change in converter.diff("HEAD~1", "HEAD", data=data)] == ["changed"]


def test_a_document_that_becomes_a_pointer_is_kept(repo, data):
    repo.commit({"book.md": '{% include "en/req1.md" %}'})
    converter.build(repo.url, data=data)
    before = ttl_files(data)
    repo.commit({"book.md": POINTER})
    assert converter.build(repo.url, data=data, check=False).exit_code == 1
    assert ttl_files(data) == before


def test_a_long_number_is_text_in_toml_as_in_yaml(built):
    ask = built({EN: f"+++\nn = {'9' * 40}\n+++\nDoor"})
    assert ask("SELECT DISTINCT ?n { ?r fm:n ?n FILTER(DATATYPE(?n) = xsd:string) }") == ["9" * 40]


@pytest.mark.parametrize("pattern", [(), "{lang}/{id}.md"])
def test_a_submodule_is_read_or_refused(repo, data, tmp_path, pattern):
    converter.build(repo.url, data=data, pattern=pattern)
    before = ttl_files(data)
    german = Repository(tmp_path / "german")
    german.commit({"req1.md": START[DE]})
    repo.git("rm", "-r", "de")
    for folder in ("de", "theme"):
        repo.git("-c", "protocol.file.allow=always", "submodule", "add", german.url, folder)
    repo.commit()
    with pytest.raises(converter.InputError, match="de: a submodule"):
        converter.build(repo.url, data=data, pattern=pattern)
    assert ttl_files(data) == before
    repo.git("clone", repo.url, tmp_path / "uninitialised")
    with pytest.raises(converter.InputError, match="de: a submodule"):
        converter.build(tmp_path / "uninitialised", data=tmp_path / "a", pattern=pattern)
    assert converter.build(repo.url, data=tmp_path / "b", pattern=pattern, exclude="de").ok
    assert converter.build(repo.url, data=tmp_path / "c", pattern=pattern, languages="en").ok
    report = converter.build(repo.path, data=tmp_path / "d", pattern=pattern)
    assert [(each.code, each.path) for each in report.findings] == [("no-history", "de/")]
    assert values(tmp_path / "d", "SELECT ?l { ?f rq:language ?l }") == ["de", "en"]


@pytest.mark.parametrize("as_url", [False, True])
def test_a_shallow_clone_fails_a_strict_check(repo, data, tmp_path, as_url):
    repo.commit({EN: "The door is open", "en/req2.md": "A", "de/req2.md": "A"})
    shallow = tmp_path / "shallow"
    repo.git("clone", "--depth=1", repo.url, shallow)
    source = shallow.as_uri() if as_url else shallow
    assert len(converter.build(source, data=data).findings) == 1
    converter.build(source, data=data)
    assert [each.code for each in converter.check(data=data, strict=True).failing] == ["no-history"]
    assert converter.check(data=data, strict=True, severity={"no-history": "off"}).ok
    repo.git("-C", shallow, "fetch", "--unshallow")
    converter.build(source, data=data)
    assert [each.code for each in converter.check(data=data).findings] == ["outdated-translation"]


@pytest.fixture
def partial(repo, tmp_path):
    """Clones a repository with moves, a link and a deleted PDF. Gives the PDF's hash too."""
    repo.git("config", "uploadpack.allowFilter", "true")
    long = "".join(f"Rule number {number} holds.\n" for number in range(20))
    repo.commit({"old.pdf": b"%PDF" * 999, "en/old.md": long})
    pdf = repo.git("rev-parse", "HEAD:old.pdf")
    repo.commit({"old.pdf": None, "new.pdf": b"%PDF" * 998, "en/old.md": None, "en/new.md": long + "More."})
    (repo.path / "link.txt").symlink_to(EN)
    for number in range(5):
        repo.commit({EN: f"The door is locked at {number}"})

    def clone(*options):
        repo.git("clone", *options, repo.url, tmp_path / "partial")
        return tmp_path / "partial", pdf

    return clone


@pytest.mark.parametrize(
    ("options", "ref", "requests"),
    [
        (["--filter=blob:none"], None, 1),
        (["--filter=tree:0"], None, 2),
        (["--filter=blob:none", "-n"], "main", 1),
    ],
)
def test_a_partial_clone_is_completed_at_once(
    repo, partial, data, tmp_path, monkeypatch, options, ref, requests
):
    folder, pdf = partial(*options)
    converter.build(repo.path, data=tmp_path / "whole")
    monkeypatch.setenv("GIT_TRACE2_EVENT", str(tmp_path / "trace"))
    for _ in range(2):
        converter.build(folder, data=data, ref=ref)
    assert ttl_files(data) == ttl_files(tmp_path / "whole")
    events = map(json.loads, (tmp_path / "trace").read_text().splitlines())
    assert sum(each["event"] == "cmd_name" and each["name"] == "fetch" for each in events) == requests
    assert f"?{pdf}" in repo.git("-C", folder, "rev-list", "--objects", "--missing=print", "HEAD")


def test_completing_a_partial_clone_ends_in_time(repo, partial, data, tmp_path):
    folder, _ = partial("--filter=blob:none")
    write_files(tmp_path, {"settings.toml": '[[requirements]]\nsource = "partial"\ntimeout = 0.5'})
    with socket.create_server(("127.0.0.1", 0)) as silent:
        repo.git("-C", folder, "remote", "set-url", "origin", f"git://127.0.0.1:{silent.getsockname()[1]}/r")
        with pytest.raises(converter.EnvironmentFailure, match=r"within 0\.5 seconds"):
            converter.build(config=tmp_path / "settings.toml", data=data)


@pytest.mark.parametrize("has_parent", [False, True])
@pytest.mark.parametrize("date", ["-86400 +0000", "999999999999 +0000", "9" * 30 + " +0000", "", "soon"])
def test_a_commit_with_a_broken_date_has_none(repo, data, tmp_path, date, has_parent):
    first, second = repo.git("rev-parse", "HEAD"), repo.commit({EN: "The door is open"})
    tree, who = repo.git("rev-parse", f"{second}^{{tree}}"), f"test <test@example.org> {date}"
    parent = f"parent {first}\n" * has_parent
    write_files(tmp_path, {"commit": f"tree {tree}\n{parent}author {who}\ncommitter {who}\n\nEdit\n"})
    odd = repo.git("hash-object", "-w", "-t", "commit", "--literally", tmp_path / "commit")
    repo.git("update-ref", "HEAD", odd)
    converter.build(repo.url, data=data)
    assert values(data, "SELECT ?l { ?f rq:language ?l; dcterms:modified ?t }") == ["de"] * has_parent
    assert dict(values(data, STATUSES))["de"] == ("Outdated" if has_parent else "Current")


def test_reftable_keeps_the_branch(repo, data, tmp_path, monkeypatch):
    if subprocess.run(
        ["git", "init", "--ref-format=reftable", tmp_path / "probe"], capture_output=True
    ).returncode:
        pytest.skip("reftable needs git 2.45")
    monkeypatch.setenv("GIT_DEFAULT_REF_FORMAT", "reftable")
    repo.commit({EN: "The door is open"})
    settings = f'[[requirements]]\nsource = "{repo.url}"\naddress = "https://github.com/acme/r"'
    converter.build(config=write_files(tmp_path, {"s.toml": settings}) / "s.toml", data=data)
    assert list(data.glob("private/sources/*/clone.git/reftable"))
    assert values(data, "SELECT ?u { ?f rq:url ?u }")[1] == f"https://github.com/acme/r/blob/main/{EN}"
    repo.path.rename(tmp_path / "gone")
    assert [change.language for change in converter.diff("HEAD~1", "HEAD", data=data)] == ["en"]


def test_accepting_an_unknown_id_fails_and_holds_nothing_back(repo, data, tmp_path):
    settings = f'[[requirements]]\nsource = "{repo.url}"\naccepted = {{ REQ1 = "main", req9 = "main" }}'
    config = write_files(tmp_path, {"s.toml": settings}) / "s.toml"
    for _ in range(2):
        (failure,) = converter.build(config=config, data=data, check=False).failures()
        assert "accepted.req9: error unknown-id" in failure
    assert list(ttl_files(data)) == ["req1.ttl"]
