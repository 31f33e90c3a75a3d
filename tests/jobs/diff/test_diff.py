import json

import pytest

import converter
from tests.repositories import Repository


@pytest.fixture
def repo(tmp_path):
    repository = Repository(tmp_path / "repo")
    repository.commit(
        {
            "en/requirements/req001.md": "The door is red",
            "de/requirements/req001.md": "Die Tür ist rot",
            "en/requirements/req002.md": "It follows req001",
            "en/requirements/req003.md": "Gone soon",
            "en/docs/chapter.md": '{% include "../requirements/req001.md" %}',
            "en/docs/book.md": '{% include "chapter.md" %}',
        }
    )
    repository.git("tag", "v1")
    return repository


def test_diff_sees_new_commits_and_leaves_the_build_alone(repo, reqs2ttl, tmp_path):
    reqs2ttl("build", repo.url)
    before = {file: file.read_bytes() for file in (tmp_path / "reqs2ttl-data").rglob("*") if file.is_file()}
    repo.commit(
        {
            "en/requirements/req001.md": "The door is blue",
            "de/requirements/req001.md": "# Die *Tür* ist rot",
            "de/requirements/req002.md": "Neu",
            "en/requirements/req003.md": None,
        }
    )
    changes = json.loads(reqs2ttl("diff", "v1", "main", "--format", "json").stdout)
    assert [tuple(change.values())[:6] for change in changes] == [
        (
            "req001",
            "en",
            "changed",
            "The door is [-red-] {+blue+}",
            ["docs/book", "docs/chapter"],
            ["req002"],
        ),
        ("req002", "de", "added", "{+Neu+}", [], []),
        ("req003", "en", "removed", "[-Gone soon-]", [], []),
    ]
    assert list(changes[0]) == [
        "id",
        "language",
        "change",
        "words",
        "documents",
        "requirements",
        "path",
        "line",
        "code",
        "tests",
        "outdated",
    ]
    assert before == {
        file: file.read_bytes() for file in (tmp_path / "reqs2ttl-data").rglob("*") if file.is_file()
    }


def test_diff_works_on_the_last_fetch_when_the_remote_is_gone(repo, reqs2ttl, tmp_path):
    repo.commit({"en/requirements/req003.md": "---\nstatus: done\n---\nGone soon"})
    reqs2ttl("build", repo.url)
    repo.path.rename(tmp_path / "elsewhere")
    done = reqs2ttl("diff", "HEAD~1", "HEAD")
    assert "req003,en,changed,Gone soon {+status: done+}" in done.stdout
    assert "cannot be reached" in done.stderr


def test_diff_needs_no_build_and_names_an_unknown_revision(repo, reqs2ttl):
    assert reqs2ttl("diff", "v1", "v1", "--source", repo.path, "--format", "json").stdout == "[]\n"
    done = reqs2ttl("diff", "v1", "v9", "--source", repo.path)
    assert (done.returncode, "'v9'" in done.stderr) == (2, True)


def test_diff_names_the_one_row_that_changed_and_its_line(tmp_path):
    head = "# Doors\n\n| ID | Text |\n|---|---|\n"
    red, wide = "| REQ-1 | The door must be red |\n", "| REQ-2 | It must be wide, as REQ-1 says |\n"
    repo = Repository(tmp_path / "repo")
    repo.commit({"doors.md": head + red + wide + "| REQ-3 | It must shut |\n"})
    repo.commit({"doors.md": head + "| REQ-4 | It must open |\n" + red.replace("red", "blue") + wide})
    changes = converter.diff("HEAD~1", "HEAD", repo.url, data=tmp_path / "data")
    assert [(each.id, each.change, each.path, each.line) for each in changes] == [
        ("REQ-1", "changed", "doors.md", 6),
        ("REQ-3", "removed", "doors.md", 7),
        ("REQ-4", "added", "doors.md", 5),
    ]
    assert (changes[0].words, changes[0].documents, changes[0].requirements) == (
        "The door must be [-red-] {+blue+}",
        ["doors"],
        ["REQ-2"],
    )
