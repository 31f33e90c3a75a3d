"""A build skips the blocks of a table's rows that are as they were, and still equals a fresh one."""

import random
from pathlib import Path

import pytest

import converter
from converter.jobs import workers
from converter.sources import row_changes
from converter.store import ledger
from converter.xml import units
from tests.repositories import assert_store_equals_files, ttl_files

XML = '[[xml]]\nfields = { theme = "/p" }\n'
HTML = '[[html]]\nurl_template = "https://example.org/{key}"\n'
DATA = Path("reqs2ttl-data")


@pytest.fixture(autouse=True)
def _small_blocks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(row_changes, "_BLOCK_BYTES", 150)


def set_up(database, kind=XML, key="id INTEGER PRIMARY KEY", settings=""):
    database.run(f"CREATE TABLE t ({key}, doc TEXT)")
    database.run("INSERT INTO t VALUES (?, ?)", *((n, f"<p>first {n}</p>") for n in range(10, 610, 10)))
    source = f'name = "t"\nsource = "{database.url}"\ntable = "t"\ncolumn = "doc"\n'
    Path("reqs2ttl.toml").write_text(kind + source + settings)
    converter.build()


def assert_follows_edits(database):
    chance = random.Random(1)
    for step in range(4):
        edited, emptied, moved, first = chance.sample([n for (n,) in database.run("SELECT id FROM t")], 4)
        database.run(f"UPDATE t SET doc = '<p>edit {step}</p>' WHERE id = {edited}")
        database.run(f"UPDATE t SET doc = NULL WHERE id = {emptied}")
        database.run(f"UPDATE t SET id = {1000 + step} WHERE id = {moved}")
        database.run(f"DELETE FROM t WHERE id BETWEEN {first} AND {first + 30 * step}")
        database.run(f"INSERT INTO t VALUES ({101 * step + 1}, '<p>new</p>')")
        assert converter.build().written
        converter.build(data=f"fresh{step}")
        assert ttl_files(DATA) == ttl_files(Path(f"fresh{step}"))
    assert_store_equals_files(DATA)
    database.run("DELETE FROM t")
    database.run("INSERT INTO t VALUES (1, '<p>alone</p>')")
    converter.build()
    assert len(ttl_files(DATA)) == 1


def test_records_follow_each_kind_of_edit(database):
    set_up(database)
    assert_follows_edits(database)


@pytest.mark.parametrize("key", ["id INTEGER PRIMARY KEY", "id INTEGER"])
def test_pages_follow_them_with_and_without_a_key(sqlite, key):
    set_up(sqlite, HTML, key)
    assert_follows_edits(sqlite)


def test_only_the_rows_near_a_new_one_become_units(sqlite, monkeypatch):
    set_up(sqlite)
    keys, unit_of = [], units._unit
    monkeypatch.setattr(units, "_unit", lambda document: keys.append(document.key) or unit_of(document))
    sqlite.run("INSERT INTO t VALUES (15, '<p>new</p>')")
    assert converter.build().written == 1
    assert "15" in keys and len(keys) < 20
    keys.clear()
    converter.build(full=True)
    assert len(keys) == 61


def test_a_broken_row_fails_each_build_until_it_is_mended(sqlite):
    set_up(sqlite)
    before = ttl_files(DATA)
    sqlite.run("UPDATE t SET doc = '<p>' WHERE id = 300")
    assert [converter.build(check=False).exit_code for _ in range(2)] == [1, 1]
    assert ttl_files(DATA) == before
    sqlite.run("UPDATE t SET doc = '<p>mended</p>' WHERE id = 300")
    assert converter.build().written == 1


def test_a_new_row_may_not_have_the_key_of_one_that_is_skipped(sqlite):
    set_up(sqlite, key="id PRIMARY KEY")
    sqlite.run("INSERT INTO t VALUES ('10', '<p>text, not a number</p>')")
    for _ in range(2):
        with pytest.raises(converter.InputError, match="not unique"):
            converter.build()


def test_files_edited_by_hand_are_restored_in_every_batch(sqlite, monkeypatch):
    set_up(sqlite)
    before = ttl_files(DATA)
    monkeypatch.setattr(ledger, "_STAMPS_A_BATCH", 7)
    monkeypatch.setattr(workers, "_SECONDS_BEFORE_WORKERS", 0)
    (DATA / "ttl/t/10.ttl").write_text("mine")
    (DATA / "ttl/t/300.ttl").unlink()
    (DATA / "ttl/t/600.ttl").write_text("mine")
    assert converter.build(jobs=2).restored == 3
    assert ttl_files(DATA) == before
