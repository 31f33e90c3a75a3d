"""No value is mapped twice by accident, and none that is due is skipped."""

from pathlib import Path

import pytest

import converter
from converter.html.links.link_map import label_map, url_map
from tests.preferences import doc, fill, migrate, stored

CHAIN = {"a": "b", "b": "c"}


@pytest.fixture(autouse=True)
def _in_the_tests_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_chained_map_is_applied_only_with_a_named_journal(sqlite):
    fill(sqlite, [doc("a")])
    assert migrate(sqlite, CHAIN, apply=False)[0].counts.changed == 1
    with pytest.raises(converter.UsageError, match="Add --journal FILE"):
        migrate(sqlite, CHAIN)
    assert stored(sqlite) == [doc("a")] and not Path("reqs2ttl-journals").exists()


def test_the_same_command_in_another_folder_does_not_start_a_second_journal(sqlite, monkeypatch):
    fill(sqlite, [doc("a")])
    migrate(sqlite, CHAIN, journal="j")
    Path("other").mkdir()
    monkeypatch.chdir("other")
    with pytest.raises(converter.UsageError, match="/j is from an earlier run"):
        migrate(sqlite, CHAIN, journal="j")
    assert migrate(sqlite, CHAIN, journal="../j")[0].counts.done_before == 1
    assert stored(sqlite) == [doc("b")]


@pytest.mark.parametrize("server", ["sqlite", "mariadb"])
def test_a_journal_is_found_again_though_it_lies_beside_neither_source_nor_map(request, server, monkeypatch):
    fill(database := request.getfixturevalue(server), [doc("a")])
    for name in ("first", "second"):
        Path(name).mkdir()
    monkeypatch.chdir("first")
    migrate(database, CHAIN, journal="j")
    monkeypatch.chdir("../second")
    with pytest.raises(converter.UsageError, match="/first/j is from an earlier run"):
        migrate(database, CHAIN, journal="j")
    assert stored(database) == [doc("b")]
    migrate(database, CHAIN, journal="another")
    assert stored(database) == [doc("c")]


@pytest.mark.parametrize("change", [{"key": "id"}, {"new_values": CHAIN | {"x": "y"}}])
def test_a_changed_command_is_not_sent_to_a_new_journal(sqlite, change):
    fill(sqlite, [doc("a")])
    migrate(sqlite, CHAIN, journal="j")
    with pytest.raises(converter.UsageError, match="Repeat that run as it was"):
        migrate(sqlite, **{"new_values": CHAIN, "journal": "j", **change})
    assert stored(sqlite) == [doc("b")]


@pytest.mark.parametrize(
    ("new_values", "first", "edited", "last", "is_doubtful"),
    [
        ({"a": "b"}, "a", "a", "b", False),
        ({"a": "b"}, "a", "ba", "bb", False),
        (CHAIN, "a", "a", "b", False),
        (CHAIN, "b", "b", "c", False),
        (CHAIN, "ab", "ab", "bc", False),
        (CHAIN, "b", "ca", "cb", False),
        (CHAIN, "a", "b", "b", False),
        (CHAIN, "ab", "b", "b", False),
        (CHAIN, "ab", "abc", "abc", True),
    ],
)
@pytest.mark.parametrize("command", ["migrate", "relink"])
def test_a_reused_journal_goes_by_the_values(command, new_values, first, edited, last, is_doubtful):
    def text(values, rest=""):
        return "<p>" + "".join(f'<a href="/{value}">x</a>' for value in values) + f"{rest}</p>"

    page, findings = Path("page.xml"), []
    Path("map.csv").write_text("old_url,new_url\n" + "".join(f"/{a},/{b}\n" for a, b in new_values.items()))
    options = {"xpath": "//@href"} if command == "migrate" else {}
    for version in (text(first), text(edited, "edited")):
        page.write_text(version)
        getattr(converter, command)(
            page, map="map.csv", apply=True, journal="j", on_finding=findings.append, **options
        )
    assert page.read_text() == text(last, "edited")
    codes = {finding.code for finding in findings}
    assert ("not-written" in codes, "chained-map" in codes) == (is_doubtful, new_values == CHAIN)


def test_rows_without_a_key_are_not_mapped_again_after_they_moved():
    rows, findings = Path("rows.csv"), []
    for values in ("ab", "abc"):
        rows.write_text("\n".join(["doc", *map(doc, values)]))
        how = {"apply": True, "journal": "j", "on_finding": findings.append}
        converter.migrate(rows, column="doc", xpath="//theme", map=CHAIN, **how)
    assert rows.read_text() == "\n".join(["doc", *map(doc, "abc")])
    assert "check it by hand" in findings[-1].message


@pytest.mark.parametrize(
    ("rows", "is_chained"),
    [
        ("/a,/b /b,/c", True),
        ("/a,/b /b,/a", True),
        ("x/a,b x/b,c", True),
        ("https://o.org/a,/b https://o.org/b,/c", True),
        ("https://o.org/a,//o.org/b https://o.org/b,https://n.org/c", True),
        ("https://o.org/a,HTTPS://O.org:443/%62 https://o.org/b,https://n.org/c", True),
        ("/a,/b /b#x,/c", True),
        ("/a?p=1,?p=2 /a?p=2,/c", True),
        ("a.html,new/a.html b.html,../b.html", False),
        ("/t/1,https://n.org/t/2 /t/2,https://n.org/t/3", False),
        ("http://o.org/a,https://o.org/a", False),
        ("/a,/b /b,/b /c,/c#top", False),
        ("/a#x,/a#y /a#z,/a", False),
        ("/x/a,/a /y/a,/b", False),
    ],
)
def test_a_link_map_is_chained_only_if_a_link_could_change_twice(rows, is_chained):
    assert bool(url_map(enumerate(row.split(",") for row in rows.split()), None).chain) == is_chained


@pytest.mark.parametrize(("second", "is_chained"), [("B,C,", True), ("B,,/y", True), ("B,B,/x", False)])
def test_a_label_map_is_chained_if_a_new_label_leads_on(second, is_chained):
    assert bool(label_map(enumerate([("A", "B", "/x"), second.split(",")])).chain) == is_chained
