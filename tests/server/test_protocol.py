"""The W3C's SPARQL 1.1 Protocol tests."""

import json
from urllib.parse import urlsplit

import pytest
from pyoxigraph import NamedNode, Quad, Store
from rdflib import RDF, Graph, Namespace

from tests.servers import Project, serving

MF = Namespace("http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#")
HT = Namespace("http://www.w3.org/2011/http#")
CNT = Namespace("http://www.w3.org/2011/content#")


@pytest.fixture
def manifest(real):
    return Graph().parse(real / "sparql-protocol-manifest.ttl")


@pytest.fixture
def server_with_named_graphs(manifest, tmp_path):
    """A build writes no named graph, so the dataset cases' graphs are put into its store by hand."""
    data = Project(tmp_path).commit({"en/requirements/req0001.md": "The system starts.\n"}).build()
    store = Store(str((data / "store").resolve()))
    for (label,) in manifest.query("SELECT DISTINCT ?label { ?case ut:graphData/rdfs:label ?label }"):
        graph = NamedNode(str(label))
        store.add(Quad(graph, NamedNode(RDF.type), NamedNode("http://xmlns.com/foaf/0.1/Document"), graph))
    store.flush()
    del store
    with serving(data) as server:
        yield server


def send(server, manifest, request):
    headers = {
        str(manifest.value(header, HT.fieldName)): str(manifest.value(header, HT.fieldValue))
        for header in manifest.items(manifest.value(request, HT.headers))
    }
    body = None
    if content := manifest.value(request, HT.body):
        body = manifest.value(content, CNT.chars).encode(manifest.value(content, CNT.characterEncoding))
    path, method = (str(manifest.value(request, name)) for name in (HT.absolutePath, HT.methodName))
    return server.request(path, method, body, **headers)


def meets(reply, manifest, expected):
    if not any(
        f"{reply.status // 100}xx" in status for status in manifest.objects(expected, MF.expectedStatus)
    ):
        return False
    match str(manifest.value(expected, MF.expectedFormat)):
        case "boolean":
            wanted = manifest.value(expected, MF.expectedBoolean)
            return json.loads(reply.text)["boolean"] is (wanted is None or wanted.toPython())
        case "tabular":
            return "bindings" in json.loads(reply.text)["results"]
        case "RDF":
            return Graph().parse(data=reply.text, format=reply.headers.get_content_type()) is not None
    return True


def test_every_query_case_passes_and_every_update_is_refused(manifest, server_with_named_graphs):
    passed = {}
    for case in manifest.subjects(RDF.type, MF.ProtocolTest):
        name = urlsplit(case).fragment
        request = next(manifest.items(manifest.value(manifest.value(case, MF.action), HT.requests)))
        reply = send(server_with_named_graphs, manifest, request)
        # The update cases cannot apply to a read-only endpoint.
        is_update = name.startswith("update_")
        passed[name] = (
            reply.status == 403 if is_update else meets(reply, manifest, manifest.value(request, HT.resp))
        )
    assert len(passed) == 34
    assert [name for name in passed if not passed[name]] == []
