import json

import pyshacl
import pytest
import rdflib

import converter
from converter.model.vocabulary import SHAPES
from tests.repositories import assert_store_equals_files, graph_of_files, ttl_files, values, write_files

PAGES = {
    "index.html": "<title>Start</title><a href='a b.html#x'>A</a> <a href=gone.html>lost</a>"
    "<a href=#top>up</a> <a href=manual.pdf>PDF</a>"
    "<a href=https://user:secret@e.org/>out</a> <a href=javascript:x()>run</a>",
    "a b.html": "<h1 id=x>A</h1><p><a href=./>start</a> "
    "<a href='http://localhost:7878/requirement/req1#en'>this</a>"
    "<table><tr><th>zip<tr><td>01067</table>",
}


@pytest.fixture
def build(tmp_path):
    def run(pages, settings="", source="pages", data="data", **options):
        write_files(tmp_path / "pages", pages)
        (tmp_path / "r.toml").write_text(f"[[html]]\nname = 'site'\nsource = '{source}'\n{settings}")
        converter.build(config=tmp_path / "r.toml", data=tmp_path / data, **options)
        return tmp_path / data

    return run


@pytest.mark.parametrize("settings", ["", "base_url = 'https://e.org/forum'"])
def test_backlinks_and_broken_links_are_found_with_or_without_a_base_url(build, settings):
    data = build({**PAGES, "index.html": PAGES["index.html"].replace("e.org", "other.org")}, settings)
    assert values(data, "backlinks") == [("a b.html", "index.html", "A"), ("index.html", "a b.html", "start")]
    assert [(page, label) for page, _, label in values(data, "broken-links")] == [("index.html", "lost")]


def test_a_page_has_title_text_and_cells_and_fits_the_shapes(build):
    data = build(PAGES)
    assert values(data, "SELECT ?t { ?p a schema:WebPage ; dcterms:title ?t }") == ["A", "Start"]
    assert values(
        data, "SELECT ?t { ?p rq:hasContent ?c ; dcterms:title ?t FILTER STRSTARTS(?c, '# A') }"
    ) == ["A"]
    assert values(data, "SELECT ?c ?v { ?p rq:hasTable/rq:hasCell [ rq:column ?c ; rq:value ?v ] }") == [
        ("zip", "01067")
    ]
    graph, shapes = graph_of_files(data), rdflib.Graph().parse(SHAPES / "pages.shapes.ttl")
    assert pyshacl.validate(graph, shacl_graph=shapes)[0]
    graph.remove((None, rdflib.URIRef("urn:reqs2ttl:vocab#target"), None))
    assert not pyshacl.validate(graph, shacl_graph=shapes)[0]


def test_no_password_of_a_link_reaches_a_triple(build):
    assert b"secret" not in b"".join(ttl_files(build(PAGES)).values())


def test_only_what_is_asked_for_is_extracted(build):
    data = build(PAGES, "extract = ['tables']")
    assert values(data, "SELECT DISTINCT ?t { ?s a ?t }") == ["Cell", "Table", "https://schema.org/WebPage"]


def test_a_link_to_a_requirement_joins_it(build, tmp_path):
    write_files(tmp_path / "reqs", {"en/requirements/req1.md": "The system starts."})
    data = build(PAGES, "[[requirements]]\nsource = 'reqs'")
    assert [row[:2] for row in values(data, "citing-pages")] == [("req1", "a b.html")]
    assert converter.query("citing-pages", data=data, parameters={"id": "req2"}) == []


def test_an_update_equals_a_fresh_build(build):
    build(PAGES)
    data = build({"a b.html": None, "sub/ä.html": "<a href=..>up</a>", "index.html": "<p>New"})
    assert_store_equals_files(data)
    assert ttl_files(data) == ttl_files(build({}, data="fresh"))
    assert values(data, "SELECT ?i { ?p dcterms:identifier ?i }") == ["index.html", "sub/ä.html"]


def test_a_page_that_cannot_be_read_keeps_its_triples(build):
    before = ttl_files(data := build(PAGES))
    with pytest.raises(converter.InputError, match="binary"):
        build({"index.html": b"%PDF-1.7"})
    assert ttl_files(data) == before


def test_rows_are_pages_at_their_own_addresses(build):
    rows = [{"id": 1, "body": "<a href=?t=2>next</a>"}, {"id": 2, "body": "End"}, {"id": 3, "body": None}]
    settings = "key = 'id'\ncolumn = 'body'\nurl_template = 'https://e.org/view?t={key}'"
    data = build({"p.jsonl": "\n".join(map(json.dumps, rows))}, settings, "pages/p.jsonl")
    assert values(data, "SELECT ?a ?b { ?a rq:linksTo ?url . ?b schema:url ?url }") == [("site/1", "site/2")]


def test_a_folder_that_is_suddenly_empty_keeps_its_triples(build, tmp_path):
    before = ttl_files(build(PAGES))
    (tmp_path / "pages").rename(tmp_path / "unmounted")
    (tmp_path / "pages").mkdir()
    with pytest.raises(converter.Reqs2ttlError, match="the folder has no file"):
        build({})
    assert ttl_files(tmp_path / "data") == before


def test_a_build_names_the_symbolic_links_that_it_leaves_out(build, reqs2ttl, tmp_path):
    data = build(PAGES)
    (tmp_path / "pages/start.html").symlink_to("index.html")
    result = reqs2ttl("build", "--config", tmp_path / "r.toml", "--data", data)
    assert result.returncode == 0
    assert "not followed: start.html" in result.stdout + result.stderr


@pytest.mark.parametrize("moved", ["sub", "sub/a.html"])
def test_pages_that_a_link_out_of_the_folder_replaces_keep_their_triples(build, tmp_path, moved):
    data = build({**PAGES, "sub/a.html": "<p>A", "sub/b.html": "<p>B", "subject.html": "<p>C"})
    (tmp_path / "pages" / moved).rename(tmp_path / "other disk")
    (tmp_path / "pages" / moved).symlink_to(tmp_path / "other disk")
    for _ in range(2):
        with pytest.raises(converter.InputError, match=f"^{moved}: .*symbolic link leads out[^\\n]*$"):
            build({"subject.html": None} if (tmp_path / "pages/subject.html").exists() else {})
        pages = values(data, "SELECT ?i { ?p dcterms:identifier ?i }")
        assert pages == ["a b.html", "index.html", "sub/a.html", "sub/b.html"]


def test_a_link_that_hides_no_page_fails_no_build(build, tmp_path):
    build({"old/a.html": "<p>A"})
    (tmp_path / "pages/old").rename(tmp_path / "pages/new")
    (tmp_path / "pages/old").symlink_to("new")
    (tmp_path / "pages/assets").symlink_to(tmp_path)
    assert values(build({}), "SELECT ?i { ?p dcterms:identifier ?i }") == ["new/a.html"]
