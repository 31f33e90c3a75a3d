"""A link keeps the language, the source and the place."""

from urllib.parse import urlencode

import pytest

import converter
from converter.model.errors import InputError
from converter.model.iris import line_url
from tests.servers import Project, serving
from tests.site.reading import links, marked_by, page, texts

HOST = "https://github.com/example/specs/blob/main"
FILES = {
    "en/requirements/req0001.md": "The door opens, see [the lock](req0002.md) and [the key](req0009.md).\n",
    "de/requirements/req0001.md": "Die Tür öffnet sich, siehe auch [das Schloss](req0002.md).\n",
    "en/requirements/req0002.md": "---\ntitle: Lock\n---\nThe lock holds for an hour.\n",
    "de/requirements/req0002.md": "---\ntitle: Schloss\n---\nDas Schloss hält eine Stunde lang.\n",
    "en/topics/doors.md": '# Doors\n\n{% include "../requirements/req0001.md" %}\n\n## Fire doors\n',
    "de/topics/doors.md": '# Türen\n\n{% include "../requirements/req0007.md" %}\n\n'
    '{% include "../requirements/req0002.md" %}\n',
    "en/topics/list.md": "* [Doors](topics/doors.md)\n* [Plan](topics/plan.pdf)\n",
    "en/SUMMARY.md": '# Summary\n\n{% include "topics/list.md" %}\n\n[Fire](topics/doors.html#fire-doors)\n'
    f"[German]({HOST}/de/topics/doors.md) [Root](/topics/doors) [Web](https://example.org/a.md)\n",
    "en/tables.md": '<table onclick="x()"><tr><td>1</table>\n\n<table class="card" style="color:red">\n'
    '<tr><th colspan="2" id="main">A &amp; B</th></tr>\n<tr><td>\n\n*Two*\n\n</td>'
    '<td><a href="topics/doors.md">Doors</a> <a href="javascript:x()">No</a><iframe src="x"></td></tr>\n'
    "</table></div></div></main>\n\nAfter <table name>.\n\n"
    '{% include "requirements/req0001.md" %}\n',
}


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    with serving(Project(tmp_path_factory.mktemp("book")).commit(FILES).build()) as server:
        yield server


@pytest.fixture(scope="module")
def twins(tmp_path_factory):
    """Two sources of each kind, with the same paths and keys."""
    files = {}
    for name in ("a", "b"):
        files |= {
            f"{name}/en/requirements/req0001.md": f"The system {name} starts, as req0404 says.\n",
            f"{name}/en/requirements/req0002.md": f"---\nopen: [\n---\nThe system {name} stops.\n",
            f"{name}/en/guide.md": '{% include "requirements/req0001.md" %}\n',
            f"users-{name}/25.xml": f"<p><size>25</size><theme>{name}</theme></p>",
        }
    settings = "".join(
        f'[[requirements]]\nname = "{name}"\nsource = "repository/{name}"\n'
        f'iri_template = "{name}/requirement/{{id}}"\n'
        f'[[xml]]\nname = "users-{name}"\nsource = "repository/users-{name}"\n'
        'fields = { size = "//size" }\n'
        for name in ("a", "b")
    )
    project = Project(tmp_path_factory.mktemp("twins")).commit(files)
    with pytest.raises(InputError, match="front-matter"):
        project.build_with(settings)
    with serving(project.data) as server:
        yield server


def test_a_finding_leads_to_its_line_in_its_language_and_on_the_host(book):
    address = links(book, "/findings?code=dangling-include", ".finding .place")["de/topics/doors.md:3"]
    assert marked_by(book, address) == "Missing: de/requirements/req0007.md"
    on_host = links(book, "/findings?code=dangling-include", ".finding .host")
    assert on_host == {"on github.com": f"{HOST}/de/topics/doors.md?plain=1#L3"}


@pytest.mark.parametrize(
    ("file", "ending"),
    [
        ("https://gitlab.com/a/b/-/blob/main/src/a.md", "?plain=1#L7"),
        ("https://codeberg.org/a/b/src/branch/main/a.md", "?display=source#L7"),
        ("https://bitbucket.org/a/b/src/main/a.md", "#lines-7"),
        ("https://github.com/a/b/blob/main/a.py", "#L7"),
    ],
)
def test_each_host_has_its_way_to_a_line(file, ending):
    assert line_url(file, 7) == file + ending


@pytest.mark.parametrize("reader", ["", "?lang=en"])
def test_used_in_opens_the_version_that_uses_it(book, reader):
    (address,) = links(book, f"/requirement/req0002{reader}", ".uses a").values()
    assert "Das Schloss hält" in marked_by(book, address)


def test_the_language_lasts_from_page_to_page(book):
    address = "/requirement/req0001?lang=de"
    for selector, label in [
        (".prose a[href]", "das Schloss"),
        (".bar a", "Documents"),
        (".rows a", "topics/doors"),
        (".bar a", "Requirements"),
        (".name", "req0002"),
    ]:
        address = links(book, address, selector)[label]
    assert texts(page(book, address), "h1") == ["Schloss"]
    assert texts(page(book, address), ".file .language") == ["de", "en"]


def test_a_dangling_link_does_not_look_like_a_working_one(book):
    tree = page(book, "/requirement/req0001")
    assert texts(tree, ".prose .dangling") == ["the key"]
    assert "the key" not in texts(tree, ".prose a[href]")


def test_a_link_to_what_the_graph_holds_stays_here(book):
    found = links(book, "/document/SUMMARY", ".prose a[rel]")
    assert marked_by(book, found.pop("Fire")) == "Fire doors"
    assert found == {
        "Doors": "/document/topics/doors",
        "Plan": f"{HOST}/en/topics/plan.pdf",
        "German": "/document/topics/doors?lang=de",
        "Root": "/document/topics/doors",
        "Web": "https://example.org/a.md",
    }
    assert links(book, "/document/topics/list", ".prose a")["Doors"] == "/document/topics/doors"


def test_a_title_from_front_matter_stands_on_its_card_and_in_documents(book):
    assert texts(page(book, "/requirement/req0002"), ".file .title") == ["Lock", "Schloss"]
    assert texts(page(book, "/document/topics/doors?lang=de"), ".included .title") == ["Schloss"]


def test_html_tables_are_tables_with_nothing_else_of_their_tags(book):
    tree = page(book, "/document/tables")
    (table,) = tree.css(".prose table")
    assert (table.attributes, table.css_first("th").attributes) == ({}, {"colspan": "2"})
    assert texts(table, "th, td em, td a[href]") == ["A & B", "Two", "Doors"]
    (prose,) = texts(tree, ".prose")
    assert all(text in prose for text in ('onclick="x()"', '<iframe src="x">', "After <table name>."))
    assert tree.css("main article footer")


def test_findings_of_two_sources_lead_each_to_its_own(twins):
    found = [
        (texts(row, "span")[-1][-10:], row.css_first(".place").attributes["href"].split("/")[1])
        for row in page(twins, "/findings").css(".finding")
    ]
    assert len(found) >= 4 and set(found) == {("(source a)", "a"), ("(source b)", "b")}


def test_lists_keep_two_sources_apart(twins):
    assert texts(page(twins, "/requirements"), ".entries .tag") == ["a", "a", "b", "b"]
    assert texts(page(twins, "/requirements?source=b"), ".entries .tag") == ["b", "b"]
    assert texts(page(twins, "/requirements"), "[name=document] option")[1:] == [
        "guide (source a)",
        "guide (source b)",
    ]
    (guide,) = links(twins, "/documents?source=b", ".rows a").values()
    listed = links(twins, guide, ".plain")["List its 1 requirement"]
    assert list(links(twins, listed, ".name").values()) == ["/b/requirement/req0001"]
    assert texts(page(twins, "/records"), ".rows .tag") == ["users-a", "users-b"]


def test_a_result_links_only_what_is_known(twins):
    rows = page(twins, "/query?example=dangling-links").css(".result a")
    assert [link.attributes["href"] for link in rows] == [f"./{n}/requirement/req0001#en-L1" for n in "ab"]
    own = urlencode({"query": 'SELECT * { VALUES ?text { "25.xml" "25" "en/guide.md" "req0001" } }'})
    assert len(page(twins, f"/query?{own}").css(".result td")) == 4
    assert not page(twins, f"/query?{own}").css(".result a")


def test_the_real_summary_stays_on_the_site(real, tmp_path):
    converter.build(str(real / "dda-requirements.bundle"), data=tmp_path)
    with serving(tmp_path) as server:
        found = [link.attributes["href"] for link in page(server, "/document/SUMMARY").css(".prose a[rel]")]
        leaving = [address.partition("/blob/master/")[2] for address in found if "://" in address]
        held = server.column("SELECT ?path { ?file a rq:SourceFile ; rq:path ?path }")
        assert (len(found), len(leaving)) == (52, 27) and not set(held) & set(leaving)
        assert all(path.count("synthesis/") <= 1 for path in leaving)
        used_in = links(server, "/requirement/req0201", ".uses a").values()
        assert used_in and all("req0201" in marked_by(server, address) for address in used_in)
