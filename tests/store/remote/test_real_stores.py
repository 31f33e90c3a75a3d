import json
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

import pytest

import converter
from converter.graph.build import open_build
from converter.store.directory import DataDirectory

AWKWARD = '# Pages start with `<html>`\n\nThe size ("Größe") is \\\\ at most 5 € 🙂\ttabbed\n'


@pytest.fixture(params=["virtuoso", "oxigraph"])
def store(request, login):
    """The Graph Store endpoint and the query endpoint."""
    server = request.getfixturevalue(request.param)
    if request.param == "oxigraph":
        return f"{server}/store", f"{server}/query"
    login("dba", "dba")
    return f"{server}/sparql-graph-crud-auth", f"{server}/sparql"


def remote_triples(endpoint, graph):
    query = urlencode({"query": f"SELECT * {{ GRAPH <{graph}> {{ ?s ?p ?o }} }}"})
    request = Request(f"{endpoint}?{query}", headers={"Accept": "application/sparql-results+json"})
    with build_opener(ProxyHandler({})).open(request) as response:
        rows = json.load(response)["results"]["bindings"]
    for term in (row["o"] for row in rows):
        if term.get("datatype", "").endswith("#boolean") and term["value"] == "1":
            term["value"] = "true"  # as Virtuoso spells it
    return {(*(row[name]["value"] for name in "spo"), row["o"].get("xml:lang")) for row in rows}


def local_triples(data):
    with open_build(DataDirectory.at(data)) as build:
        return {(s.value, p.value, o.value, getattr(o, "language", None)) for s, p, o, _ in build.store}


def test_the_named_graph_is_replaced_and_no_other(store, build):
    (url, query), graph, other = store, "https://reqs.example.org/graph?a=1&b=2#g", "urn:test:other"
    data = build(AWKWARD, "# Export as CSV")
    first = local_triples(data)
    assert converter.publish(url, graph, data=data).triples == len(first)
    converter.publish(url, other, data=data)
    assert remote_triples(query, graph) == first
    converter.publish(url, graph, data=build("# Import from CSV"))
    assert remote_triples(query, graph) == local_triples(data) != first
    assert remote_triples(query, other) == first


def test_the_real_repository_arrives_whole(store, real, tmp_path):
    converter.build(str(real / "dda-requirements.bundle"), data=tmp_path)
    converter.publish(store[0], "urn:test:real", data=tmp_path)
    assert remote_triples(store[1], "urn:test:real") == local_triples(tmp_path)


def test_a_wrong_password_is_named_as_the_cause(virtuoso, login, build, reqs2ttl):
    build("# Export as CSV")
    login("dba", "sesame")
    done = reqs2ttl("publish", f"{virtuoso}/sparql-graph-crud-auth", "--graph", "urn:test:denied")
    assert done.returncode == 3
    assert "REQS2TTL_PUBLISH_PASSWORD" in done.stderr
    assert "sesame" not in done.stderr


def test_the_query_endpoint_is_not_taken_for_the_store(store, build):
    with pytest.raises(converter.Reqs2ttlError):
        converter.publish(store[1], "urn:test:wrong", data=build("# Export as CSV"), timeout=2)
