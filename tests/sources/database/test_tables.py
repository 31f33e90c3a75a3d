import socket

import pytest

from converter import EnvironmentFailure, InputError, UsageError
from converter.model.documents import SourceOptions
from converter.sources.resolve import resolve_source
from tests.databases import PASSWORD


def read(url, **options):
    source = SourceOptions(source=url, **{"table": "posts", "column": "body", **options})
    return list(resolve_source(source).documents((), with_fields=True))


def fill(database, key="INTEGER PRIMARY KEY", size=100):
    database.run(f"CREATE TABLE posts (id {key}, slug VARCHAR(20), body TEXT)")
    database.run("INSERT INTO posts VALUES (?, ?, ?)", *((n, f"a é{n}", f"<p>{n}%") for n in range(size)))


def test_each_row_comes_once_whatever_the_key(database):
    fill(database)
    assert [(row.key, row.content) for row in read(database.url)] == [
        (str(n), f"<p>{n}%") for n in range(100)
    ]
    assert [row.key for row in read(database.url, key="SLUG")] == [f"a é{n}" for n in range(100)]
    [row] = read(
        database.url,
        table="POSTS",
        where="body LIKE '%>7%' AND id < 10;",
        url_template="http://h/{slug}?p={key}",
    )
    assert (row.url, row.fields) == ("http://h/a%20%C3%A97?p=7", {"id": 7, "slug": "a é7", "body": "<p>7%"})


def test_without_any_key_rows_are_numbered(database):
    fill(database, "INTEGER", 500)
    rows = read(database.url, where="body LIKE '%'")
    assert [row.key for row in rows] == [str(n) for n in range(1, 501)]
    assert {row.content for row in rows} == {f"<p>{n}%" for n in range(500)}


def test_a_null_key_is_reported_and_a_repeated_one_refused(database):
    fill(database, "INTEGER", 20)
    database.run("INSERT INTO posts (id) VALUES (NULL)")
    finding, *rows = read(database.url, key="id")
    assert (finding.code, len(rows)) == ("no-key", 20)
    database.run("INSERT INTO posts (id) VALUES (1)")
    with pytest.raises(InputError, match="not unique"):
        read(database.url, key="id")


def test_a_wrong_name_or_filter_is_wrong_usage(database):
    fill(database, size=1)
    for options, message in [
        ({"table": "post"}, "Its tables are: posts"),
        ({"column": "text"}, "Its columns are: id, slug, body"),
        ({"where": "id ="}, "syntax"),
        ({"where": "nonesuch = 1"}, "nonesuch"),
    ]:
        with pytest.raises(UsageError, match=message):
            read(database.url, **options)


def test_views_schemas_and_short_url_schemes_work(postgresql):
    fill(postgresql, size=2)
    postgresql.run("CREATE SCHEMA old; CREATE VIEW old.threads AS SELECT * FROM posts")
    url = postgresql.url.replace("postgresql+psycopg", "postgres")
    assert [row.key for row in read(url, table="old.threads", key="id")] == ["0", "1"]


def test_a_cell_that_is_no_text_fails_alone(sqlite):
    sqlite.run("CREATE TABLE posts (id INTEGER PRIMARY KEY, body)")
    sqlite.run("INSERT INTO posts VALUES (1, CAST(x'ff' AS TEXT)), (2, 5), (3, 'ok')")
    first, second, third = read(sqlite.url.removeprefix("sqlite:///"))
    assert ("not UTF-8" in first.message, second.path, third.content) == (True, "2", "ok")


def test_a_missing_sqlite_file_is_not_created(tmp_path):
    with pytest.raises(UsageError, match="no SQLite file"):
        read(f"sqlite:///{tmp_path}/none.db")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("scheme", ["mysql", "postgresql"])
def test_no_password_shows_when_a_server_does_not_answer(scheme):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{closed.getsockname()[1]}"
        for url in (f"{scheme}://me:{PASSWORD}@{host}/db", f"{scheme}://me@{host}/db?password={PASSWORD}"):
            with pytest.raises(EnvironmentFailure, match="cannot connect") as caught:
                read(url)
            assert PASSWORD not in str(caught.value)
        with pytest.raises(UsageError, match="%40") as caught:
            read(f"{scheme}://me:p@{PASSWORD}@{host}/db")
        assert PASSWORD not in str(caught.value)
