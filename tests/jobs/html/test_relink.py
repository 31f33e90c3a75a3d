import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import converter
from converter.html.links.lookup import Lookup

BASE = "https://old.example.org/"


@pytest.fixture
def relinked(tmp_path):
    """Relinks one page; gives its new text and the records."""

    def run(page, rows, header="old_url,new_url", **options):
        (tmp_path / "a.html").write_text(page)
        (tmp_path / "map.csv").write_text(f"{header}\n{rows}\n")
        records = []
        options = {"base_url": BASE, "output": tmp_path / "b.html", **options}
        converter.relink(tmp_path / "a.html", tmp_path / "map.csv", on_record=records.append, **options)
        return (tmp_path / "b.html").read_text(), records

    return run


@pytest.mark.parametrize(
    ("href", "new"),
    [
        ("t/1", "/n"),
        ("./x/../t/%31", "/n"),
        ("HTTPS://OLD.example.org:443/t/1", "/n"),
        ("//old.example.org/t/1#Größe", "/n#Größe"),
        ("t/1#special", "/special"),
        ("t/2#lost", "/m#post"),
        ("t/12", "t/12"),
        ("t/1?page=2", "t/1?page=2"),
        ("t%2F1", "t%2F1"),
        ("https://other.example.org/t/1", "https://other.example.org/t/1"),
        ("#top", "#top"),
    ],
)
def test_urls_match_whole_and_resolved(relinked, href, new):
    rows = f"{BASE}t/1,/n\n/t/1#special,/special\nt/2,/m#post\na.html,/self"
    assert relinked(f'<a href="{href}">x</a>', rows)[0] == f'<a href="{new}">x</a>'


def test_the_url_columns_win_over_other_old_and_new_ones(relinked):
    header = "old_title,new_title,old_url,new_url,URL"
    assert relinked("<a href=t/1>x</a>", "x,y,t/1,/n,z", header)[0] == "<a href=/n>x</a>"


def test_paths_match_without_a_base_url(relinked):
    page = "<a href=t/1>x</a><a href=https://e.org/t/1>y</a>"
    assert relinked(page, "/t/1,/n", base_url=None)[0] == page.replace("=t/1", "=/n")


def test_a_label_map_sets_label_and_address(relinked):
    page = "<a href=a>Old\n name</a><a href=b>Old name 2</a><a href=c>Same</a> Old name"
    text, _ = relinked(page, "Old name,Q & A,/n?a&b\nSame,,/s", header="Old,New,URL")
    assert text == "<a href=/n?a&amp;b>Q &amp; A</a><a href=b>Old name 2</a><a href=/s>Same</a> Old name"


def test_resources_change_only_on_request(relinked):
    page = "<img src=a.png srcset='b.png 1x, a.png 2x'>"
    assert relinked(page, "a.png,/n.png")[0] == page
    assert relinked(page, "a.png,/n.png", resources=True)[0] == page.replace("a.png", "/n.png")


def test_changes_unmapped_links_and_unused_rows_are_reported(relinked):
    page = "<a href=t/1>a</a><a href=t/2>b</a><a href=https://e.org/>c</a><a href=/n3#x>d</a><a href=#e>e</a>"
    _, records = relinked(page, "t/1,/n1\nt/3,/n3")
    assert [(record.status, record.href, record.map_line) for record in records] == [
        ("changed", "t/1", 2),
        ("unmapped", "t/2", None),
        ("unused", "t/3", 3),
    ]


@pytest.mark.parametrize(
    ("header", "rows", "message"),
    [
        ("old_url,new_url", f"t/1,/a\nt/1,/a\n{BASE}t/1,/b", "map.csv:4: this row contradicts line 2"),
        ("Old,New,URL", "a,b,/c\na,b,/d", "map.csv:3: this row contradicts line 2"),
        ("old_url,new_url", "t/1,/a\nt/2,", "map.csv:3: the row has no new_url"),
        ("old_url,new_url", "http://[x,/a", "map.csv:2: .* is not a URL"),
        ("a,b,/c\nOld,New,URL", "d,e,/f", "map.csv:1: this row could be values"),
        ("page,moved", "t/1,/a", "old_url,new_url or Old,New,URL"),
    ],
)
def test_a_faulty_map_is_refused_with_its_line(relinked, header, rows, message):
    with pytest.raises(converter.InputError, match=message):
        relinked("<a href=t/1>x</a>", rows, header)


def test_the_command_previews_then_copies_then_applies(reqs2ttl, tmp_path):
    (tmp_path / "site").mkdir()
    page, other = tmp_path / "site/a.html", tmp_path / "site/b.html"
    page.write_bytes(before := b"<P>\xe4\r\n<A HREF='b.html'>b</A>")
    other.write_bytes(b"no link")
    (tmp_path / "map.csv").write_text("Links;\n\nOld URL;New URL\n/b.html;/n\n", "utf-16")
    command = ["html", "relink", "site", "--map", "map.csv"]

    preview = reqs2ttl(*command, "--format", "json")
    assert [record["new_href"] for record in json.loads(preview.stdout)] == ["/n"]
    assert reqs2ttl(*command, "--output", "copy").returncode == 0
    assert page.read_bytes() == before
    assert (tmp_path / "copy/b.html").read_bytes() == b"no link"

    applied = reqs2ttl(*command, "--apply", "--quiet")
    assert (applied.returncode, applied.stdout, applied.stderr) == (0, "", "")
    assert page.read_bytes() == (tmp_path / "copy/a.html").read_bytes() == before.replace(b"b.html", b"/n")


def test_rows_are_changed_once_even_by_a_map_that_swaps(database, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    database.run("CREATE TABLE posts (id INTEGER PRIMARY KEY, body TEXT)")
    database.run("INSERT INTO posts VALUES (?, ?)", (1, "<a href='/t/2'>ä</a>"), (2, "<a href=1>"), (3, None))
    (tmp_path / "map.csv").write_text("old_url,new_url\n/t/1,/t/2\n/t/2,/t/1\n")
    rows = {"table": "posts", "column": "body", "url_template": BASE + "t/{key}"}
    for _ in range(2):
        converter.relink(database.url, "map.csv", apply=True, journal="swap.journal", **rows)
        bodies = database.run("SELECT body FROM posts ORDER BY id")
        assert bodies == [("<a href='/t/1'>ä</a>",), ("<a href=/t/2>",), (None,)]


@given(
    st.dictionaries(st.text("ab\0ä😀", max_size=3), st.text("ab\0ÿ", max_size=3)),
    st.text("ab\0ä", max_size=3),
)
def test_the_lookup_answers_as_a_dict_does(rows, other):
    lookup = Lookup(rows)
    assert [lookup.get(key) for key in [*rows, other]] == [*rows.values(), rows.get(other)]
    assert sorted(lookup.values()) == sorted(rows.values())


def test_the_copy_never_replaces_the_map(relinked, tmp_path):
    with pytest.raises(converter.UsageError, match="names the map"):
        relinked('<a href="t/1">x</a>', "t/1,/n", output=tmp_path / "map.csv")
