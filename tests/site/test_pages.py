import unicodedata
from urllib.parse import urlencode, urljoin, urlsplit

import pytest
from rdflib import Graph
from rdflib.compare import isomorphic
from selectolax.lexbor import LexborHTMLParser

from converter.graph.bundled import bundled_queries
from converter.graph.search import search_words
from converter.model.spellings import searchable
from tests.servers import Project, serving
from tests.site.reading import page, texts


def listed(server, **parameters):
    return texts(page(server, f"/requirements?{urlencode(parameters)}"), ".entries .name")


def crawl(server, start, **headers):
    """Opens every own address that can be reached from `start`."""
    seen, pending = {start}, [start]
    for path in pending:
        reply = server.request(path, **headers)
        assert reply.status == 200, (path, reply.text)
        for node in (
            LexborHTMLParser(reply.text).css("a[href], link[href]") if "<!doctype" in reply.text else ()
        ):
            address = urljoin(path, node.attributes["href"]).partition("#")[0]
            if not urlsplit(address).scheme and address not in seen:
                seen.add(address)
                pending.append(address)
    return seen


def test_every_link_on_every_page_opens(server):
    assert {"/requirement/req0159", "/document/guide", "/vocab", "/findings"} <= crawl(server, "/")


def test_the_overview_shows_the_build_coverage_and_findings(server):
    overview = page(server, "/")
    assert "Last build ok" in texts(overview, "h2")
    assert texts(overview, ".tile")[:2] == ["65 requirements", "2 documents"]
    assert {"1 may be out of date", "1 untranslated", "63 missing"} <= set(texts(overview, ".legend a"))
    assert len(overview.css(".coverage svg")) == 2
    assert any("req0999" in text for text in texts(page(server, "/findings"), ".finding"))


@pytest.mark.parametrize(
    ("words", "found"),
    [
        *((spelling, ["req0001"]) for spelling in ("Groesse", "Größe", "GRÖSSE", "grosse", "picture user")),
        (unicodedata.normalize("NFD", "ändern"), ["req0001"]),
        ("cafe", ["req0005"]),
        ("REQ0003", ["req0003"]),
        ("tape", ["req0002"]),
        ('"picture user"', []),
        ('"} UNION {.*', []),
    ],
)
def test_search_finds_any_spelling_in_any_language(server, words, found):
    assert listed(server, q=words) == found


@pytest.mark.parametrize(
    ("text", "typed"),
    [("Łódź", "lodz"), ("Søren", "soeren"), ("ПОИСК", "поиск"), ("検索する", "検索"), ("İş", "is")],
)
def test_search_is_not_limited_to_german(text, typed):
    assert search_words(typed)[0] in searchable(text)


def test_filters_combine(server):
    assert listed(server, status="outdated") == ["req0002"]
    assert listed(server, status="outdated", language="en") == []
    assert listed(server, status="untranslated") == ["req0003"]
    assert listed(server, status="missing", language="de", q="café") == ["req0005"]
    assert listed(server, document="guide") == ["req0001", "req0002"]
    assert listed(server, document="appendix") == ["req0001", "req0002"]  # through the guide
    assert listed(server, document='"') == []


def test_pages_hold_each_requirement_once(server):
    names = listed(server) + listed(server, page=2)
    assert names == sorted(set(names)) and len(names) == 65
    assert listed(server, page=999) == names[50:]
    assert listed(server, page="x") == names[:50]


def test_a_requirement_shows_its_languages_changes_uses_and_links(server):
    tree = page(server, "/requirement/req0002")
    assert texts(tree, ".file h2") == ["en Current", "de May be out of date"]
    assert (texts(tree, "del"), texts(tree, "ins")) == (["seven"], ["thirty"])
    assert tree.css_first(".prose a").attributes["href"] == "../requirement/req0001"
    assert texts(tree, ".node") == ["guide", "req0002", "req0001", "ac001"]
    source = "https://github.com/example/specs/blob/main/de/requirements/req0002.md"
    assert tree.css_first(f'footer a[href="{source}"]')


def test_front_matter_is_a_table_and_not_text(server):
    tree = page(server, "/requirement/req0005")
    assert texts(tree, ".properties tr") == ["fm:priority high"]
    assert "priority" not in texts(tree, ".prose")[0]


@pytest.mark.parametrize("accept", ["text/turtle", "application/ld+json"])
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_the_same_iri_gives_the_triples_of_its_file(server, accept):
    served = Graph().parse(data=server.request("/requirement/req0002", accept=accept).text, format=accept)
    assert isomorphic(served, Graph().parse(server.data / "ttl" / "req0002.ttl"))


def test_a_document_has_its_includes_in_place(server):
    tree = page(server, "/document/guide")
    assert texts(tree, ".included.requirement")[0] == (
        "req0001 CurrentThe user can change the size of each picture."
    )
    assert "thirty days" in texts(tree, "td .included")[0]
    assert texts(tree, ".absent") == ["Missing: en/requirements/req0999.md"]
    assert "includes itself" in texts(tree, ".included.document")[0]
    assert "Größe" in texts(page(server, "/document/guide?language=de"), ".included")[0]


def test_includes_that_multiply_stay_within_bounds(tmp_path):
    files = {f"en/level{n}.md": f'{{% include "level{n + 1}.md" %}}\n\n' * 10 for n in range(9)}
    files |= {"en/level9.md": "End\n", "en/requirements/req0001.md": "The system starts.\n"}
    with serving(Project(tmp_path).commit(files).build()) as server:
        tree = page(server, "/document/level0")
    assert len(tree.css(".included")) < 2200 and "follow the link" in tree.text()


def test_pages_and_records_open_at_their_iris(tmp_path):
    project = Project(tmp_path)
    project.commit(
        {
            "site/a b.html": "<title>&lt;b&gt;Prices</title><p>See <a href='next.html'>more</a></p><table>"
            "<tr><th>Item<th>Euro<tr><td>Tea<td><tr><td>Cake<td>3</table>",
            "site/next.html": "<title>Next</title>",
            "users/jörg.xml": "<preferences><theme>dark</theme></preferences>",
        }
    )
    settings = """
        html = [{ name = "shop", source = "repository/site", extract = ["links", "text", "tables"] }]
        xml = [{ name = "users", source = "repository/users", fields = { theme = "//theme" } }]
    """
    with serving(project.build_with(settings)) as server:
        crawl(server, "/")
        iris = [server.column(f"SELECT ?s {{ ?s {fact} }}")[0] for fact in ("rq:hasTable []", "a rq:Record")]
        shop, user = (page(server, urlsplit(iri).path) for iri in iris)
    assert texts(shop, "h1") == ["<b>Prices"]
    assert texts(shop.css("table")[-1], "td") == ["Tea", "", "Cake", "3"]
    assert shop.css_first(".rows a").attributes["href"].endswith("/next.html")
    assert "users#theme dark" in texts(user, ".properties tr")


def test_an_unknown_address_is_404_for_people_and_programs(server):
    assert texts(page(server, "/requirement/req0999", 404), "h1") == ["Not Found"]
    for path in ("/requirement/%ff%00", "/resource?iri=no+iri", "//requirement"):
        assert server.request(path, accept="text/turtle").status == 404


def test_the_vocabulary_is_a_page_and_rdf(server):
    assert page(server, "/vocab").css_first("#hasContent")
    assert len(Graph().parse(data=server.request("/vocab", accept="text/turtle").text)) > 100


@pytest.mark.parametrize("example", bundled_queries(), ids=lambda example: example.name)
def test_each_bundled_query_runs_on_the_query_page(server, example):
    values = {f"${parameter.name}": "size" for parameter in example.parameters if parameter.required}
    assert page(
        server, f"/query?{urlencode({'example': example.name, 'query': example.text, **values})}"
    ).css("th")


def test_the_query_page_says_when_it_shows_only_the_first_rows(server):
    tree = page(server, f"/query?{urlencode({'query': 'SELECT ?a { ?a ?b ?c . ?d ?e ?f } LIMIT 1500'})}")
    assert "first 1,000 rows" in tree.text()
    download = tree.css_first('a[href$="download=tsv"]').attributes["href"]
    assert len(server.request(urljoin("/", download)).text.splitlines()) == 1501


@pytest.mark.parametrize(
    ("template", "path"),
    [
        ("resource/Requirement/{number}#this", "/kb/resource/Requirement/0001"),
        ("https://reqs.example.org/id/{id}#it", "/id/req0001"),
        ("show?id={id}", "/kb/show?id=req0001"),
    ],
)
def test_a_requirement_opens_under_a_custom_base_and_template(tmp_path, template, path):
    project = Project(tmp_path).commit({"en/requirements/req0001.md": "The system starts.\n"})
    settings = 'base_iri = "https://reqs.example.org/kb/"\n[[requirements]]\nsource = "repository"\n'
    with serving(project.build_with(f'{settings}iri_template = "{template}"\n')) as server:
        assert texts(page(server, path, host="reqs.example.org"), "h1") == ["The system starts."]
        assert texts(page(server, path.removeprefix("/kb")), "h1") == ["The system starts."]
        assert all(address.startswith("/kb/") for address in crawl(server, "/kb/"))


def test_behind_a_proxy_the_public_address_and_its_prefix_are_known(data):
    with serving(data, "--url", "https://intranet.example/specs/") as server:
        assert server.request("/specs").headers["location"] == "./specs/"
        tree = page(server, "/specs/requirement/req0001", host="intranet.example")
        assert tree.css_first("link").attributes["href"] == "../static/style.css"
        assert "<https://intranet.example/specs/sparql>" in server.request("/specs/sparql").text


def test_a_query_typed_over_an_example_needs_none_of_its_parameters(server):
    reply = server.request("/query?example=search&query=ASK{}&$text=")
    assert (reply.status, "1 row" in reply.text) == (200, True)


def test_a_prefix_with_an_umlaut_is_found(data):
    with serving(data, "--url", "https://example.org/entwürfe/") as behind_proxy:
        assert behind_proxy.request("/entw%C3%BCrfe/sparql?query=ASK{}").status == 200
