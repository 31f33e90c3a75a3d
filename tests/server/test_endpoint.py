import csv
import json
import shutil
import subprocess
from urllib.parse import urlencode

import pytest
from rdflib import DCTERMS, Graph, Literal, Namespace, URIRef
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from SPARQLWrapper import GET, JSON, POST, POSTDIRECTLY, URLENCODED, XML, SPARQLWrapper

GERMAN = "Der Benutzer kann die Größe jedes Bildes ändern."
SELECT = "SELECT ?text { <requirement/req0001> rq:hasContent ?text FILTER CONTAINS(?text, 'Größe') }"
CONSTRUCT = "CONSTRUCT WHERE { <requirement/req0001> dcterms:title ?title }"
REQ0001 = URIRef("http://localhost:7878/requirement/req0001")


@pytest.mark.parametrize(
    "arguments",
    [
        ["--get", "--data-urlencode", f"query={SELECT}"],
        ["--data-urlencode", f"query={SELECT}"],
        ["--http2", "--data-urlencode", f"query={SELECT}"],
        ["--header", "Content-Type: application/sparql-query", "--data-binary", SELECT],
    ],
)
def test_curl_can_ask_in_each_form(server, missing_program, arguments):
    curl = [shutil.which("curl") or missing_program("curl"), "--silent", "--fail", "--noproxy", "*"]
    output = subprocess.check_output(
        [*curl, "--header", "Accept: text/csv", *arguments, f"{server.url}sparql"]
    )
    assert output.decode().splitlines() == ["text", GERMAN]


@pytest.mark.parametrize(("method", "form"), [(GET, URLENCODED), (POST, URLENCODED), (POST, POSTDIRECTLY)])
def test_sparqlwrapper_reads_solutions_and_graphs(server, method, form):
    client = SPARQLWrapper(f"{server.url}sparql", returnFormat=JSON)
    client.setMethod(method)
    client.setRequestMethod(form)
    client.setQuery(SELECT)
    assert client.queryAndConvert()["results"]["bindings"][0]["text"]["value"] == GERMAN
    client.setReturnFormat(XML)
    client.setQuery(CONSTRUCT)
    assert Literal(GERMAN, lang="de") in set(client.queryAndConvert().objects())


def test_rdflib_uses_the_endpoint_as_a_store(server):
    graph = Graph(SPARQLStore(f"{server.url}sparql"))
    assert graph.value(REQ0001, DCTERMS.identifier) == Literal("req0001")
    assert len(graph) == int(server.column("SELECT (COUNT(*) AS ?n) { ?s ?p ?o }")[0])


@pytest.mark.parametrize(
    ("accept", "expected"),
    [
        ("*/*", "application/sparql-results+json"),
        ("application/sparql-results+xml", "application/sparql-results+xml"),
        ("text/csv;q=0.5, text/tab-separated-values;q=0.9", "text/tab-separated-values"),
        ("*/*, TEXT/CSV", "text/csv"),
        ("text/*, text/csv;q=0", "text/tab-separated-values"),
        ("application/json", "application/json"),
    ],
)
def test_the_best_accepted_result_format_is_sent(server, accept, expected):
    reply = server.get(SELECT, accept=accept)
    assert reply.headers.get_content_type() == expected
    assert GERMAN in reply.text


@pytest.mark.parametrize(
    "accept", ["text/turtle", "application/ld+json", "application/rdf+xml", "application/n-triples"]
)
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_graphs_come_in_each_rdf_format(server, accept):
    graph = Graph().parse(data=server.get(CONSTRUCT, accept=accept).text, format=accept)
    assert (REQ0001, DCTERMS.title, Literal(GERMAN, lang="de")) in graph


def test_a_format_that_cannot_hold_the_answer_is_refused(server):
    assert server.get(SELECT, accept="text/turtle").status == 406
    assert server.get(r'SELECT ("\u0001" AS ?x) {}', accept="application/sparql-results+xml").status == 406


def test_the_service_describes_itself(server):
    sd = Namespace("http://www.w3.org/ns/sparql-service-description#")
    graph = Graph().parse(data=server.request("/sparql").text, format="turtle")
    assert list(graph.objects(None, sd.endpoint)) == [URIRef(f"{server.url}sparql")]
    assert server.request("/sparql", accept="text/html").headers["location"] == "./query"


def test_a_syntax_error_names_its_place(server):
    reply = server.get("SELECT *\nWHERE { ?s foaf:name ?o }")
    assert reply.status == 400
    assert "line 2" in reply.text and "foaf: is not declared" in reply.text


def test_a_named_dataset_replaces_the_default_graph(server):
    parameters = urlencode({"query": "ASK { ?s ?p ?o }", "default-graph-uri": "http://example.org/none"})
    assert json.loads(server.request(f"/sparql?{parameters}").text)["boolean"] is False


def test_a_bound_value_stays_text(server):
    value = '" } UNION { ?s ?p ?id'
    parameters = urlencode({"query": "SELECT ?id {}", "$id": value})
    assert (
        json.loads(server.request(f"/sparql?{parameters}").text)["results"]["bindings"][0]["id"]["value"]
        == value
    )


def test_a_csv_download_holds_no_formula_but_the_w3c_format_is_exact(server):
    query = 'SELECT ("=1+1" AS ?a) (-2.5 AS ?b) {}'
    download = server.request(f"/sparql?{urlencode({'query': query, 'download': 'csv'})}")
    assert list(csv.reader(download.text.splitlines())) == [["\ufeffa", "b"], ["'=1+1", "-2.5"]]
    assert server.get(query, accept="text/csv").text.splitlines()[1] == "=1+1,-2.5"


def test_an_etag_holds_for_one_query_and_format(server):
    tag = server.get(SELECT).headers["etag"]
    assert server.get(SELECT, if_none_match=tag).status == 304
    assert server.get(SELECT, if_none_match=tag, accept="text/csv").status == 200
    assert server.get(CONSTRUCT, if_none_match=tag).status == 200
    assert "etag" not in server.get("SELECT (now () AS ?t) {}").headers


def test_head_tells_the_length_without_the_body(server):
    reply = server.request("/requirement/req0001", "HEAD")
    assert (reply.status, reply.text) == (200, "")
    assert int(reply.headers["content-length"]) > 1000


@pytest.mark.parametrize(
    ("query", "accept", "name"),
    [
        (r'SELECT ("a\uFFFEb" AS ?text) {}', "application/xml", "xml"),
        (r'CONSTRUCT { <a> <b> "bell\u0007" } {}', "application/rdf+xml", "rdfxml"),
        ("CONSTRUCT { <a> fm:2024 1 } {}", "application/rdf+xml", "rdfxml"),
        ("CONSTRUCT { <a> <b> <<( <a> <b> <c> )>> } {}", "application/ld+json", "jsonld"),
    ],
)
def test_the_server_and_the_command_refuse_a_format_that_cannot_hold_the_answer(
    server, reqs2ttl, query, accept, name
):
    assert server.get(query, accept=accept).status == 406
    printed = reqs2ttl("query", query, "--format", name, "--data", server.data)
    assert (printed.returncode, "another format" in printed.stderr) == (1, True)


def test_a_bound_language_is_spelt_as_in_the_graph(server):
    parameters = urlencode({"query": "SELECT ?language { [] rq:language ?language }", "$language": "DE"})
    assert json.loads(server.request(f"/sparql?{parameters}").text)["results"]["bindings"]


def test_a_star_matches_the_etag_of_whatever_exists(server):
    statuses = [server.request(f"/requirement/req{n}", if_none_match="*").status for n in ("0001", "0999")]
    assert statuses == [304, 404]
