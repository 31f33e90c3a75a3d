"""Each requirement's IRI opens on a host that knows nothing but files."""

from urllib.parse import urlsplit
from urllib.request import urlopen

import pytest
from rdflib import Graph, URIRef

import converter
from tests.following_links import follow_links, read_file, static_host
from tests.repositories import graph_of_files, values
from tests.servers import Project

IRIS = "SELECT ?r { ?r a oslc_rm:Requirement }"
BASE = "https://example.org/reqs/"


def build(folder, ids, template="requirement/{id}"):
    files = {f"en/{id}.md": f"The kiosk does job {number}.\n" for number, id in enumerate(ids)}
    settings = f"""base_iri = "{BASE}"
        [[requirements]]
        source = "repository"
        pattern = "{{lang}}/{{id}}.md"
        iri_template = "{template}"
        """
    return Project(folder).commit(files).build_with(settings)


@pytest.mark.parametrize(
    ("template", "site"),
    [
        ("requirement/{id}", "host/reqs"),
        ("resource/Requirement/{id}#this", "host/reqs"),
        ("requirements/{id}/", "host/reqs"),
        ("{id}.html#it", "host/reqs"),
        ("https://ids.example.net/r/{id}", "host"),
    ],
)
def test_an_iri_opens_its_page_with_the_turtle_beside_it(tmp_path, template, site):
    ids = ["req1", "Größe 50%", "a#b?c&d", "3.4.3"]
    data = build(tmp_path, ids, template)
    report = converter.write_site(tmp_path / site, data=data)
    assert report.findings == []

    published, iris = Graph(), values(data, IRIS)
    assert len(iris) == len(ids)
    with static_host(tmp_path / "host") as port:
        for iri in map(str, iris):
            address = f"http://127.0.0.1:{port}{urlsplit(iri).path}"
            with urlopen(address) as page, urlopen(address.rstrip("/") + ".ttl") as turtle:
                assert f"<code>{iri}</code>" in page.read().decode()
                own = Graph().parse(data=turtle.read(), format="turtle")
            assert (URIRef(iri), None, None) in own
            published += own
    assert set(published) == set(graph_of_files(data))
    assert follow_links(report.start_page.as_uri(), read_file)[1] == []


@pytest.mark.parametrize(
    ("template", "ids", "unresolved"),
    [
        ("urn:example:{id}", ["req1"], ["urn:example:req1"]),
        ("show?id={id}", ["req1"], [f"{BASE}show?id=req1"]),
        (
            "{id}",
            ["req1", "findings", "search", "index.html"],
            [f"{BASE}{id}" for id in ("findings", "index.html", "search")],
        ),
        ("r/{id}", ["a", "a.ttl"], [f"{BASE}r/a.ttl"]),
        ("r/%2E%2E/%2E%2E/{id}", ["req1"], [f"{BASE}r/%2E%2E/%2E%2E/req1"]),
        (f"{'long' * 70}/{{id}}", ["req1"], [f"{BASE}{'long' * 70}/req1"]),
    ],
    ids=["urn", "query", "own pages", "another's Turtle", "dots", "long"],
)
def test_where_no_file_can_stand_the_page_lies_elsewhere(tmp_path, template, ids, unresolved):
    report = converter.write_site(tmp_path / "host/site", data=build(tmp_path, ids, template))
    assert [(each.code, each.path) for each in report.findings] == [
        ("iri-not-resolved", iri) for iri in unresolved
    ]
    reached, broken = follow_links(report.start_page.as_uri(), read_file)
    assert broken == [] and [path.name for path in (tmp_path / "host").iterdir()] == ["site"]
    for finding in report.findings:
        page = finding.message.rpartition(" ")[2] + "index.html"
        assert page in reached and finding.path in (tmp_path / "host/site" / page).read_text()
