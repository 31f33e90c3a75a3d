import os
import sqlite3
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

import converter

PAGE = '<a href="https://old.example/a">A</a>'
ROWS = "id,body\n1,<a href=https://old.example/a>A</a>\n"
SOURCES = {
    "site": {},
    "site/a.html": {},
    "rows.csv": {"column": "body"},
    "app.db": {"table": "posts", "column": "body"},
}
COPIES = [
    ("site", "out"),
    ("site/a.html", "out.html"),
    ("rows.csv", "out.csv"),
    ("rows.csv", "out.jsonl"),
    ("app.db", "out.csv"),
    ("app.db", "out"),
]
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as other users")


@pytest.fixture(autouse=True)
def _sources(monkeypatch):
    with tempfile.TemporaryDirectory() as folder:  # pytest's own is closed to other users
        monkeypatch.chdir(folder)
        Path("site/sub").mkdir(parents=True)
        for name in ("site/a.html", "site/sub/b.html", "site/sub/c.css"):
            Path(name).write_text(PAGE)
        Path("rows.csv").write_text(ROWS)
        Path("map.csv").write_text("old_url,new_url\nhttps://old.example/a,https://new.example/a\n")
        with closing(sqlite3.connect("app.db")) as database:
            database.executescript(
                f"CREATE TABLE posts (id INTEGER PRIMARY KEY, body); INSERT INTO posts VALUES (1, '{PAGE}')"
            )
        yield


def relink(source, **options):
    findings = []
    converter.relink(source, "map.csv", jobs=1, on_finding=findings.append, **SOURCES[source], **options)
    return [finding.message for finding in findings]


def files(path):
    return [file for file in (Path(path), *Path(path).rglob("*")) if file.is_file()]


@pytest.mark.parametrize(("source", "output"), COPIES)
def test_an_unrelated_output_needs_replace(source, output):
    mine = Path(output if "." in output else f"{output}/a.html")
    mine.parent.mkdir(exist_ok=True)
    mine.write_text("mine")
    for _ in range(2):
        with pytest.raises(converter.UsageError, match="--replace"):
            relink(source, output=output)
    assert [file.read_text() for file in files(output)] == ["mine"]
    relink(source, output=output, replace=True)
    assert any("new.example" in file.read_text() for file in files(output))


@pytest.mark.parametrize(("source", "output"), COPIES)
def test_an_earlier_copy_is_renewed_until_someone_edits_it(source, output):
    try:
        os.setxattr("map.csv", "user.test", b"")
    except (OSError, AttributeError):
        pytest.skip("this file system has no extended attributes")
    for _ in range(3):
        relink(source, output=output)
    files(output)[0].write_text("edited")
    with pytest.raises(converter.UsageError, match="--replace"):
        relink(source, output=output)


@pytest.mark.parametrize(
    "command",
    [
        "html relink site/a.html --map map.csv",
        "xml migrate site/a.html --xpath //a --map values.csv",
        "html text site/a.html",
    ],
)
def test_the_commands_take_replace(reqs2ttl, command):
    Path("values.csv").write_text("old,new\nA,B\n")
    Path("notes.md").write_text("mine")
    assert reqs2ttl(*command.split(), "--output", "notes.md", cwd=".").returncode == 2
    assert Path("notes.md").read_text() == "mine"
    assert reqs2ttl(*command.split(), "--output", "notes.md", "--replace", cwd=".").returncode == 0
    assert "example" in Path("notes.md").read_text()


@pytest.mark.parametrize("output", ["app.db", "link.db"])
def test_a_copy_never_replaces_its_database(output):
    Path("link.db").symlink_to("app.db")
    with pytest.raises(converter.UsageError, match="outside the source"):
        converter.relink("sqlite:///app.db", "map.csv", output=output, replace=True, **SOURCES["app.db"])


@pytest.mark.parametrize(("source", "output"), COPIES)
def test_a_copy_keeps_its_mode(source, output):
    for file in files(source):
        file.chmod(0o600)
    Path("site/sub").chmod(0o750)
    relink(source, output=output)
    assert {file.stat().st_mode & 0o777 for file in files(output)} == {0o600}
    assert source != "site" or Path("out/sub").stat().st_mode & 0o777 == 0o750


@pytest.mark.parametrize(
    ("source", "output"),
    [("site", "out"), ("site/a.html", "out.md"), ("rows.csv", "out.csv"), ("app.db", "out.db")],
)
def test_the_text_of_a_private_source_is_private(source, output):
    for file in files(source):
        file.chmod(0o600)
    converter.save_text(source, output, **SOURCES[source])
    assert {file.stat().st_mode & 0o777 for file in files(output)} == {0o600}


def test_a_file_with_hard_links_is_left_and_the_others_change():
    os.link("site/a.html", "other.html")
    assert "hard links" in relink("site", apply=True)[0]
    assert Path("site/a.html").samefile("other.html")
    assert "new.example" in Path("site/sub/b.html").read_text()


def test_a_dataset_with_hard_links_is_left():
    os.link("rows.csv", "other.csv")
    with pytest.raises(converter.EnvironmentFailure, match="hard links"):
        relink("rows.csv", apply=True)
    with pytest.raises(converter.EnvironmentFailure, match="hard links"):
        converter.save_text("rows.csv", column="body", apply=True)
    assert Path("rows.csv").read_text() == ROWS


@contextmanager
def as_user(user, groups):
    before = os.getgroups()
    os.setgroups(groups)
    os.setresgid(user, user, 0)
    os.setresuid(user, user, 0)
    try:
        yield
    finally:
        os.setresuid(0, 0, 0)
        os.setresgid(0, 0, 0)
        os.setgroups(before)


@needs_root
def test_a_group_member_changes_no_owner_and_no_group():
    relink("site")  # imports what another user may not read
    subprocess.run(["chmod", "-R", "g+rwX", "."], check=True)
    subprocess.run(["chown", "-R", "5001:5000", "."], check=True)
    os.chown("site/sub/b.html", 5002, 5000)
    with as_user(5002, [5000]):
        (reason,) = relink("site", apply=True)
    assert "another owner" in reason
    pages = [Path("site/a.html"), Path("site/sub/b.html")]
    assert ["new.example" in page.read_text() for page in pages] == [False, True]
    assert relink("site", apply=True) == []
    assert [(page.stat().st_uid, page.stat().st_gid) for page in pages] == [(5001, 5000), (5002, 5000)]


def test_a_copy_is_not_written_through_links_in_its_destination():
    Path("out").mkdir()
    Path("out/a.html").symlink_to("../site/a.html")
    Path("out/sub").symlink_to("../site/sub")
    relink("site", output="out", replace=True)
    assert [file.read_text() for file in files("site")] == [PAGE] * 3
    assert "new.example" in Path("out/sub/b.html").read_text()
