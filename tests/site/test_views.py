"""The pages show all that is there, and each figure opens what it counts."""

import re
import shutil
from pathlib import Path
from urllib.parse import urlencode, urljoin

import pytest

import converter
from converter.model.errors import InputError, Reqs2ttlError
from tests.servers import Project, serving
from tests.site.reading import links, marked_by, page, texts

SAMPLES = Path(__file__).parents[2] / "samples"
TABLE = "# Doors\n\n| ID | Requirement | Time |\n|---|---|---|\n| DOOR-1 | {} | 2 |\n| DOOR-2 | {} | {} |\n"
ENGLISH = (
    "The door must open when the card is valid.",
    "The door must close after the person has passed.",
    5,
)
GERMAN = ("Die Tür muss sich öffnen, wenn die Karte gültig ist.", "Die Tür muss sich danach schließen.", 9)


@pytest.fixture(scope="module")
def traced(tmp_path_factory):
    folder = shutil.copytree(SAMPLES / "traced", tmp_path_factory.mktemp("traced") / "project")
    converter.build(config=folder / "reqs2ttl.toml", data=folder.parent / "data")
    with serving(folder.parent / "data") as server:
        yield server


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("table"))
    project.commit({"en/doors.md": TABLE.format(*ENGLISH), "de/doors.md": TABLE.format(*GERMAN)})
    later = TABLE.format(*ENGLISH).replace("is valid", "has been renewed")
    project.commit({"en/doors.md": later + "| DOOR-3 | The door must stay shut at night. | 1 |\n"})
    with serving(project.build()) as server:
        yield server


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """Without history, and with pages and records."""
    project = Project(tmp_path_factory.mktemp("mixed"))
    themes = {"ann": ("dark", 25), "bob": ("dark", 50), "cem": ("light", 25)}
    files = {
        "specs/en/requirements/req0001.md": "The system starts within a minute.\n",
        "specs/en/requirements/req0002.md": "---\npriority: high\n---\nThe system stops when told to.\n",
        "specs/de/requirements/req0001.md": "The system starts within a minute of being switched on.\n",
        "specs/de/requirements/req0002.md": "Das System hält an, wenn man es ihm sagt.\n",
        "site/news.html": "<title>News</title><p>Now with <a href='http://localhost:7878/requirement/req0002'>"
        "stopping</a>, as the <a href='help.html#top'>help</a> says at some length.</p>"
        "<table><tr><th>Item<th>Note<th>Euro<tr><td>Tea<td><td>2<tr><td>Cake<td><td>3</table>",
        "site/help.html": "<title>Help</title><p>Ask us.</p>",
        "users/dan.xml": "<p><size>25</size></p>",
        **{f"users/{n}.xml": f"<p><theme>{t}</theme><size>{s}</size></p>" for n, (t, s) in themes.items()},
    }
    project.commit(files)
    shutil.rmtree(project.folder / ".git")
    settings = """
        requirements = [{ source = "repository/specs" }]
        [[html]]
        name = "shop"
        source = "repository/site"
        base_url = "https://shop.example/"
        extract = ["links", "text", "tables"]
        [[xml]]
        name = "preferences"
        source = "repository/users"
        iri_template = "people/{key}#me"
        fields = { theme = "//theme", size = "//size" }
    """
    with serving(project.build_with(settings)) as server:
        yield server


@pytest.mark.parametrize("site", ["server", "mixed", "traced", "table"])
def test_every_figure_opens_exactly_the_set_that_it_counts(request, site):
    server = request.getfixturevalue(site)
    figures = page(server, "/").css(".legend a, .tile:not([href*=findings])")
    assert len(figures) > 3
    for figure in figures:
        (status,) = texts(page(server, urljoin("/", figure.attributes["href"])), "[role=status]")
        assert status.split()[0] == figure.text().split()[0], figure.html
    for label, address in links(server, "/findings", ".choices a[href*=code]").items():
        assert len(page(server, address).css(".finding")) == min(50, int(re.search(r"\((\d+)", label)[1]))


def test_what_the_last_build_could_not_read_is_counted_and_marked(tmp_path):
    name = "en/requirements/req0001.md"
    project = Project(tmp_path).commit(
        {name: "The system starts.\n", name.replace("en", "de", 1): "Es geht los.\n"}
    )
    with serving(project.build()) as server:
        seen = server.request("/requirement/req0001", accept="text/html").headers["etag"]
        assert texts(page(server, "/"), ".tile")[-1] == "0 open findings"
        with pytest.raises(InputError):
            project.commit({name: "---\ntitle: [\n---\nThe system starts at once.\n"}).build()
        assert texts(page(server, "/"), ".tile")[-1] == "1 open finding"
        assert "front-matter" in texts(page(server, "/findings"), ".finding")[0]
        tree = page(server, "/requirement/req0001", if_none_match=seen)
        assert texts(tree, ".file h2") == ["en Not read", "de Current"]
        assert "front-matter" in texts(tree, ".problem")[0]
        assert "en unread" in texts(page(server, "/requirements"), ".badge")

        shutil.rmtree(project.folder)
        with pytest.raises(Reqs2ttlError):
            project.build()
        assert "failed-build" in texts(page(server, "/findings"), ".finding")[0]
        assert texts(page(server, "/requirement/req0001"), ".file .badge") == ["Not read"] * 2


def test_pages_and_requirements_know_of_each_other(mixed):
    news = links(mixed, "/requirement/req0002", ".rows a")["news.html"]
    in_text = links(mixed, news, ".prose a")
    assert in_text["stopping"] == "/requirement/req0002"
    assert links(mixed, in_text["help"], ".rows a") == {"news.html": news}


def test_a_table_keeps_a_column_whose_cells_are_empty(mixed):
    table = page(mixed, links(mixed, "/pages", ".rows a")["news.html"]).css("table")[-1]
    assert texts(table, "th, td") == ["Item", "Note", "Euro", "Tea", "", "2", "Cake", "", "3"]


def test_records_are_filtered_by_the_values_of_their_fields(mixed):
    choices = links(mixed, "/records", ".card .choices a")
    assert list(choices) == ["25 (3)", "50 (1)", "dark (2)", "none (1)", "light (1)"]
    assert texts(page(mixed, choices["dark (2)"]), "td") == ["ann.xml", "25", "dark", "bob.xml", "50", "dark"]
    assert texts(page(mixed, choices["none (1)"]), ".name") == ["dan.xml"]
    narrower = links(mixed, choices["dark (2)"], ".card .choices a")
    assert texts(page(mixed, narrower["25 (1)"]), ".name") == ["ann.xml"]
    assert texts(page(mixed, "/records?values=size"), ".card .choices a") == ["25 (3)", "50 (1)"]


@pytest.mark.parametrize(
    ("path", "shown"),
    [
        ("/preferences", "dark"),
        ("/resource?iri=http://localhost:7878/preferences%23theme", "light"),
        ("/resource?iri=urn:reqs2ttl:front-matter%23priority", "high"),
        ("/resource?iri=fm:priority", "high"),
        ("/resource?iri=urn:reqs2ttl:vocab%23Outdated", "rq:Outdated"),
        ("/people/ann.xml", "dark"),
    ],
)
def test_terms_and_records_with_a_fragment_open(mixed, path, shown):
    assert shown in texts(page(mixed, path), "main")[0]
    assert "urn:reqs2ttl" in (turtle := mixed.request(path, accept="text/turtle").text) or "#theme" in turtle


def test_a_file_of_many_reads_as_its_document(table):
    tree = page(table, "/document/doors?lang=de")
    assert texts(tree, "td .item") == ["DOOR-1 May be out of date", "DOOR-2 Current"]
    item = links(table, "/document/doors?lang=de", ".item a")["DOOR-2"]
    assert texts(page(table, item).css_first(".file"), "dt, dd") == [
        *("ID", "DOOR-2", "Requirement", GERMAN[1], "Time", "9")
    ]
    assert marked_by(table, links(table, item, ".uses a")["doors"]).startswith("DOOR-2")


def test_a_translator_has_one_page_for_a_language(table):
    address = links(table, "/translate", ".language")["de"]
    tree = page(table, address)
    assert texts(tree, ".task h2") == ["DOOR-1 May be out of date", "DOOR-2 Disagrees", "DOOR-3 Missing"]
    assert (texts(tree, "del"), texts(tree, "ins")) == (["is valid."], ["has been renewed."])
    assert {GERMAN[0], "The door must stay shut at night."} <= set(texts(tree, ".text"))
    assert texts(page(table, links(table, address, ".kinds a")["missing (1)"]), ".task h2 a") == ["DOOR-3"]


def test_a_requirement_shows_its_parents_children_code_and_tests(traced):
    tree = page(traced, "/requirement/FEE-002")
    assert texts(tree, ".parents a") == ["FEE-001"]
    assert texts(tree, ".tags li") == ["kiosk/fees.py:2 impl", "tests/test_fees.py:5 test"]
    assert texts(tree, ".tests .badge") == ["passed"]
    parent = page(traced, "/requirement/FEE-001")
    assert texts(parent, ".children .badge") == ["Covered", "Lacks test", "Lacks impl, test"]


def test_the_matrix_lists_what_is_lacking(traced):
    assert texts(page(traced, "/"), "h2")[:2] == ["Translation coverage", "Trace coverage"]
    tree = page(traced, "/trace?state=lacking")
    assert texts(tree, ".matrix th") == ["Requirement", "impl", "test", "Results"]
    assert texts(tree, ".matrix .name, .matrix .badge") == [
        "FEE-003",
        "has",
        "lacks",
        "FEE-004",
        "lacks",
        "lacks",
    ]
    assert "FEE-003 Lacks test" in texts(page(traced, "/document/requirements"), ".item")


@pytest.mark.parametrize("typed", ["req0002 ", "REQ0002", "0002"])
def test_an_id_is_found_however_it_is_typed(server, typed):
    tree = page(server, f"/query?{urlencode({'example': 'traceability', '$id': typed})}")
    assert texts(tree, ".result td")[0] == "req0002"
    own = urlencode({"query": f'SELECT * {{ ?item dcterms:identifier "{typed}" }}'})
    assert texts(page(server, f"/query?{own}"), ".hint") == [
        f"Nothing has the ID “{typed}”. Did you mean req0002?"
    ]


def test_an_id_that_nothing_has_is_named(server):
    tree = page(server, "/query?example=traceability&$id=req7777")
    assert texts(tree, ".hint") == ["Nothing has the ID “req7777”."]


def test_a_bundled_querys_parameter_does_not_stick_to_ones_own(server):
    own = "SELECT ?id { ?item rq:hasId '0001' ; dcterms:identifier ?id }"
    tree = page(server, f"/query?{urlencode({'example': 'traceability', '$id': 'req0002', 'query': own})}")
    assert texts(tree, ".result td") == ["req0001"] and not tree.css('[name="$id"]')
