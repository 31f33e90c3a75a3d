import csv
import json
import os
from pathlib import Path

import pytest

import converter
from converter.jobs.rewrite import Rewrite, rewrite_documents
from converter.jobs.workers import Workers
from converter.model.documents import Rewritten, SourceOptions
from converter.sources.resolve import resolve_source


@pytest.fixture(autouse=True)
def _in_the_tests_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def substitute(new, document):
    old, new = ("old", new) if isinstance(document.content, str) else (b"old", new.encode())
    return Rewritten(document.content.replace(old, new) if old in document.content else None)


def rewrite(source, new="new", function=substitute, on_progress=lambda *_: None, **options):
    """The counts and the findings."""
    how = {name: options.pop(name) for name in ("output", "apply") if name in options}
    findings = []
    counts = rewrite_documents(
        resolve_source(SourceOptions(source=str(source), **options)),
        Rewrite(function, new, (".html",), new),
        workers=Workers(1),
        on_details=print,
        on_finding=findings.append,
        on_progress=on_progress,
        **how,
    )
    return counts, findings


def files(folder):
    return {str(p.relative_to(folder)): p.read_text() for p in Path(folder).rglob("*") if p.is_file()}


@pytest.fixture
def site():
    Path("site/sub").mkdir(parents=True)
    for name, text in {"a.html": "old", "sub/b.html": "same", "sub/c.css": "old", "empty.html": ""}.items():
        Path("site", name).write_text(text)
    return Path("site")


def test_files_change_in_place_with_their_mode_and_can_be_undone(site):
    before = files(site)
    (site / "a.html").chmod(0o640)
    untouched = (site / "sub/b.html").stat().st_ino
    counts, _ = rewrite(site, apply=True)
    assert files(site) == before | {"a.html": "new"}
    assert ((site / "a.html").stat().st_mode & 0o777, (site / "sub/b.html").stat().st_ino) == (
        0o640,
        untouched,
    )
    converter.undo(counts.journal, apply=True)
    assert files(site) == before


def test_a_file_named_by_a_link_stays_behind_its_link(site):
    Path("link.html").symlink_to("site/a.html")
    counts, _ = rewrite("link.html", apply=True)
    assert Path("link.html").is_symlink() and (site / "a.html").read_text() == "new"
    assert converter.undo(counts.journal, apply=True).restored == 1


def test_an_edit_made_while_a_file_was_worked_on_is_kept(site):
    def slow(new, document):
        if document.content == b"old":
            (site / "a.html").write_text("old, edited")
        return substitute(new, document)

    rewrite(site, function=slow, apply=True)
    assert (site / "a.html").read_text() == "new, edited"


def test_a_copy_of_a_folder_is_complete(site):
    before = files(site)
    rewrite(site, output=Path("out/copy"))
    assert (files(site), files("out/copy")) == (before, before | {"a.html": "new"})
    with pytest.raises(converter.UsageError, match="outside the source"):
        rewrite(site, output=site / "copy")


@pytest.mark.parametrize(
    ("name", "template", "encoding", "written"),
    [
        ("r.csv", '\ufeffTitle\r\n"id";body;x\r\n1;"§\n";"old"\r\n\r\n"2";ü;old', "utf-16-le", 'n"";é'),
        ("r.csv", 'x,id,body\n"old,""",1,"§"\nü,2,\n', "cp1252", 'n"";é'),
        (
            "r.jsonl",
            '{ "x":{"body":"old"},"n":1.10, "body" : "§","id":1}\r\n\n{"id":2}',
            "utf-8",
            'n\\";\\u00e9',
        ),
    ],
)
def test_only_the_cell_of_a_dataset_changes(name, template, encoding, written):
    before, after = (template.replace("§", value).encode(encoding) for value in ("old", written))
    Path(name).write_bytes(before)
    copy = Path(f"copy-{name}")
    rewrite(name, 'n";é', key="id", column="body", output=copy)
    counts, _ = rewrite(name, 'n";é', key="id", column="body", apply=True)
    assert Path(name).read_bytes() == copy.read_bytes() == after
    converter.undo(counts.journal, apply=True)
    assert Path(name).read_bytes() == before


def test_a_value_that_the_datasets_encoding_lacks_is_refused():
    text = "id,body\n1,old für später\n".encode("cp1252")
    Path("r.csv").write_bytes(text)
    _, [finding] = rewrite("r.csv", "😀", column="body", apply=True)
    assert (finding.code, Path("r.csv").read_bytes()) == ("not-written", text)


def test_a_dataset_that_someone_else_changed_is_not_overwritten():
    Path("r.csv").write_text("id,body\n1,old\n")
    with pytest.raises(converter.EnvironmentFailure, match="someone else"):
        rewrite("r.csv", column="body", apply=True, on_progress=lambda *_: os.truncate("r.csv", 8))
    assert Path("r.csv").read_text() == "id,body\n"


def test_a_datasets_key_must_be_unique():
    Path("r.csv").write_text("id,body\n1,old\n1,old\n")
    with pytest.raises(converter.InputError, match=r"r\.csv:3: the key id is not unique"):
        rewrite("r.csv", key="id", column="body", apply=True)


def test_a_table_is_copied_to_a_dataset_or_a_folder(sqlite):
    sqlite.run("CREATE TABLE t (id TEXT PRIMARY KEY, n INTEGER, body TEXT)")
    sqlite.run("INSERT INTO t VALUES ('../a', 1, 'old'), ('b', NULL, 'same')")
    for name in ("out.jsonl", "out"):
        rewrite(sqlite.url, table="t", column="BODY", output=Path(name))
    rows = list(map(json.loads, Path("out.jsonl").read_text().splitlines()))
    assert rows == [{"id": "../a", "n": 1, "body": "new"}, {"id": "b", "n": None, "body": "same"}]
    assert sorted(files("out").values()) == ["new", "same"]
    assert sqlite.run("SELECT body FROM t ORDER BY id") == [("old",), ("same",)]


def test_a_copy_in_another_format_has_every_column():
    Path("r.jsonl").write_text('{"body": "old"}\n' * 1001 + '{"body": "x", "late": 1}\n')
    rewrite("r.jsonl", column="body", output=Path("out.csv"))
    rows = list(csv.reader(Path("out.csv").read_text().splitlines()))
    assert (rows[0], rows[1], rows[-1]) == (["body", "late"], ["new", ""], ["x", "1"])


def test_rows_are_written_by_a_key_without_an_index(database):
    database.run(
        f"CREATE TABLE t (name VARCHAR(9), body {'xml' if database.dialect == 'postgresql' else 'TEXT'})"
    )
    database.run("INSERT INTO t VALUES (?, ?)", *((f"u{n:02}", f"<p>old {n}</p>") for n in range(30)))
    rewrite(database.url, table="t", key="name", column="body", apply=True)
    assert database.run("SELECT body FROM t ORDER BY name") == [(f"<p>new {n}</p>",) for n in range(30)]
    with pytest.raises(converter.UsageError, match="--key"):
        rewrite(database.url, table="t", column="body", apply=True)


def test_rows_with_one_key_are_not_copied_to_one_file():
    Path("rows.csv").write_text("id,body\n1,old a\n1,old b\n")
    with pytest.raises(converter.InputError, match="not unique"):
        rewrite("rows.csv", key="id", column="body", output=Path("copy"))


def test_a_database_url_as_output_does_not_become_folders():
    Path("a.html").write_text("old")
    with pytest.raises(converter.UsageError, match="not a URL"):
        rewrite("a.html", output=Path("mysql://app:secret@db/app"))
    assert not Path("mysql:").exists()


def test_a_copy_in_the_folder_above_does_not_reach_into_the_source():
    Path("site/site").mkdir(parents=True)
    Path("site/a.html").write_text("outer")
    Path("site/site/a.html").write_text("inner")
    with pytest.raises(converter.UsageError, match="outside the source"):
        rewrite("site", output=Path())
    assert Path("site/a.html").read_text() == "outer"


def test_a_folder_without_documents_is_said_so():
    Path("site").mkdir()
    assert [finding.code for finding in rewrite("site")[1]] == ["no-documents"]


def test_the_next_run_clears_away_the_side_file_of_a_killed_one(tmp_path):
    (tmp_path / "a.xml").write_text("<p>old</p>")
    (tmp_path / "map.csv").write_text("from,to\nold,new\n")
    journal, side_file = tmp_path / "j", tmp_path / "j-journal"
    converter.migrate(tmp_path / "a.xml", xpath="/p", map=tmp_path / "map.csv", apply=True, journal=journal)
    converter.undo(journal, apply=True)
    side_file.write_bytes(bytes(512) + b"<p>old</p>")  # as SQLite leaves it between two commits
    assert converter.undo(journal, apply=True).as_before == 1
    assert not side_file.exists()
