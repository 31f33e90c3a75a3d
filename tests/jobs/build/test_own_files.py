"""A build deletes and overwrites only what this directory's builds wrote."""

import shutil

import pytest

import converter
from tests.repositories import ttl_files, write_files


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize(
    "name", ["staging/a.ttl", "sources/a/b", "generations/2020/a", "lock", "format", "format/a", "notes", ""]
)
def test_the_users_private_folder_is_refused_untouched(repo, data, name):
    write_files(data, {f"private/{name}".rstrip("/"): "mine"})
    before = contents(data)
    with pytest.raises(converter.UsageError, match=r"private (was not written|is a file)"):
        converter.build(repo.url, data=data)
    assert contents(data) == before


@pytest.mark.parametrize("make", [lambda store, other: store.symlink_to(other), None], ids=["link", "copy"])
def test_the_users_link_or_copy_of_a_store_is_refused(repo, data, tmp_path, make):
    converter.build(repo.url, data=tmp_path / "other")
    data.mkdir()
    make(data / "store", tmp_path) if make else shutil.copytree(tmp_path / "other/store", data / "store")
    with pytest.raises(converter.UsageError, match="store was not written"):
        converter.build(repo.url, data=data)
    assert [path.name for path in data.iterdir()] == ["store"]


def test_a_build_killed_before_it_wrote_anything_is_not_in_the_way(repo, data):
    write_files(data, {"private/lock": "12\n", "private/format.new": ""})
    assert converter.build(repo.url, data=data).written == 3


def test_what_the_user_puts_into_our_private_folder_stays(repo, data):
    converter.build(repo.url, data=data)
    theirs = {f"private/{folder}/mine/a.txt": "x" for folder in ("staging", "sources", "generations")}
    write_files(data, theirs)
    shutil.rmtree(data / "ttl")
    converter.build(repo.url, data=data, full=True)
    assert [name for name in theirs if not (data / name).exists()] == []


@pytest.mark.parametrize("lost", ["", "private", "private/ledger.sqlite"])
def test_archived_copies_outlive_a_first_build_and_a_lost_ledger(repo, data, tmp_path, lost):
    first = data if lost else tmp_path / "other"
    converter.build(repo.url, data=first)
    old = ttl_files(first)
    copies = {f"release-1.0/{name}": text for name, text in old.items()}
    copies |= {
        "old/req3.ttl": old["req3.ttl"],
        "req3-old.ttl": old["req3.ttl"],
        "cut.ttl": old["req1.ttl"][:-9],
    }
    write_files(data / "ttl", copies)
    if lost:
        shutil.rmtree(data / lost) if lost == "private" else (data / lost).unlink()
    repo.commit({"en/requirements/req3.md": None, "de/requirements/req3.md": None})
    for _ in range(2):
        converter.build(repo.url, data=data)
    assert copies.items() < ttl_files(data).items()
    assert ttl_files(data).keys() - copies.keys() == {"req1.ttl", "req2.ttl"}


def test_files_copied_from_another_build_are_neither_deleted_nor_overwritten(repo, data, tmp_path):
    converter.build(repo.url, data=tmp_path / "other", base_iri="https://other.example/")
    shutil.copytree(tmp_path / "other/ttl", data / "ttl")
    repo.commit({"en/requirements/req3.md": None, "de/requirements/req3.md": None})
    for _ in range(2):
        with pytest.raises(converter.InputError, match=r"req1\.ttl is in the way"):
            converter.build(repo.url, data=data)
    assert ttl_files(data) == ttl_files(tmp_path / "other")


def test_a_unit_that_moves_to_another_file_does_not_overwrite_the_users(repo, data, tmp_path):
    config = tmp_path / "reqs2ttl.toml"
    config.write_text('[[requirements]]\nsource = "repo"')
    converter.build(config=config, data=data)
    write_files(data, {"ttl/core/req1.ttl": "# mine"})
    config.write_text('[[requirements]]\nsource = "repo"\nname = "core"')
    assert converter.build(config=config, data=data, check=False).exit_code == 1
    assert ttl_files(data)["core/req1.ttl"] == b"# mine"
