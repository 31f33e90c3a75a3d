import sqlite3
import stat
import uuid
from pathlib import Path

import pytest

import converter
from tests.databases import PASSWORD
from tests.preferences import SOURCE, XPATH, doc, fill, migrate, stored


def test_a_preview_a_migration_and_its_undo(reqs2ttl, database, tmp_path):
    before = [
        doc("modern"),
        doc("Modern"),
        None,
        "",
        "<p>\n<theme>modern</p>",
        doc(" modern ", "<c>é😀%s</c>"),
    ]
    fill(database, before)
    database.run("CREATE TABLE renames (a VARCHAR(20), b VARCHAR(20))")
    database.run("INSERT INTO renames VALUES (?, ?)", ("modern", "R&D\\"), ("gone", "x"))
    command = ["xml", "migrate", database.url, *SOURCE, *XPATH, "--map-table", "renames"]

    preview = reqs2ttl(*command)
    assert preview.stdout == "document,old,new\n1,modern,R&D\\\n6,modern,R&D\\\n"
    assert "6 documents: 2 to change (2 values), 1 unchanged, 2 NULL or empty, 1 failed" in preview.stderr
    assert "not found" not in preview.stderr  # the malformed row might hold it
    assert stored(database) == before and not Path("reqs2ttl-journals").exists()

    done = reqs2ttl(*command, "--apply", "--quiet")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("5:2: error unreadable: malformed XML at column")
    assert stored(database) == [doc("R&amp;D\\"), *before[1:5], doc(" R&amp;D\\ ", "<c>é😀%s</c>")]
    [journal] = tmp_path.glob("reqs2ttl-journals/*")
    assert stat.S_IMODE(journal.stat().st_mode) == 0o600
    assert PASSWORD.encode() not in journal.read_bytes()

    undone = reqs2ttl("xml", "undo", journal, "--source", database.url, "--apply")
    assert (undone.returncode, stored(database)) == (0, before)


def test_undo_leaves_and_names_rows_that_were_changed_or_deleted_since(database, monkeypatch):
    monkeypatch.setenv("REQS2TTL_DB_PASSWORD", PASSWORD)
    fill(database, [doc("a")] * 3)
    journal = migrate(database, {"a": "b"})[0].counts.journal
    database.run(f"UPDATE prefs SET doc = '{doc('B')}' WHERE id = 2")
    database.run("DELETE FROM prefs WHERE id = 3")
    assert converter.undo(journal).restored == 1
    assert stored(database) == [doc("b"), doc("B")]
    findings = []
    report = converter.undo(journal, apply=True, on_finding=findings.append)
    assert (report.restored, [finding.path for finding in findings]) == (1, ["2", "3"])
    assert stored(database) == [doc("a"), doc("B")]
    assert converter.undo(journal, apply=True).as_before == 1


def test_a_chained_map_is_announced_and_never_applied_twice(sqlite):
    fill(sqlite, [doc("a"), doc("b"), "<p><theme>a</theme>"])
    at_warning = []
    chain = {"new_values": {"a": "b", "b": "c"}, "journal": "chain.journal"}
    migrate(sqlite, **chain, on_finding=lambda f: at_warning.append((f.code, stored(sqlite)[0])))
    assert at_warning[0] == ("chained-map", doc("a"))
    sqlite.run(f"UPDATE prefs SET doc = '{doc('a')}' WHERE id = 3")
    report, _ = migrate(sqlite, **chain)
    assert (report.counts.done_before, stored(sqlite)) == (2, [doc("b"), doc("c"), doc("b")])
    migrate(sqlite, {"a": "b", "b": "c"}, journal="on-purpose.journal")
    assert stored(sqlite) == [doc("c")] * 3


def test_after_an_undo_a_chained_map_applies_anew(sqlite):
    fill(sqlite, [doc("a")])
    converter.undo(
        migrate(sqlite, {"a": "b", "b": "a"}, journal="swap.journal")[0].counts.journal, apply=True
    )
    sqlite.run(f"UPDATE prefs SET doc = '{doc('a', '<c/>')}'")
    migrate(sqlite, {"a": "b", "b": "a"}, journal="swap.journal")
    assert stored(sqlite) == [doc("b", "<c/>")]


def test_unchanged_rows_are_not_written_and_leave_no_journal(sqlite):
    fill(sqlite, [doc("x")])
    sqlite.run("CREATE TRIGGER t BEFORE UPDATE ON prefs BEGIN SELECT RAISE(ABORT, 'written'); END")
    report, findings = migrate(sqlite, {"a": "b", "x": "x"})
    assert (report.unused, report.counts.journal, findings) == (["a"], None, [])
    assert not Path("reqs2ttl-journals").exists()


def test_an_xpath_that_matches_nothing_is_said_so(sqlite):
    fill(sqlite, ["<other/>"])
    assert [finding.code for finding in migrate(sqlite, {"a": "b"})[1]] == ["no-match"]


def test_a_key_that_is_not_unique_is_refused_even_outside_the_filter(database):
    database.run("CREATE TABLE prefs (id INTEGER, live INTEGER, doc TEXT)")
    database.run("INSERT INTO prefs VALUES (?, ?, ?)", (1, 1, doc("a")), (1, 0, doc("a")))
    with pytest.raises(converter.InputError, match="not unique"):
        migrate(database, {"a": "b"}, key="id", where="live = 1")
    assert stored(database) == [doc("a")] * 2


def test_names_are_quoted_and_keys_are_bound(database):
    quote = "`" if database.dialect == "mysql" else '"'
    names = ["order; 100%", "se lect?", f"x{quote}:y"]
    table, key, column = (quote + name.replace(quote, quote * 2) + quote for name in names)
    database.run(f"CREATE TABLE {table} ({key} VARCHAR(30) PRIMARY KEY, {column} TEXT)")
    database.run(f"INSERT INTO {table} VALUES ('o''; --%s', '{doc('a')}'), ('z', '{doc('a')}')")
    migrate(database, {"a": "b"}, table=names[0], column=names[2], where=f"{key} LIKE 'o%' -- some")
    assert database.run(f"SELECT {column} FROM {table} ORDER BY {key}") == [(doc("b"),), (doc("a"),)]


@pytest.mark.parametrize("engine", ["InnoDB", "MyISAM"])
def test_mariadb_never_stores_a_truncated_or_garbled_value(mariadb, engine):
    full = doc("a", " " * (65_535 - len(doc("a"))))
    before = [doc("a"), full, doc("e"), doc("a").ljust(65_535), doc("a")]
    fill(mariadb, before, "TEXT CHARACTER SET latin1", f"ENGINE = {engine}")
    report, findings = migrate(mariadb, {"a": "ää", "e": "😀"})
    assert stored(mariadb) == [doc("ää"), *before[1:4], doc("ää")]
    assert [(finding.path, finding.code) for finding in findings] == [(key, "not-written") for key in "234"]
    assert (report.counts.changed, report.mapped) == (2, {("a", "ää"): 2})


def test_postgresql_never_stores_a_truncated_value(postgresql):
    before = [doc("a").ljust(30), doc("a", "<long/>"), doc("a")]
    fill(postgresql, before, "VARCHAR(30)")
    assert migrate(postgresql, {"a": "bb"})[0].counts.failed == 2
    assert stored(postgresql) == [*before[:2], doc("bb")]


def test_a_row_that_a_constraint_refuses_does_not_stop_the_others(database):
    fill(database, [doc("a"), doc("c")], f"VARCHAR(99) CHECK (doc <> '{doc('b')}')")
    assert [finding.path for finding in migrate(database, {"a": "b", "c": "d"})[1]] == ["1"]
    assert stored(database) == [doc("a"), doc("d")]


def test_a_postgresql_xml_column_keeps_its_declaration(postgresql):
    text = "<?xml version='1.0' encoding='UTF-8'?>\r\n<!DOCTYPE p>" + doc("§", "<e></e>")
    fill(postgresql, [text.replace("§", "a")], "xml")
    migrate(postgresql, {"a": "é"})
    assert stored(postgresql) == [text.replace("§", "é")]


def test_a_column_that_stamps_itself_keeps_its_time(mariadb):
    fill(mariadb, [doc("a")])
    mariadb.run("ALTER TABLE prefs ADD seen TIMESTAMP DEFAULT '2020-01-01' ON UPDATE CURRENT_TIMESTAMP")
    migrate(mariadb, {"a": "b"})
    assert mariadb.run("SELECT doc, YEAR(seen) FROM prefs") == [(doc("b"), 2020)]


def test_binary_cells_and_keys_that_are_no_numbers_or_text(database):
    kinds = {"sqlite": ("BLOB", "BLOB"), "mysql": ("BINARY(16)", "BLOB"), "postgresql": ("uuid", "bytea")}
    key, cell = kinds[database.dialect]
    database.run(f"CREATE TABLE prefs (id {key} PRIMARY KEY, doc {cell})")
    content = ("<?xml version='1.0' encoding='ISO-8859-1'?>" + doc("é")).encode("latin-1")
    keys = [uuid.UUID(int=n << 120) for n in range(40)]
    database.run(
        "INSERT INTO prefs VALUES (?, ?)", *((k if key == "uuid" else k.bytes, content) for k in keys)
    )
    journal = migrate(database, {"é": "ü"})[0].counts.journal
    assert database.run("SELECT doc FROM prefs") == [(content.replace(b"\xe9", b"\xfc"),)] * 40
    assert converter.undo(journal, source=database.url, apply=True).restored == 40


def test_a_journal_from_a_newer_release_is_refused_untouched(sqlite):
    fill(sqlite, [doc("a")])
    journal = migrate(sqlite, {"a": "b"})[0].counts.journal
    sqlite3.connect(journal).execute("PRAGMA user_version = 2").connection.close()
    before = journal.read_bytes()
    with pytest.raises(converter.EnvironmentFailure, match="newer"):
        converter.undo(journal, apply=True)
    assert (journal.read_bytes(), stored(sqlite)) == (before, [doc("b")])


def test_another_file_is_never_taken_for_a_journal(sqlite, tmp_path):
    fill(sqlite, [doc("a")])
    (tmp_path / "notes.txt").write_text("mine, and longer than a header " * 9)
    for name in ("notes.txt", "test.db"):
        with pytest.raises(converter.InputError, match="not a journal"):
            migrate(sqlite, {"a": "b"}, journal=name)
    other = migrate(sqlite, {"a": "b"})[0].counts.journal
    with pytest.raises(converter.UsageError, match="another source or map"):
        migrate(sqlite, {"b": "c"}, journal=other)
