import json

import pyshacl
import pytest
import rdflib

import converter
from converter.html.tables.numbers import numbers_in
from converter.model.vocabulary import SHAPES
from tests.jobs.build import test_pages
from tests.repositories import assert_store_equals_files, graph_of_files, ttl_files, values
from tests.sites import running_site

build = test_pages.build

SITE = "base_url = 'https://e.org/forum/'"
OG = "PREFIX og: <http://ogp.me/ns#> "


def script(value):
    text = value if isinstance(value, str) else json.dumps(value)
    return f"<script type='application/ld+json'>{text}</script>"


def assert_sound(data):
    assert_store_equals_files(data)
    graph = graph_of_files(data)
    assert not any(isinstance(term, rdflib.BNode) for triple in graph for term in triple)
    assert pyshacl.validate(graph, shacl_graph=rdflib.Graph().parse(SHAPES / "pages.shapes.ttl"))[0]


@pytest.mark.parametrize(
    ("column", "numbers"),
    [
        (["10", "-5", "\u22123.50", "+0.125", ".5", "0"], ["10", "-5", "-3.50", "0.125", "0.5", "0"]),
        (["1,234", "1.234", "7"], [None, None, "7"]),
        (["1,234", "2,000,000"], ["1234", "2000000"]),
        (["1.234", "1,234", "53,2"], ["1234", "1.234", "53.2"]),
        (["1,234", "1.5", "1,5"], [None, "1.5", "1.5"]),
        (["1 234,5", "1'234", "1.234.567,8"], ["1234.5", "1234", "1234567.8"]),
        (["01067", "5 kg", "1.2.3", "1-2", "192.168.100.200", "1\n234", "9" * 19, "12,34,567"], [None] * 8),
    ],
)
def test_a_cell_has_a_number_only_where_there_is_one_reading(column, numbers):
    assert [number if number is None else str(number) for number in numbers_in(column)] == numbers


def test_cells_are_compared_as_numbers_and_keep_their_links(build):
    rows = "".join(f"<tr><td>{cell}" for cell in ("<a href=b.html>10</a>", "4.50", "3.0", "-0", "0.0000001"))
    data = build({"a.html": f"<table><tr><th>n{rows}</table>"}, SITE)
    assert values(data, "SELECT ?v { ?c rq:value ?v ; rq:number ?n FILTER (?n > 4) }") == ["10", "4.50"]
    assert values(data, "SELECT ?v ?u { ?c rq:value ?v ; rq:cellLinksTo ?u }") == [
        ("10", "https://e.org/forum/b.html")
    ]
    assert_sound(data)


def test_a_page_gives_its_address_language_description_and_open_graph(build):
    page = (
        "<html lang=de_DE><link rel=Canonical href=../a><meta name=Description content=' Über\n uns'>"
        "<meta property=og:title content=T><meta name=og:image content=1.png>"
        "<meta property=og:image content=2.png>"
    )
    data = build({"a.html": page, "b.html": "<html lang='{{ lang }}'>"}, SITE)
    query = """SELECT ?c ?l ?d ?t {
        ?p rq:canonicalUrl ?c ; schema:inLanguage ?l ; dcterms:description ?d ; og:title ?t }"""
    assert values(data, OG + query) == [("https://e.org/a", "de-de", "Über uns", "T")]
    assert values(data, OG + "SELECT ?i { ?p og:image ?i }") == [f"https://e.org/forum/{n}.png" for n in "12"]
    assert values(data, "SELECT ?l { ?p schema:inLanguage ?l }") == ["de-de"]


def test_json_ld_and_microdata_are_asked_alike_and_built_alike_each_time(build):
    product = {
        "@type": "Product",
        "name": "Kite",
        "brand": {"@id": "#us"},
        "offers": {"price": 4.50, "url": "buy"},
    }
    pages = {
        "a.html": script({"@context": "http://schema.org", **product})
        + script(
            '/*<![CDATA[*/ [{"@id": "#us", "name": "We\nall", "no name": 1, '
            '"knows": {"@list": [1, {}]}}] /*]]>*/'
        ),
        "b.html": "<div itemprop=stray itemscope itemtype='http://schema.org/Product'>"
        "<b itemprop=name> Ball\n</b>"
        "<p itemprop=offers itemscope><a itemprop=url href=get>x</a><meta itemprop=price content=7></div>",
    }
    data = build(pages, SITE)
    query = """SELECT ?n ?p ?u { ?page rq:describes
        [ a schema:Product ; schema:name ?n ; schema:offers [ schema:price ?p ; schema:url ?u ] ] }"""
    assert values(data, query) == [
        ("Ball", "7", "https://e.org/forum/get"),
        ("Kite", "4.5", "https://e.org/forum/buy"),
    ]
    assert values(data, "SELECT ?n { ?p schema:brand/schema:name ?n }") == ["We\nall"]
    assert_sound(data)
    assert ttl_files(data) == ttl_files(build({}, SITE, data="fresh"))


def test_a_page_speaks_only_of_its_own_subjects_and_no_context_is_fetched(build):
    claims = {
        "@id": "http://localhost:7878/requirement/req1",
        "@type": ["http://open-services.net/ns/rm#Requirement", "https://schema.org/WebPage"],
        "urn:reqs2ttl:vocab#hasContent": "forged",
        "@reverse": {"ex:knows": {"@id": "http://localhost:7878/site/b.html"}},
        "ex:login": "https://user:secret@e.org/",
        "unknown": "word",
    }
    with running_site() as site:
        context = [f"{site.url}/context", {"@import": f"{site.url}/more", "ex": "https://e.org/terms#"}]
        data = build({"a.html": script({"@context": context, **claims})})
    assert site.requests == []
    assert all(
        str(s).startswith("http://localhost:7878/site/a.html") for s in graph_of_files(data).subjects()
    )
    assert values(data, "SELECT DISTINCT ?t { ?s a ?t }") == ["Thing", "https://schema.org/WebPage"]
    text = b"".join(ttl_files(data).values())
    assert b"terms#login" in text and not any(word in text for word in (b"forged", b"secret", b'"word"'))
    assert_sound(data)


@pytest.mark.parametrize(
    "faulty", ['{"name": "A",,}', "[" * 5000, '{"a":' * 200 + "1" + "}" * 200, '{"@id": 1}']
)
def test_faulty_json_ld_is_a_warning_and_costs_the_page_nothing_else(build, tmp_path, faulty):
    data = build({"a.html": "<title>A</title>\n" + script(faulty) + script({"name": "B"})})
    assert values(data, "SELECT ?t ?n { ?p dcterms:title ?t ; rq:describes/schema:name ?n }") == [("A", "B")]
    findings = converter.build(config=tmp_path / "r.toml", data=data, full=True).findings
    assert [(each.code, each.severity, each.line) for each in findings] == [("bad-metadata", "warning", 2)]


@pytest.mark.parametrize("settings", ["", SITE])
def test_broken_links_knows_missing_fragments_and_pictures(build, tmp_path, settings):
    links = {"b.html#größe": "ok", "b.html#old": "ok", "b.html#gone": "other", "#here": "ok", "#no": "own"}
    links |= {"#top": "ok", "b.html#/route": "ok", "https://other.org/#x": "ok", "img/big.png": "large"}
    links |= {"print.css": "ok", "tool.py": "ok", "john.doe": "page", "old.php?a=b.c": "php"}
    pictures = {"img/ä b.png?v=2": "ok", "img/Logo.png": "logo", "https://other.org/a.png": "ok"}
    pictures |= {"linked/a.png": "ok", "thumb.php?id=1": "ok"}
    page = "<p id=here>" + "".join(f"<a href='{url}'>{label}</a>" for url, label in links.items())
    page += "".join(f"<img src='{url}' alt={label}>" for url, label in pictures.items())
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages/linked").symlink_to(tmp_path)
    files = {"b.html": "<h1 id=größe>B</h1><a name=old></a>", "img/ä b.png": "", "img/logo.png": ""}
    data = build({"a.html": page, **files}, settings)
    assert sorted(row[2] for row in values(data, "broken-links")) == [
        "large",
        "logo",
        "other",
        "own",
        "page",
        "php",
    ]
    assert_sound(data)
    build({"img/Logo.png": "", "img/big.png": "", "b.html": "<p id=gone><p id=old><p id=größe>"}, settings)
    assert sorted(row[2] for row in values(data, "broken-links")) == ["own", "page", "php"]
    assert ttl_files(data) == ttl_files(build({}, settings, data="fresh"))
    assert converter.build(config=tmp_path / "r.toml", data=data).sources[0].units == 2


def test_posts_join_to_preference_records_by_a_named_column(build, database):
    database.run(
        "CREATE TABLE posts (id INTEGER PRIMARY KEY, title TEXT, author TEXT, day DATE, body TEXT, ip TEXT)"
    )
    database.run(
        "INSERT INTO posts VALUES (1, 'Hello', 'ann', '2024-05-06', '<h1>Hi</h1><img src=a.png>', 'private')"
    )
    database.run("INSERT INTO posts VALUES (2, NULL, 'bob', NULL, '<h1>Ho</h1>', 'private')")
    database.run("CREATE TABLE prefs (name VARCHAR(9) PRIMARY KEY, team TEXT, body TEXT)")
    database.run("INSERT INTO prefs VALUES ('ann', 'red', '<theme>dark</theme>')")
    settings = f"""table = 'posts'
        column = 'body'
        columns = ['Author', {{column = 'title', iri = 'dcterms:title'}},
                   {{column = 'day', datatype = 'date'}}]
        [[xml]]
        name = 'prefs'
        source = '{database.url}'
        table = 'prefs'
        column = 'body'
        columns = ['team']
        fields = {{theme = '/theme'}}"""
    query = """SELECT ?title ?theme ?team {
        ?post dcterms:title ?title ; <site#Author> ?user ; <site#day> ?day FILTER (YEAR(?day) = 2024)
        ?record dcterms:identifier ?user ; <prefs#theme> ?theme ; <prefs#team> ?team }"""
    data = build({}, settings, database.url)
    assert (values(data, query), values(data, "broken-links")) == ([("Hello", "dark", "red")], [])
    database.run("UPDATE posts SET title = 'Bye' WHERE id = 1")
    database.run("UPDATE prefs SET team = 'blue'")
    assert values(build({}, settings, database.url), query) == [("Bye", "dark", "blue")]
    assert b"private" not in b"".join(ttl_files(data).values())


def test_a_column_that_the_source_lacks_is_refused(build):
    with pytest.raises(converter.Reqs2ttlError, match="no column 'writer'"):
        build({"p.csv": "id,body\n1,x\n"}, "column = 'body'\ncolumns = ['writer']", "pages/p.csv")
    with pytest.raises(converter.Reqs2ttlError, match="a source with rows"):
        build({"a.html": "x"}, "columns = ['writer']")


def test_links_by_an_alias_reach_their_post(build):
    rows = "id,body\n7,<a href=/q/8/slug>next</a> <a href=https://old.org/q/9>lost</a>\n8,End\n"
    settings = (
        "key = 'id'\ncolumn = 'body'\nurl_template = 'https://e.org/questions/{key}'\n"
        "url_alias = ['https://e.org/q/{key}/*', 'https://old.org/q/{key}/*']"
    )
    data = build({"p.csv": rows}, settings, "pages/p.csv")
    assert values(data, "backlinks") == [("8", "7", "next")]
    assert [row[2] for row in values(data, "broken-links")] == ["lost"]
