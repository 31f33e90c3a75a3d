import pyshacl
import pytest
from pyoxigraph import Store
from rdflib import RDFS, Graph, URIRef

from converter.jobs.check.shacl import validate
from converter.jobs.workers import Workers
from converter.model import vocabulary
from converter.model.vocabulary import shape_files, vocabulary_files
from tests.repositories import graph_of_files


def read(files):
    graph = Graph()
    for file in files:
        graph.parse(file)
    return graph


def assert_conforms(data):
    graph = graph_of_files(data)
    conforms, _, text = pyshacl.validate(graph, shacl_graph=read(shape_files()), meta_shacl=True)
    assert conforms, text


def test_the_files_conform(flawed):
    assert_conforms(flawed)


def test_the_real_repository_conforms(real_data):
    assert_conforms(real_data)


def test_the_shapes_speak_of_every_class_and_property_written(flawed):
    graph, shapes = graph_of_files(flawed), read(shape_files())
    written = {*graph.predicates(), *graph.objects(None, URIRef(vocabulary.RDF.type.value))}
    own = {term for term in written if not term.startswith(vocabulary.PREFIXES["fm"])}
    assert own - set(shapes.objects()) <= {URIRef(vocabulary.RDF.type.value)}


def test_every_term_has_an_english_and_a_german_label():
    labels = read(vocabulary_files())
    terms = [term for name, term in vars(vocabulary.RQ).items() if not name.startswith("_")]
    assert len(terms) > 30
    for term in terms:
        languages = sorted(label.language for label in labels.objects(URIRef(term.value), RDFS.label))
        assert languages == ["de", "en"], term


def drop(kind, name):
    return f"DELETE {{ ?node {name} ?value }} WHERE {{ ?node a {kind} ; {name} ?value }}"


def add(kind, name, value):
    return f"INSERT {{ ?node {name} {value} }} WHERE {{ ?node a {kind} }}"


def swap(kind, name, value):
    return f"{drop(kind, name)} ; {add(kind, name, value)}"


FAULTS = [
    (drop, "oslc_rm:Requirement", "dcterms:identifier"),
    (drop, "oslc_rm:Requirement", "rq:hasSource"),
    (swap, "oslc_rm:Requirement", "rq:hasId", "114"),
    (add, "oslc_rm:Requirement", "rq:hasId", '"2"'),
    (add, "oslc_rm:Requirement", "dcterms:title", '"A second title"@en'),
    (add, "oslc_rm:Requirement", "rq:hasContent", '"No language"'),
    (add, "oslc_rm:Requirement", "rq:missingLanguage", '"pt_BR"'),
    (add, "oslc_rm:Requirement", "dcterms:references", '"req0002"'),
    (add, "oslc_rm:Requirement", "dcterms:hasPart", "<urn:nothing>"),
    (add, "oslc_rm:Requirement", "rq:hasSection", "<urn:nothing>"),
    (add, "oslc_rm:Requirement", "rq:linksTo", '"https://example.org/"'),
    (drop, "rq:Part", "dcterms:identifier"),
    (add, "rq:Document", "rq:hasSource", "<urn:nothing>"),
    (add, "rq:Document", "rq:includes", '"intro.md"'),
    (drop, "oslc_rm:RequirementCollection", "oslc_rm:uses"),
    (drop, "rq:SourceFile", "rq:path"),
    (drop, "rq:SourceFile", "rq:language"),
    (add, "rq:SourceFile", "rq:markdown", '"Twice"'),
    (add, "rq:SourceFile", "rq:translationStatus", "rq:Outdated"),
    (swap, "rq:SourceFile", "rq:translationStatus", "rq:Stale"),
    (swap, "rq:SourceFile", "rq:contentLanguage", '"en"'),
    (swap, "rq:SourceFile", "rq:url", '"https://example.org/"'),
    (swap, "rq:SourceFile", "rq:placeholder", "false"),
    (swap, "rq:SourceFile", "dcterms:modified", '"yesterday"'),
    (drop, "rq:Section", "rq:heading"),
    (swap, "rq:Section", "rq:position", "0"),
    (drop, "rq:Reference", "rq:target"),
    (swap, "rq:Reference", "rq:line", '"3"'),
    (drop, "rq:Include", "rq:href"),
]


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: " ".join([fault[0].__name__, *fault[1:]]))
def test_a_planted_fault_is_caught(store, fault):
    plant, *arguments = fault
    copy = Store()
    copy.extend(store)
    copy.update(plant(*arguments), prefixes=vocabulary.PREFIXES)
    findings = [finding for _, finding in validate(copy, (), Workers(1))]
    assert findings
    assert all(arguments[1] in finding.message and finding.severity == "error" for finding in findings)
