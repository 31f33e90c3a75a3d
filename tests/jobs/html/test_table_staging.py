import csv
import json

import pytest

import converter
from converter.jobs.html import table_staging, tables
from converter.jobs.html.table_rows import MAX_WIDE_COLUMNS
from tests.repositories import write_files


def table(*rows, head=("n",)):
    return "<table><tr><th>" + "<th>".join(head) + "".join(f"<tr><td>{row}" for row in rows) + "</table>"


@pytest.fixture(params=["sqlite", "mariadb", "postgresql", "cells.csv", "cells.jsonl"])
def staging(request, tmp_path):
    """The output, and a function that reads its rows without empty cells."""
    if "." not in request.param:
        database = request.getfixturevalue(request.param)

        def rows():
            with database.connect() as connection:
                (cursor := connection.cursor()).execute("SELECT * FROM html_tables")
                names = [column[0] for column in cursor.description]
                return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]

        output = database.url
    else:
        output = tmp_path / request.param

        def rows():
            lines = output.read_text().splitlines()
            return csv.DictReader(lines) if output.suffix == ".csv" else map(json.loads, lines)

    return output, lambda: [{name: str(value) for name, value in row.items() if value} for row in rows()]


@pytest.fixture
def stage(tmp_path, staging):
    def run(pages, **options):
        write_files(tmp_path / "pages", pages)
        return converter.save_tables(
            tmp_path / "pages", staging[0], jobs=1, **{"policy": "update", **options}
        )

    return run


@pytest.fixture
def cells(staging):
    return lambda: sorted((row["document"], row["value"]) for row in staging[1]())


@pytest.fixture
def parsed(monkeypatch):
    keys, tables_of = [], tables.tables_of
    monkeypatch.setattr(
        tables, "tables_of", lambda page, choice: keys.append(page.key) or tables_of(page, choice)
    )
    return keys


def test_an_update_replaces_a_documents_rows_and_parses_only_what_is_new(stage, cells, parsed):
    stage({"empty.html": "<p>No table"})
    assert stage({"a.html": table(1, 2), "A.html": table(3), "ä.html": table(4)}).added == 4
    parsed.clear()
    written = stage({"b.html": table(5)})
    assert (written.added, written.skipped, parsed) == (1, 4, ["b.html"])
    before = cells()
    assert stage({"a.html": table(6), "b.html": "<p>Gone"}).is_preview
    assert cells() == before
    written = stage({}, apply=True)
    assert (written.added, written.removed) == (1, 3)
    assert cells() == [("A.html", "3"), ("a.html", "6"), ("ä.html", "4")]
    assert stage({}).skipped == 5


def test_a_page_whose_tables_stay_the_same_needs_no_apply(stage, cells):
    stage({"a.html": table(1, 2)}, policy="overwrite")
    written = stage({"a.html": "<p>Today's news" + table(1, 2), "b.html": table(3)})
    assert (written.is_preview, written.added, written.unchanged) == (False, 1, 2)
    assert len(cells()) == 3


def test_other_options_and_other_policies_leave_no_stale_rows(stage, cells):
    stage({"a.html": f"<div>{table(1)}</div><section>{table(2)}</section>"}, selector="div")
    stage({}, selector="section", policy="overwrite", apply=True)
    stage({}, selector="div", apply=True)
    assert cells() == [("a.html", "1")]


def test_a_second_append_doubles_nothing(stage, cells):
    stage({"a.html": table(1)}, policy="append")
    with pytest.raises(converter.InputError, match="--policy update"):
        stage({}, policy="append")
    stage({"a.html": None, "b.html": table(2)}, policy="append")
    assert cells() == [("a.html", "1"), ("b.html", "2")]


def test_a_page_that_cannot_be_read_keeps_its_rows(stage, cells):
    stage({"a.html": table(1)})
    findings = []
    stage({"a.html": b"%PDF-1.7", "b.html": table(2)}, apply=True, on_finding=findings.append)
    assert (cells(), len(findings)) == ([("a.html", "1"), ("b.html", "2")], 1)


def test_wide_rows_have_the_tables_own_columns(stage, staging):
    odd = ('50% "off"; `x`', "Größe " * 20, "😀", "Document", "=1+1", "Grösse", "Groesse", "é", "e")
    stage(
        {"a.html": table("01067<td>x", head=("Zip", "Note")), "b.html": table("1", head=["ZIP"])}, wide=True
    )
    later = {"a.html": table("01067", head=["Zip"]), "c.html": table("<td>".join("123456789"), head=odd)}
    assert stage(later, wide=True).is_preview
    stage({}, wide=True, apply=True)
    a, b, c = sorted(staging[1](), key=lambda row: row["document"])
    assert a == {"document": "a.html", "table_no": "1", "row_no": "1", "Zip": "01067"}
    assert b["Zip"] == "1"
    assert list(c.values())[3:] == list("123456789")
    assert (c[odd[0]], c["Document 2"], c["'=1+1"]) == ("1", "4", "5")


def test_as_many_columns_as_the_limit_says_can_be_staged(stage, staging):
    names = [f"c{number}" for number in range(MAX_WIDE_COLUMNS)]
    stage({"a.html": table("<td>".join(name * 20 for name in names), head=names)}, wide=True)
    assert len(staging[1]()[0]) == MAX_WIDE_COLUMNS + 3
    with pytest.raises(converter.InputError, match="--selector"):
        stage({"a.html": table(1, head=[*names, "more"])}, wide=True)


def test_rows_that_someone_deleted_are_staged_again(reqs2ttl, tmp_path, sqlite):
    write_files(tmp_path / "pages", {"a.html": table(1, 2), "b.html": table(3)})
    command = ("html", "tables", "pages", "--output", sqlite.url, "--policy", "update", "--wide")
    reqs2ttl(*command)
    sqlite.run("DELETE FROM html_tables WHERE document = 'a.html'")
    assert "2 rows added, 1 page parsed before" in reqs2ttl(*command).stderr
    assert sqlite.run("SELECT n FROM html_tables ORDER BY n") == [("1",), ("2",), ("3",)]


def test_documents_with_one_key_cannot_replace_each_other(tmp_path):
    (tmp_path / "posts.csv").write_text(f"id,body\n1,{table(1)}\n1,{table(2)}\n")
    with pytest.raises(converter.InputError, match="several documents"):
        converter.save_tables(
            tmp_path / "posts.csv", tmp_path / "s.db", key="id", column="body", policy="update"
        )


def test_a_page_that_goes_back_after_a_run_was_cut_off_is_parsed_again(stage, cells, monkeypatch):
    def cut_off(*arguments, real=table_staging.write_rows):
        real(*arguments)
        raise KeyboardInterrupt

    stage({"a.html": table(1)})
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(table_staging, "write_rows", cut_off)
        stage({"a.html": table(2)}, apply=True)
    stage({"a.html": table(1)}, apply=True)
    assert cells() == [("a.html", "1")]
