"""Keys, views, cells and logins that a database treats in a way of its own."""

import socket
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding, rsa

import converter
from tests.databases import PASSWORD, Sql
from tests.preferences import doc, fill, migrate, stored

ROWS = range(40)
LABELS = ", ".join(f"'{n}'" for n in reversed(ROWS))
STAMP = "TIMESTAMP DEFAULT '2020-01-01' ON UPDATE CURRENT_TIMESTAMP"


def migrates_and_undoes_every_row(database):
    report, findings = migrate(database, {"a": "b"}, key="id")
    assert (findings, stored(database)) == ([], [doc("b")] * len(ROWS))
    assert converter.undo(report.counts.journal, source=database.url, apply=True).restored == len(ROWS)
    assert stored(database) == [doc("a")] * len(ROWS)


@pytest.mark.parametrize("table", ["(id {} PRIMARY KEY, doc TEXT)", "(id {}, doc TEXT) ENGINE = MyISAM"])
@pytest.mark.parametrize(
    ("kind", "value"),
    [
        (f"ENUM({LABELS})", "'{}'"),
        ("SET('z', 'y', 'x', 'c', 'b', 'a')", "{}"),
        ("FLOAT", "{} + 0.1"),
        ("FLOAT", "{} + 12345600"),
        ("FLOAT(7, 2)", "{} + 0.1"),
        ("DOUBLE", "{} / 7e0"),
        ("DOUBLE(9, 2)", "{} / 7e0"),
        ("BIT(12)", "{} * 50"),
        ("TIME(1)", "SEC_TO_TIME({} * 9000.5 - 50000)"),
        ("TIMESTAMP(3)", "FROM_UNIXTIME({} + 1000000.5)"),
        ("YEAR", "{} + 1990"),
        ("BIGINT UNSIGNED", "{} + 18446744073709551000"),
        ("DECIMAL(30, 9)", "{} * 0.000000001"),
        ("DECIMAL(30, 2)", "{} + 100000000000000000000000.01"),
        ("VARCHAR(700)", "CONCAT(REPEAT('x', 690), 99 - {})"),
        ("INET6", "CONCAT('::', {})"),
        ("UUID", "UUID()"),
    ],
    ids=lambda text: text[:16],
)
def test_any_mariadb_key_reaches_every_row(mariadb, table, kind, value):
    mariadb.run(f"CREATE TABLE prefs {table.format(kind)}")
    keys = map(value.format, ROWS)
    mariadb.run("INSERT INTO prefs VALUES " + ", ".join(f"({key}, '{doc('a')}')" for key in keys))
    migrates_and_undoes_every_row(mariadb)


@pytest.mark.parametrize("index", ["PRIMARY KEY", ""])
@pytest.mark.parametrize(
    ("kind", "value"),
    [
        ("real", "n + 0.1"),
        ("float8", "n / 7.0"),
        ("label", "n::text::label"),
        ("interval", "n * interval '1 month 1 hour'"),
        ("int[]", "ARRAY[n, 1]"),
        ("money", "n"),
        ("char(5)", "n"),
        ("inet", "inet '10.0.0.0' + n"),
        ("int4range", "int4range(n, 99)"),
        ("timestamptz", "to_timestamp(n + 0.5)"),
    ],
)
def test_any_postgresql_key_reaches_every_row(postgresql, index, kind, value):
    postgresql.run(f"CREATE TYPE label AS ENUM ({LABELS}); CREATE TABLE prefs (id {kind} {index}, doc text)")
    postgresql.run(f"INSERT INTO prefs SELECT {value}, '{doc('a')}' FROM generate_series(0, 39) n")
    migrates_and_undoes_every_row(postgresql)


def test_a_float_key_is_named_as_it_was_typed(mariadb):
    mariadb.run("CREATE TABLE prefs (id FLOAT PRIMARY KEY, doc TEXT)")
    mariadb.run("INSERT INTO prefs VALUES (0.1, '<'), (1234567, '<')")
    assert [finding.path for finding in migrate(mariadb, {"a": "b"})[1]][:2] == ["0.1", "1234567.0"]


def test_a_primary_key_does_not_vouch_for_inheriting_tables(postgresql):
    fill(postgresql, [doc("a")] * 20)
    postgresql.run("ALTER TABLE prefs ADD own serial; CREATE TABLE older () INHERITS (prefs)")
    postgresql.run("INSERT INTO older SELECT id, doc FROM prefs")
    with pytest.raises(converter.InputError, match="not unique"):
        migrate(postgresql, {"a": "b"}, apply=False)
    migrate(postgresql, {"a": "b"}, key="own")
    assert stored(postgresql) == [doc("b")] * 40


@pytest.mark.parametrize("table", ["prefs", "shown"])
def test_a_domain_over_xml_keeps_its_declaration(postgresql, table):
    postgresql.run("CREATE DOMAIN markup AS xml; CREATE DOMAIN settings AS markup")
    declaration = "<?xml version='1.0' encoding='UTF-8'?>\n"
    fill(postgresql, [declaration + doc("a")], "settings")
    postgresql.run("CREATE VIEW shown AS SELECT * FROM prefs")
    migrate(postgresql, {"a": "b"}, table=table, key="id")
    assert stored(postgresql) == [declaration + doc("b")]


@pytest.mark.parametrize("name", ["old.kept", "OLD.Kept"])
def test_a_materialized_view_is_found_in_its_schema(postgresql, name):
    fill(postgresql, [doc("a")])
    postgresql.run("CREATE SCHEMA old; CREATE MATERIALIZED VIEW old.kept AS SELECT * FROM prefs")
    assert migrate(postgresql, {"a": "b"}, table=name, key="id", apply=False)[0].mapped == {("a", "b"): 1}
    with pytest.raises(converter.UsageError, match="materialized view"):
        migrate(postgresql, {"a": "b"}, table=name, key="id")


@pytest.mark.parametrize("engine", ["InnoDB", "MyISAM"])
@pytest.mark.parametrize(
    "query",
    [
        "SELECT id, doc AS body, seen FROM prefs",
        "SELECT id, doc AS body FROM prefs WHERE id > 0",
        "SELECT n AS id, `te``xt` AS body FROM beneath",
        "SELECT (SELECT ' from (' FROM seq_1_to_1) AS x, p.id, p.doc AS body FROM other o JOIN prefs p",
    ],
)
def test_through_a_view_times_are_kept_and_nothing_is_cut(mariadb, engine, query):
    before = [doc("a"), doc("a").ljust(40), doc("a", "x" * 17)]
    fill(mariadb, before, "VARCHAR(40)", f"ENGINE = {engine}")
    mariadb.run(f"ALTER TABLE prefs ADD seen {STAMP}")
    mariadb.run("CREATE TABLE other AS SELECT 1 AS id")
    mariadb.run("CREATE VIEW beneath (n, `te``xt`) AS SELECT id, doc FROM prefs")
    mariadb.run(f"CREATE VIEW shown AS {query}")
    report, findings = migrate(mariadb, {"a": "bb"}, table="shown", key="id", column="body")
    assert ([finding.path for finding in findings], stored(mariadb)) == (["2", "3"], [doc("bb"), *before[1:]])
    converter.undo(report.counts.journal, source=mariadb.url, apply=True)
    assert mariadb.run("SELECT doc, YEAR(seen) FROM prefs") == [(text, 2020) for text in before]


def test_a_view_whose_key_is_its_own_must_show_the_timestamps(mariadb):
    mariadb.run(f"CREATE TABLE prefs (id INTEGER, live INTEGER, doc TEXT, seen {STAMP})")
    mariadb.run("INSERT INTO prefs (id, live, doc) VALUES (?, ?, ?)", (1, 0, doc("a")), (1, 1, doc("a")))
    mariadb.run("CREATE VIEW hiding AS SELECT id, doc FROM prefs WHERE live")
    mariadb.run("CREATE VIEW showing AS SELECT id, doc, seen AS at FROM prefs WHERE live")
    with pytest.raises(converter.UsageError, match=r"seen.*--table prefs"):
        migrate(mariadb, {"a": "b"}, table="hiding", key="id")
    migrate(mariadb, {"a": "b"}, table="showing", key="id")
    assert mariadb.run("SELECT doc, YEAR(seen) FROM prefs") == [(doc("a"), 2020), (doc("b"), 2020)]


@pytest.mark.parametrize("check", ["", "WITH CHECK OPTION"])
@pytest.mark.parametrize("engine", ["InnoDB", "MyISAM"])
def test_no_row_leaves_a_view_where_undo_would_not_find_it(mariadb, engine, check):
    fill(mariadb, [doc("a"), doc("c")], options=f"ENGINE = {engine}")
    mariadb.run(f"CREATE VIEW shown AS SELECT * FROM prefs WHERE doc NOT LIKE '%>b<%' {check}")
    _, [finding] = migrate(mariadb, {"a": "b", "c": "d"}, table="shown", key="id")
    assert (finding.path, stored(mariadb)) == ("1", [doc("a"), doc("d")])


@pytest.mark.parametrize(("kind", "engine"), [("LONGBLOB", "InnoDB"), ("LONGTEXT", "MyISAM")])
def test_large_cells_are_written_and_one_beyond_the_servers_limit_fails_alone(mariadb, kind, engine):
    fill(mariadb, [doc("a", "§")] * 4, kind, f"ENGINE = {engine}")
    [(limit,)] = mariadb.run("SELECT @@max_allowed_packet")
    for key, size in [(1, 9_000_000), (2, limit - 40), (3, 3_000_000)]:
        halves = f"REPEAT('\"', {size // 2}), '<é/>', REPEAT('\"', {size // 2})"
        mariadb.run(f"UPDATE prefs SET doc = REPLACE(doc, '§', CONCAT({halves})) WHERE id = {key}")
    before = mariadb.run("SELECT MD5(doc) FROM prefs")
    report, [finding] = migrate(mariadb, {"a": "b" * 99})
    assert (finding.path, "max_allowed_packet" in finding.message) == ("2", True)
    assert mariadb.run("SELECT id FROM prefs WHERE doc LIKE '<p><theme>b%'") == [(1,), (3,), (4,)]
    converter.undo(report.counts.journal, source=mariadb.url, apply=True)
    assert mariadb.run("SELECT MD5(doc) FROM prefs") == before


def login(mariadb, user, plugin, password, rights="ALL"):
    mariadb.run("INSTALL SONAME 'auth_ed25519'")
    mariadb.run(f"CREATE USER {user}@'127.0.0.1' IDENTIFIED VIA {plugin} USING PASSWORD('{password}')")
    mariadb.run(f"GRANT {rights} ON {mariadb.url.rpartition('/')[2]}.* TO {user}@'127.0.0.1'")
    return Sql(mariadb.url.replace(f"app:{PASSWORD}", f"{user}:{password}"))


@pytest.mark.parametrize("plugin", ["ed25519", "mysql_native_password"])
def test_a_login_works_with_any_letters_in_its_password(mariadb, plugin):
    fill(mariadb, [doc("a")])
    migrate(login(mariadb, f"by_{plugin}", plugin, "pä€"), {"a": "b"})
    assert stored(mariadb) == [doc("b")]


def test_a_view_whose_query_is_hidden_is_read_but_not_written(mariadb):
    fill(mariadb, [doc("a")])
    mariadb.run("CREATE VIEW shown AS SELECT * FROM prefs")
    user = login(mariadb, "limited", "ed25519", "pw", "SELECT, UPDATE")
    assert migrate(user, {"a": "b"}, table="shown", key="id", apply=False)[0].mapped == {("a", "b"): 1}
    with pytest.raises(converter.UsageError, match="SHOW VIEW"):
        migrate(user, {"a": "b"}, table="shown", key="id")


def test_html_text_through_a_view_keeps_times_and_cuts_nothing(reqs2ttl, mariadb):
    mariadb.run(f"CREATE TABLE p (id INT PRIMARY KEY, body TEXT, t VARCHAR(5), seen {STAMP}) ENGINE = Aria")
    mariadb.run("INSERT INTO p (id, body) VALUES (1, '<p>hi</p>'), (2, '<p>hello world</p>')")
    mariadb.run("CREATE VIEW v AS SELECT id AS k, body AS b, t AS processed_text FROM p")
    done = reqs2ttl("html", "text", mariadb.url, "--table", "v", "--key", "k", "--column", "b", "--apply")
    assert (done.returncode, mariadb.run("SELECT t, YEAR(seen) FROM p")) == (1, [("hi", 2020), (None, 2020)])


def test_a_login_whose_library_is_missing_names_the_extra(mariadb, monkeypatch):
    monkeypatch.setattr("pymysql._auth._nacl_bindings", False)
    monkeypatch.setitem(sys.modules, "nacl", None)
    with pytest.raises(converter.EnvironmentFailure, match=r"\[mysql\]"):
        migrate(login(mariadb, "lacking", "ed25519", "pw"), {"a": "b"})


def receive_a_mysql_8_password(listener):
    """MySQL 8's side of a first login without TLS, which it then denies. Debian has no such server."""
    key, salt = rsa.generate_private_key(65537, 2048), b"s" * 20
    with listener.accept()[0] as client, client.makefile("rb") as incoming:

        def exchange(number, packet):
            client.sendall(len(packet).to_bytes(3, "little") + bytes([number]) + packet)
            return incoming.read(int.from_bytes(incoming.read(4)[:3], "little"))

        abilities = b"\xff\xf7\xff\2\0\x3f\0\x15" + bytes(10)
        exchange(0, b"\n8.4.0\0\1\0\0\0%b\0%b%b\0caching_sha2_password\0" % (salt[:8], abilities, salt[8:]))
        exchange(2, b"\1\4")  # the password is not cached
        form = serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo
        sealed = exchange(4, b"\1" + key.public_key().public_bytes(*form))
        exchange(6, b"\xff\x15\4#28000Access denied")
    opened = key.decrypt(sealed, padding.OAEP(padding.MGF1(hashes.SHA1()), hashes.SHA1(), None))
    return bytes(byte ^ salt[0] for byte in opened)


def test_mysql_8s_default_login_sends_its_password_sealed():
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as pool:
        listener.settimeout(20)
        received = pool.submit(receive_a_mysql_8_password, listener)
        with pytest.raises(converter.EnvironmentFailure, match="Access denied"):
            migrate(Sql(f"mysql://app:{PASSWORD}@127.0.0.1:{listener.getsockname()[1]}/app"), {"a": "b"})
        assert received.result() == PASSWORD.encode() + b"\0"
