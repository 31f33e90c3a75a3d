import csv
import json
import sqlite3
from contextlib import closing

import pytest

import converter

COLUMNS = ("id", "forum", "price", "code", "post status", "body")
ROWS = [
    (1, 3, 9.5, "007", "publish", "<a href=a>One</a>"),
    (2, 10, 10.5, "7", "draft", "Two"),
    (3, 3, 100.0, "1.10", None, "Three"),
    (4, 20, None, "1.1", "publish", "Four"),
]


@pytest.fixture
def folder(tmp_path):
    with open(tmp_path / "p.csv", "w", newline="") as file:
        csv.writer(file).writerows([COLUMNS, *ROWS])
    records = (json.dumps(dict(zip(COLUMNS, row, strict=True))) for row in ROWS)
    (tmp_path / "p.jsonl").write_text("\n".join(records))
    with closing(sqlite3.connect(tmp_path / "p.db")) as database, database:
        database.execute(
            'CREATE TABLE p (id INT, forum INT, price REAL, code TEXT, "post status" TEXT, body)'
        )
        database.executemany("INSERT INTO p VALUES (?, ?, ?, ?, ?, ?)", ROWS)
    return tmp_path


def keys(source, where, **options):
    return [text.document for text in converter.extract_text(source, column="body", where=where, **options)]


@pytest.mark.parametrize(
    "where",
    [
        "forum = 3",
        "Forum = '3' AND body LIKE '%href%';",
        "forum > 9 -- a comment",
        "forum IN (10, 20) OR price * 2 = 19",
        "price BETWEEN 9 AND 10.50",
        "price = 100",
        "price < 10",
        "code = '007' OR code = '1.10'",
        "code LIKE '00%'",
        "\"post status\" = 'publish'",
        '"post status" IS NULL',
    ],
)
def test_a_dataset_gives_the_rows_that_a_table_gives(folder, where):
    expected = keys(folder / "p.db", where, table="p", key="id")
    assert 0 < len(expected) < len(ROWS)
    assert keys(folder / "p.csv", where, key="id") == keys(folder / "p.jsonl", where, key="id") == expected


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("size > 3", ["2", "4"]),
        ('"Size"<=3', ["1"]),
        ("3 < size", ["2", "4"]),
        ("size NOT BETWEEN 1 AND 3", ["2", "4"]),
        ("size > 11 OR size LIKE 'n%'", ["3", "4"]),
        ("size != 2", ["2", "3", "4", "5"]),
        ("body = 'size > 3'", ["5"]),
    ],
)
def test_a_word_is_neither_more_nor_less_than_a_number(tmp_path, where, expected):
    (tmp_path / "p.csv").write_text("size,body\n2,a\n10,b\nn/a,c\n12 kg,d\n-,size > 3\n")
    assert keys(tmp_path / "p.csv", where) == expected


def test_rows_keep_their_numbers(folder):
    assert keys(folder / "p.csv", "\"post status\" = ''") == ["3"]


def test_a_name_in_quotes_leads_into_a_record(tmp_path):
    (tmp_path / "p.jsonl").write_text('{"body": "a", "m": {"on": false}}\n{"body": "b", "m": {"on": true}}')
    assert keys(tmp_path / "p.jsonl", '"m.on" = true') == ["2"]


@pytest.mark.parametrize("where", ["froum = 3", "forum =", "1); DELETE FROM row; --"])
def test_a_faulty_condition_is_refused_with_the_columns(folder, where):
    with pytest.raises(converter.UsageError, match=r"--where fails: .* id, forum"):
        keys(folder / "p.csv", where)


def test_only_matching_rows_are_changed_and_undo_finds_them_again(reqs2ttl, folder):
    before = (folder / "p.csv").read_bytes().replace(b"Two", b"<a href=a>Two</a>")
    (folder / "p.csv").write_bytes(before)
    (folder / "map.csv").write_text("Old,New,URL\nOne,,b\nTwo,,b\n")
    options = ["--column", "body", "--where", "forum = 3 AND body LIKE '%=a%'", "--journal", "j", "--apply"]
    assert reqs2ttl("html", "relink", "p.csv", "--map", "map.csv", *options).returncode == 0
    rows = list(csv.DictReader((folder / "p.csv").read_text().splitlines()))
    assert "href=a" not in rows[0]["body"]
    assert [row["body"] for row in rows[1:]] == ["<a href=a>Two</a>", "Three", "Four"]
    assert reqs2ttl("xml", "undo", "j", "--apply").returncode == 0
    assert (folder / "p.csv").read_bytes() == before
