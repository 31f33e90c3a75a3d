import json
import shutil
import sqlite3
from contextlib import closing

import pytest

import converter
from converter.graph.build import open_build
from converter.store.directory import DataDirectory
from converter.store.lock import build_lock
from tests.repositories import assert_store_equals_files, ttl_files, values, write_files


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"en/requirements/REQ1.md": "x"}, "en/requirements/REQ1.md and en/requirements/req1.md are both"),
        ({"en/requirements/req1.md": b"\0\1\2\xff" * 9}, "en/requirements/req1.md: error unreadable"),
        ({"en/requirements/req1.md": b"x" * 5_000_001}, "larger than the limit of 5 MB"),
    ],
    ids=["two files", "binary", "too large"],
)
def test_a_faulty_requirement_keeps_its_triples_and_fails_every_run(repo, reqs2ttl, data, fault, message):
    reqs2ttl("build", repo.url)
    before = ttl_files(data)
    repo.commit(fault | {"en/requirements/req4.md": "New"})
    for _ in range(2):
        done = reqs2ttl("build", repo.url, "--quiet")
        assert (done.returncode, message in done.stderr) == (1, True)
    assert before.items() < ttl_files(data).items()
    assert_store_equals_files(data)
    assert message in reqs2ttl("status").stdout
    repo.git("revert", "HEAD")
    assert reqs2ttl("build", repo.url).returncode == 0


def test_an_unreachable_mistyped_or_emptied_source_loses_nothing(repo, reqs2ttl, data, tmp_path):
    reqs2ttl("build", repo.url)
    before = ttl_files(data)
    repo.path.rename(tmp_path / "away")
    assert [reqs2ttl("build", each, "--replace").returncode for each in (repo.url, repo.url, "typo")] == [
        3
    ] * 3
    (tmp_path / "away").rename(repo.path)
    repo.commit(dict.fromkeys(repo.git("ls-files").split()))
    assert [reqs2ttl("build", repo.url).returncode for _ in range(2)] == [1, 1]
    assert ttl_files(data) == before
    assert_store_equals_files(data)
    status = json.loads(reqs2ttl("status", "--format", "json").stdout)
    assert (status["outcome"], status["last_run"]["sources"][0]["units"]) == ("failed", 3)


def test_the_other_sources_are_published_beside_a_failed_one(repo, data, tmp_path):
    config = tmp_path / "reqs2ttl.toml"
    config.write_text('[[requirements]]\nsource = "missing"\n[[requirements]]\nsource = "repo"')
    assert converter.build(config=config, data=data, check=False).exit_code == 3
    assert values(data, "SELECT ?n { ?r rq:hasId ?n }") == ["1", "2", "3"]


def test_a_failed_first_build_publishes_no_empty_store(reqs2ttl):
    reqs2ttl("build", "missing")
    assert "there is no build" in reqs2ttl("query", "ASK {}").stderr


def test_a_second_run_leaves_at_once(repo, reqs2ttl, data):
    with build_lock(DataDirectory.at(data)):
        done = reqs2ttl("build", repo.url)
    assert (done.returncode, "already running" in done.stderr) == (3, True)


def test_files_of_others_are_never_deleted_or_overwritten(repo, data):
    theirs = {"ttl/mine.ttl": b"# mine", "ttl/req2.ttl": b"# mine too", "notes.txt": b"x"}
    write_files(data, theirs)
    with pytest.raises(converter.InputError, match=r"ttl/req2\.ttl is in the way"):
        converter.build(repo.url, data=data, full=True)
    assert {name: (data / name).read_bytes() for name in theirs} == theirs


def test_a_store_of_others_is_refused(repo, data):
    write_files(data, {"store/CURRENT": "theirs"})
    with pytest.raises(converter.UsageError, match="not written by reqs2ttl"):
        converter.build(repo.url, data=data)
    assert (data / "store/CURRENT").read_text() == "theirs"


def garble(files):
    for file in [file for file in files if file.is_file()]:
        file.chmod(0o644)
        file.write_bytes(b"garbage" * 30)


def garble_table(database, table):
    with closing(sqlite3.connect(database)) as opened:
        query = "SELECT (rootpage - 1) * page_size FROM sqlite_master, pragma_page_size WHERE name = ?"
        (start,) = opened.execute(query, [table]).fetchone()
    with database.open("r+b") as file:
        file.seek(start)
        file.write(b"garbage" * 30)


DAMAGE = {
    "ttl deleted": lambda data: shutil.rmtree(data / "ttl"),
    "ttl edited": lambda data: garble(data.glob("ttl/*")),
    "store garbled": lambda data: garble(data.glob("store/*.sst")),
    "store deleted": lambda data: shutil.rmtree(data / "private/generations"),
    "link deleted": lambda data: (data / "store").unlink(),
    "ledger garbled": lambda data: garble(data.glob("private/ledger*")),
    "ledger's texts garbled": lambda data: garble_table(data / "private/ledger.sqlite", "bodies"),
    "private deleted": lambda data: shutil.rmtree(data / "private"),
    "objects garbled": lambda data: garble(data.glob("private/sources/*/clone.git/objects/**/*")),
    "clone garbled": lambda data: garble(data.glob("private/sources/*/clone.git/*")),
    "stale git lock": lambda data: write_files(
        next(data.glob("private/sources/*/clone.git")), {"refs/heads/main.lock": ""}
    ),
    "history garbled": lambda data: garble(data.glob("private/sources/*/history*")),
    "all private garbled": lambda data: garble(data.glob("private/**/*")),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_mends_itself(repo, data, tmp_path, damage):
    converter.build(repo.url, data=data)
    DAMAGE[damage](data)
    repo.commit(
        {
            "en/requirements/req1.md": "Edited",
            "en/requirements/req3.md": None,
            "de/requirements/req3.md": None,
        }
    )
    for each in (data, tmp_path / "fresh"):
        converter.build(repo.url, data=each)
    assert ttl_files(data) == ttl_files(tmp_path / "fresh")
    assert_store_equals_files(data)


@pytest.mark.parametrize("damage", ["ttl edited", "store garbled", "ledger garbled", "private deleted"])
def test_damage_mends_itself_without_the_source(repo, data, damage):
    converter.build(repo.url, data=data)
    before = ttl_files(data)
    DAMAGE[damage](data)
    shutil.rmtree(repo.path)
    assert converter.build(repo.url, data=data, check=False).exit_code == 3
    assert ttl_files(data) == before
    assert_store_equals_files(data)


@pytest.mark.parametrize("keeps_links", [True, False])
def test_a_moved_or_restored_directory_carries_on(repo, data, tmp_path, keeps_links):
    converter.build(repo.url, data=data)
    restored = shutil.copytree(data, tmp_path / "restored", symlinks=keeps_links, copy_function=shutil.copy)
    shutil.rmtree(data)
    repo.commit({"en/requirements/req4.md": "New"})
    report = converter.build(repo.url, data=restored)
    assert (report.written, report.restored) == (1, 0)
    assert_store_equals_files(restored)


def test_a_directory_of_a_newer_release_is_refused_untouched(repo, reqs2ttl, data):
    converter.build(repo.url, data=data)
    (data / "private/format").write_text("2\n")
    before = {file: file.stat().st_mtime_ns for file in data.rglob("*")}
    for command in (["build", repo.url], ["query", "ASK {}"], ["status"]):
        done = reqs2ttl(*command)
        assert (done.returncode, "newer reqs2ttl" in done.stderr) == (3, True)
    assert before == {file: file.stat().st_mtime_ns for file in data.rglob("*")}


def test_a_reader_keeps_its_build_while_old_generations_go(repo, data):
    converter.build(repo.url, data=data)
    with open_build(DataDirectory.at(data)) as build:
        before = len(build.store)
        for number in range(4, 10):
            repo.commit({f"en/requirements/req{number}.md": "New"})
            converter.build(repo.url, data=data)
        assert (build.folder.exists(), len(build.store)) == (True, before)
    converter.build(repo.url, data=data)
    assert len(list(data.glob("private/generations/*"))) == 3


def test_broken_front_matter_fails_every_run_and_loses_nothing(repo, data):
    converter.build(repo.url, data=data)
    before = ttl_files(data)
    repo.commit(
        dict.fromkeys(["en/requirements/req1.md", "en/requirements/req4.md"], "---\na: b: c\n---\nText")
    )
    for _ in range(2):
        report = converter.build(repo.url, data=data, check=False)
        assert (report.exit_code, [(each.code, each.line) for each in report.findings]) == (
            1,
            [("front-matter", 2)] * 2,
        )
    assert before.items() < ttl_files(data).items()


def test_an_unreadable_file_matters_only_if_it_was_a_document(repo, data):
    tag = '{% include "requirements/req1.md" %}'
    repo.commit({"en/book.md": tag, "notes.md": b"\0include"})
    converter.build(repo.url, data=data)
    repo.commit({"en/book.md": tag.encode("utf-16-le")})
    with pytest.raises(converter.InputError, match=r"en/book\.md"):
        converter.build(repo.url, data=data)
    assert "documents/book.ttl" in ttl_files(data)


@pytest.mark.parametrize("kind", ["url", "path"])
def test_a_language_folder_that_becomes_a_link_is_not_taken_for_deleted(repo, data, kind):
    repo.git("mv", "de", "german")
    (repo.path / "de").symlink_to("german")
    repo.commit()
    with pytest.raises(converter.InputError, match="de: a symbolic link to a folder"):
        converter.build(getattr(repo, kind), data=data)
