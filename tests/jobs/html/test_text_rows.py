import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

import converter

RESULTS = "SELECT id, processed_text FROM results ORDER BY id"


@pytest.fixture(autouse=True)
def _in_the_tests_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def posts(database):
    database.run("CREATE TABLE posts (id INTEGER PRIMARY KEY, author VARCHAR(20), body TEXT)")
    database.run(
        "INSERT INTO posts VALUES (?, ?, ?)", (1, "a", "<b>one</b>"), (2, "b", "<p>zwölf"), (3, "c", None)
    )
    return partial(converter.save_text, database.url, table="posts", column="body")


@pytest.fixture
def into_results(database, posts):
    """Writes to a table that holds an outdated row and one of its own."""
    database.run("CREATE TABLE results (id INTEGER PRIMARY KEY, processed_text VARCHAR(30), note VARCHAR(9))")
    database.run("INSERT INTO results VALUES (?, ?, ?)", (2, "old", "mine"), (9, "other", None))
    return partial(posts, database.url, output_table="results")


def test_the_source_table_gets_a_column_only_with_apply_and_keeps_the_others(database, posts):
    before = database.run("SELECT * FROM posts ORDER BY id")
    assert posts().is_preview
    assert database.run("SELECT * FROM posts ORDER BY id") == before
    posts(apply=True)
    texts = ["**one**", "zwölf", None]
    assert database.run("SELECT * FROM posts ORDER BY id") == [
        (*r, t) for r, t in zip(before, texts, strict=True)
    ]
    assert posts().unchanged == 3


@pytest.mark.parametrize(
    "options", [{"policy": "append"}, {"policy": "overwrite"}, {"rename": {"processed_text": "BODY"}}]
)
def test_the_source_table_allows_only_an_update_that_spares_the_html(sqlite, options):
    sqlite.run("CREATE TABLE posts (id INTEGER PRIMARY KEY, body TEXT)")
    path = sqlite.url.removeprefix("sqlite:///")
    with pytest.raises(converter.UsageError, match="source"):
        converter.save_text(sqlite.url, path, table="posts", column="body", apply=True, **options)


def test_a_new_table_takes_renamed_and_passed_fields_without_apply(database, posts):
    posts(database.url, output_table="new", keep=["author"], rename={"id": "post", "processed_text": "md"})
    assert database.run("SELECT post, author, md FROM new WHERE post < 2") == [(1, "a", "**one**")]


def test_update_is_the_default_and_needs_apply(database, into_results):
    preview = into_results()
    assert (preview.is_preview, preview.added, preview.replaced) == (True, 2, 1)
    assert database.run(RESULTS) == [(2, "old"), (9, "other")]
    into_results(apply=True)
    assert database.run(RESULTS) == [(1, "**one**"), (2, "zwölf"), (3, None), (9, "other")]


def test_append_fails_whole_on_a_key_that_exists(database, into_results):
    with pytest.raises(converter.InputError, match="id '2' already"):
        into_results(policy="append", apply=True)
    assert database.run(RESULTS) == [(2, "old"), (9, "other")]


def test_overwrite_replaces_all_rows(database, into_results):
    assert into_results(policy="overwrite").is_preview
    into_results(policy="overwrite", apply=True)
    assert database.run(RESULTS) == [(1, "**one**"), (2, "zwölf"), (3, None)]


def test_a_refused_value_leaves_rows_and_columns_as_they_were(database, posts):
    database.run("CREATE TABLE results (id INTEGER PRIMARY KEY CHECK (id <> 3))")
    database.run("INSERT INTO results VALUES (9)")
    with pytest.raises(converter.InputError, match="nothing was written"):
        posts(database.url, output_table="results", policy="overwrite", apply=True)
    assert database.run("SELECT * FROM results") == [(9,)]


def test_keys_that_differ_in_case_stay_apart(database, tmp_path):
    (tmp_path / "p.csv").write_text("id,body\na,<p>1\nA,<p>2\n007,<p>3\n")
    converter.save_text(tmp_path / "p.csv", database.url, key="id", column="body", output_table="results")
    assert set(database.run(RESULTS)) == {("a", "1"), ("A", "2"), ("007", "3")}


def test_a_table_without_transactions_is_refused(mariadb, tmp_path):
    mariadb.run("CREATE TABLE results (document VARCHAR(99), processed_text TEXT) ENGINE=MyISAM")
    with pytest.raises(converter.UsageError, match="MyISAM"):
        converter.save_text(tmp_path, mariadb.url, output_table="results")


@pytest.mark.parametrize(
    ("name", "encoding", "before", "after"),
    [
        (
            "p.csv",
            "cp1252",
            'Posts\r\nid;body;x\r\n1;"<p>ä;<p>b";01\r\n\r\n2;<p>c',
            'Posts\r\nid;body;x;processed_text\r\n1;"<p>ä;<p>b";01;"ä;\n\nb"\r\n\r\n2;<p>c;;c',
        ),
        ("p.csv", "utf-16", "body,processed_text\n<p>a,old\n<p>b\n", "body,processed_text\n<p>a,a\n<p>b,b\n"),
        (
            "p.jsonl",
            "utf-8",
            '{"body":"<p>ä","n":1.10}\n',
            '{"body":"<p>ä","n":1.10, "processed_text": "ä"}\n',
        ),
    ],
)
def test_a_dataset_gets_the_field_and_keeps_its_form(tmp_path, name, encoding, before, after):
    path = tmp_path / name
    path.write_bytes(before.encode(encoding))
    assert converter.save_text(path, column="body").is_preview
    assert path.read_bytes() == before.encode(encoding)
    converter.save_text(path, column="body", apply=True)
    assert path.read_bytes() == after.encode(encoding)


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl"])
def test_the_policies_hold_for_a_file_too(tmp_path, name):
    source, output = tmp_path / "p.csv", tmp_path / name

    def save(rows, **options):
        source.write_text(f"id,body\n{rows}")
        converter.save_text(source, output, key="id", column="body", **options)
        return dict(converter.extract_text(output, key="id", column="processed_text"))

    assert save("1,a\n2,b") == {"1": "a", "2": "b"}
    assert save("3,c", policy="append") == save("2,B\n4,d") == {"1": "a", "2": "b", "3": "c"}
    with pytest.raises(converter.InputError, match="already"):
        save("5,e\n1,a", policy="append", apply=True)
    with pytest.raises(converter.InputError, match="several rows"):
        save("5,e\n5,f")
    with pytest.raises(converter.InputError, match="would lose"):
        save("1,a,too many\n2,b", policy="overwrite", apply=True)
    assert save("2,B\n4,d", apply=True) == {"1": "a", "2": "B", "3": "c", "4": "d"}
    assert save("7,g", policy="overwrite", apply=True) == {"7": "g"}


def test_without_a_key_rows_are_appended(tmp_path):
    (tmp_path / "p.csv").write_text("body\n<p>a\n")
    for _ in range(2):
        converter.save_text(tmp_path / "p.csv", tmp_path / "out.csv", column="body")
    assert (tmp_path / "out.csv").read_bytes() == b"processed_text\r\na\r\na\r\n"


@pytest.fixture
def page_url(tmp_path):
    (tmp_path / "news.html").write_text("<p>Fetched</p>")
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}/news.html"
        server.shutdown()


def test_a_url_gives_a_file_and_a_url_column_gives_markdown_url(reqs2ttl, tmp_path, page_url):
    reqs2ttl("html", "text", page_url)
    assert (tmp_path / "news_html_body_extraction.md").read_text() == "Fetched\n"
    (tmp_path / "p.jsonl").write_text(json.dumps({"id": 7, "link": page_url, "tag": "x"}))
    options = ["--key", "id", "--column", "link", "--fetch", "--rename", "tag=topic", "--output", "out.jsonl"]
    reqs2ttl("html", "text", "p.jsonl", *options)
    assert json.loads((tmp_path / "out.jsonl").read_text()) == {
        "id": 7,
        "topic": "x",
        "markdown_url": "Fetched",
    }


def test_the_source_table_keeps_its_automatic_timestamps(mariadb):
    mariadb.run(
        "CREATE TABLE posts (id INT PRIMARY KEY, body TEXT, edited DATETIME ON UPDATE CURRENT_TIMESTAMP)"
    )
    mariadb.run("INSERT INTO posts VALUES (1, '<p>a', '2001-02-03')")
    converter.save_text(mariadb.url, table="posts", column="body", apply=True)
    assert mariadb.run("SELECT processed_text, YEAR(edited) FROM posts") == [("a", 2001)]


def test_a_table_without_a_key_is_appended_elsewhere_but_not_written_back(sqlite):
    sqlite.run("CREATE TABLE posts (body TEXT)")
    sqlite.run("INSERT INTO posts VALUES ('<p>a')")
    save = partial(converter.save_text, sqlite.url, sqlite.url, table="posts", column="body", apply=True)
    assert [save(output_table="results").added for _ in range(2)] == [1, 1]
    with pytest.raises(converter.UsageError, match="--key"):
        save()


def test_a_fetched_text_goes_back_beside_its_url_and_can_be_undone(tmp_path, page_url):
    path, before = tmp_path / "p.csv", f"link,markdown_url\n,alone\n{page_url},mine\n"
    path.write_text(before)
    journal = converter.save_text(path, column="link", fetch=True, apply=True).journal
    assert path.read_text() == f"link,markdown_url\n,alone\n{page_url},Fetched\n"
    converter.undo(journal, apply=True)
    assert path.read_text() == before
