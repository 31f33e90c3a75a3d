import json
from functools import partial

import pytest

import converter
from converter.jobs.html import text

ROWS = "SELECT id, body, processed_text FROM posts ORDER BY id"


@pytest.fixture(autouse=True)
def _in_the_tests_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def meanwhile(monkeypatch):
    """Runs an action once, after the rows are read and before they are written."""
    convert, actions = text.main_text, []

    def converting(*arguments):
        while actions:
            actions.pop()()
        return convert(*arguments)

    monkeypatch.setattr(text, "main_text", converting)
    return actions.append


@pytest.mark.parametrize("key", [None, "id"])
def test_a_row_that_is_inserted_meanwhile_moves_no_text(tmp_path, meanwhile, key):
    path, edited = tmp_path / "p.csv", "id,body\n0,<p>new\n1,<p>a\n2,<p>b\n"
    path.write_text("id,body\n1,<p>a\n2,<p>b\n")
    save = partial(converter.save_text, path, column="body", key=key, apply=True, jobs=1)
    meanwhile(lambda: path.write_text(edited))
    with pytest.raises(converter.EnvironmentFailure, match="someone else changed"):
        save()
    assert path.read_text() == edited
    journal = save().journal
    assert path.read_text() == "id,body,processed_text\n0,<p>new,new\n1,<p>a,a\n2,<p>b,b\n"
    assert converter.undo(journal, apply=True).restored == 3


@pytest.mark.parametrize(
    ("name", "before"),
    [
        ("p.csv", "body,Processed_Text\r\n<p>a,mine\r\n<p>b,\r\n"),
        ("p.jsonl", '{"body": "<p>a", "processed_text": 7}\n{"body": null, "processed_text": "stale"}\n'),
    ],
)
def test_undo_restores_a_datasets_earlier_results(reqs2ttl, tmp_path, name, before):
    (tmp_path / name).write_bytes(before.encode())
    done = reqs2ttl("html", "text", name, "--column", "body", "--apply", "--journal", "j")
    assert "2 rows replaced\nTo undo: reqs2ttl xml undo j --apply" in done.stderr
    assert converter.undo("j", apply=True).restored == 2
    assert (tmp_path / name).read_bytes() == before.encode()


def test_undo_without_a_key_touches_no_row_that_has_moved(tmp_path):
    path = tmp_path / "p.jsonl"
    path.write_text('{"body": "<p>a", "processed_text": "mine"}\n')
    journal = converter.save_text(path, column="body", apply=True).journal
    path.write_text(moved := json.dumps({"body": "a", "processed_text": "a"}) + "\n" + path.read_text())
    assert converter.undo(journal, apply=True).left == 1
    assert path.read_text() == moved


def test_rows_that_are_edited_meanwhile_get_their_own_text_and_can_be_undone(database, meanwhile):
    database.run("CREATE TABLE posts (id INTEGER PRIMARY KEY, body TEXT, processed_text TEXT)")
    database.run(
        "INSERT INTO posts VALUES (?, ?, ?)", *((n, "<p>a", None) for n in range(1, 5)), (5, None, "x")
    )
    meanwhile(lambda: database.run("UPDATE posts SET body = '<p>edited' WHERE id = 1"))
    meanwhile(lambda: database.run("UPDATE posts SET processed_text = 'theirs' WHERE id = 2"))
    meanwhile(lambda: database.run("DELETE FROM posts WHERE id = 3"))
    journal = converter.save_text(database.url, table="posts", column="body", apply=True, jobs=1).journal
    assert [row[2] for row in database.run(ROWS)] == ["edited", "a", "a", None]
    assert converter.undo(journal, source=database.url, apply=True).left == 0
    assert [row[2] for row in database.run(ROWS)] == [None, "theirs", None, "x"]


def test_undo_empties_a_column_that_was_added_to_binary_documents(sqlite):
    sqlite.run("CREATE TABLE posts (id INTEGER PRIMARY KEY, body BLOB)")
    sqlite.run("INSERT INTO posts VALUES (?, ?)", (1, b"<p>\xe4"))
    journal = converter.save_text(sqlite.url, table="posts", column="BODY", apply=True).journal
    assert sqlite.run(ROWS) == [(1, b"<p>\xe4", "ä")]
    converter.undo(journal, apply=True)
    assert sqlite.run(ROWS) == [(1, b"<p>\xe4", None)]


def test_the_surplus_cell_of_a_faulty_row_is_never_taken_for_its_result(tmp_path):
    path = tmp_path / "p.csv"
    path.write_text("id,body\n1,<p>a, b\n2,<p>c,,\n")
    for _ in range(2):
        converter.save_text(path, column="body", apply=True)
    assert path.read_text() == "id,body,processed_text\n1,<p>a,, b\n2,<p>c,c\n"
