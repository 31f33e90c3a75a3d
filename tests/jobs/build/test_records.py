from pathlib import Path

import pytest
import rdflib
from pyoxigraph import Literal, NamedNode, Store, parse

from converter.model.literals import typed_literal
from converter.model.vocabulary import PREFIXES
from tests.databases import PASSWORD
from tests.preferences import doc, fill

BASE = "http://localhost:7878/"


@pytest.fixture(autouse=True)
def _in_the_tests_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def configure(source, fields='theme = "/p/theme"', rest='table = "prefs"\ncolumn = "doc"'):
    settings = f'[[xml]]\nname = "prefs"\nsource = "{source}"\n{rest}\n[xml.fields]\n{fields}\n'
    Path("reqs2ttl.toml").write_text(settings)


def ttl_files(data="reqs2ttl-data"):
    return {str(path.relative_to(data)): path.read_bytes() for path in Path(data, "ttl").rglob("*.ttl")}


def test_named_fields_become_properties_and_nothing_else_does(reqs2ttl, mariadb):
    rest = "<n>007</n><on>True</on><tag>a</tag><tag>a</tag><tag>b</tag><hi>Hallo</hi><token>hidden</token>"
    fill(mariadb, [doc("modern", rest), doc("plain", "<n>many</n>"), None])
    fields = """theme = "/p/theme"
        size = { xpath = "/p/n", datatype = "xsd:int" }
        on = { xpath = "/p/on", datatype = "boolean" }
        tag = { xpath = "/p/tag", iri = "schema:keywords" }
        hi = { xpath = "/p/hi", language = "de_DE" }"""
    configure(mariadb.url, fields)
    done = reqs2ttl("build")
    assert done.returncode == 0 and "size is 'many', which is no xsd:int" in done.stderr
    graph = rdflib.Graph().parse("reqs2ttl-data/ttl/prefs/1.ttl")
    assert set(graph.subjects()) == {rdflib.URIRef(f"{BASE}prefs/1")}
    assert {
        (str(p).removeprefix(BASE), o.toPython()) for p, o in graph.predicate_objects() if "prefs#" in p
    } == {
        ("prefs#theme", "modern"),
        ("prefs#size", 7),
        ("prefs#on", True),
        ("prefs#hi", rdflib.Literal("Hallo", lang="de-de").toPython()),
    }
    assert sorted(map(str, graph.objects(None, rdflib.SDO.keywords))) == ["a", "b"]
    in_files = {quad for path in Path("reqs2ttl-data/ttl").rglob("*.ttl") for quad in parse(path=path)}
    assert set(Store.read_only("reqs2ttl-data/store")) == in_files
    everything = b"".join(path.read_bytes() for path in Path("reqs2ttl-data").rglob("*") if path.is_file())
    assert b"hidden" not in everything and PASSWORD.encode() not in everything
    assert reqs2ttl("check").returncode == 0


def test_an_update_equals_a_fresh_build_and_a_malformed_row_keeps_its_triples(reqs2ttl, sqlite):
    fill(sqlite, [doc(name) for name in "abcde"])
    configure(sqlite.url)
    reqs2ttl("build")
    first = ttl_files()
    untouched = Path("reqs2ttl-data/ttl/prefs/5.ttl").stat().st_mtime_ns
    sqlite.run("UPDATE prefs SET doc = ? WHERE id = ?", (doc("A"), 1), (None, 2), ("<p>", 3))
    sqlite.run("DELETE FROM prefs WHERE id = 4")
    done = reqs2ttl("build")
    assert done.returncode == 1 and "3:1: error unreadable" in done.stderr
    assert sorted(ttl_files()) == [f"ttl/prefs/{key}.ttl" for key in "135"]
    assert ttl_files()["ttl/prefs/3.ttl"] == first["ttl/prefs/3.ttl"]
    sqlite.run("UPDATE prefs SET doc = ? WHERE id = 3", [doc("C")])
    assert reqs2ttl("build").returncode == reqs2ttl("build", "--data", "fresh").returncode == 0
    assert ttl_files() == ttl_files("fresh")
    assert Path("reqs2ttl-data/ttl/prefs/5.ttl").stat().st_mtime_ns == untouched


def test_a_field_that_matches_nothing_is_said_so(reqs2ttl, sqlite):
    fill(sqlite, [doc("a"), doc("b", "<rare/>")])
    configure(sqlite.url, 'rare = "/p/rare"\ntypo = "/p/thme"')
    assert "(no record has a match for typo)" in reqs2ttl("build").stderr


def test_a_broken_line_of_a_dataset_loses_no_triples(reqs2ttl):
    lines = [f'{{"id": "{key}", "doc": "{doc(key)}"}}\n' for key in "ab"]
    Path("rows.jsonl").write_text("".join(lines))
    configure("rows.jsonl", rest='key = "id"\ncolumn = "doc"\niri_template = "user/{key}#this"')
    reqs2ttl("build")
    before = ttl_files()
    assert f"<{BASE}user/a#this>".encode() in before["ttl/prefs/a.ttl"]
    Path("rows.jsonl").write_text(lines[0] + lines[1][:-5])
    assert reqs2ttl("build").returncode == 1
    assert ttl_files() == before


@pytest.mark.parametrize(
    ("field", "message"),
    [
        ('{ xpath = "/p[" }', "not valid XPath"),
        ('{ xpath = "/p", datatype = "xsd:integr" }', "Did you mean 'integer'"),
        ('{ xpath = "/p", iri = "foaf:name" }', "unknown prefix"),
    ],
)
def test_a_wrong_field_is_named(reqs2ttl, sqlite, field, message):
    configure(sqlite.url, f"theme = {field}")
    done = reqs2ttl("build")
    assert done.returncode == 2 and message in done.stderr


@pytest.mark.parametrize(
    ("text", "kind", "stored"),
    [
        ("1.10", "decimal", "1.1"),
        ("2020-02-29 10:00:00+00:00", "dateTime", "2020-02-29T10:00:00Z"),
        ("53,2", "decimal", None),
        ("2021-02-29", "date", None),
        ("01/02/2024", "date", None),
    ],
)
def test_a_typed_value_is_canonical_or_refused(text, kind, stored):
    datatype = PREFIXES["xsd"] + kind
    assert typed_literal(text, datatype) == (stored and Literal(stored, datatype=NamedNode(datatype)))
