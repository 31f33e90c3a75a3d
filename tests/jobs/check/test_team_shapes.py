import pyshacl
import pytest
from pyoxigraph import RdfFormat, Store
from rdflib import SH, Graph

import converter
from converter.jobs import workers
from converter.jobs.check import shapes_files
from converter.jobs.check.shacl import validate
from converter.jobs.workers import Workers
from tests.flawed_project import SHAPES_HEADER
from tests.repositories import graph_of_files

EVERY_REQUIREMENT = ":shape a sh:NodeShape ; sh:targetClass oslc_rm:Requirement ; "
STATUS = (
    EVERY_REQUIREMENT + 'sh:property [ sh:path fm:status ; sh:in ("agreed") ; sh:message "Not für uns" ] .'
)
STATUS_FINDING = 'en/requirements/req0001.md:3: error shape: req0001 fm:status "draft": Not für uns'


@pytest.fixture
def run(store, tmp_path):
    def findings(shapes, encoding="utf-8", header=SHAPES_HEADER):
        (tmp_path / "team.ttl").write_text(header + shapes, encoding)
        return [finding for _, finding in validate(store, (str(tmp_path / "team.ttl"),), Workers(1))]

    return findings


def test_the_option_adds_shapes_and_places_a_front_matter_key(reqs2ttl, flawed, tmp_path):
    (tmp_path / "team.ttl").write_text(SHAPES_HEADER + STATUS, "utf-8")
    done = reqs2ttl("check", "--data", flawed, "--shapes", "team.ttl")
    assert STATUS_FINDING in done.stdout.splitlines()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_shapes_are_read_as_windows_saves_them(run, encoding):
    assert list(map(str, run(STATUS.replace(";", ";\r\n"), encoding))) == [STATUS_FINDING]


def test_a_finding_stands_in_the_file_of_the_offending_language(run):
    found = run(EVERY_REQUIREMENT + 'sh:property [ sh:path dcterms:title ; sh:not [ sh:pattern "locks" ] ] .')
    assert [finding.path for finding in found] == ["en/requirements/req0002.md"]


def test_a_finding_about_a_reference_stands_at_its_line(run):
    found = run(":shape sh:targetClass rq:Reference ; sh:path rq:target ; sh:class oslc_rm:Requirement .")
    assert [(finding.path, finding.line) for finding in found] == [("en/requirements/req0003.md", 3)]


def test_without_a_message_the_constraint_is_put_in_words(run):
    (finding,) = run(":shape sh:targetClass rq:Part ; sh:path dcterms:title ; sh:maxLength 5 .")
    assert finding.path == "en/requirements/req0001/ac001.md"
    assert finding.message.endswith('"A wrong password is refused"@en: String length not <= 5')


def test_an_ill_typed_value_is_refused_in_one_line(reqs2ttl, flawed, tmp_path):
    constraint = 'sh:path fm:a ; sh:minCount "one"^^<http://www.w3.org/2001/XMLSchema#integer>'
    (tmp_path / "team.ttl").write_text(f"{SHAPES_HEADER}{EVERY_REQUIREMENT} sh:property [ {constraint} ] .")
    done = reqs2ttl("check", "--data", flawed, "--shapes", "team.ttl")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "sh:minCount" in done.stderr


def test_the_severity_of_a_shape_is_kept(run):
    shapes = ":shape sh:targetClass rq:Part ; sh:path fm:owner ; sh:minCount 1 ; sh:severity sh:Warning ."
    assert [finding.severity for finding in run(shapes)] == ["warning"]


def test_a_team_can_tighten_and_switch_off_bundled_shapes(run):
    tightened = "<urn:reqs2ttl:shapes#Requirement> sh:property [ sh:path fm:owner ; sh:minCount 1 ] ."
    assert len(run(tightened)) == 4
    assert run(tightened + "<urn:reqs2ttl:shapes#Requirement> sh:deactivated true .") == []


PREFIXED = "PREFIX rq: <urn:reqs2ttl:vocab#> PREFIX d: <http://purl.org/dc/terms/>"
SHAPES = {
    "inverse path": "sh:property [ sh:path [ sh:inversePath oslc_rm:uses ] ; sh:minCount 1 ] .",
    "path across units": "sh:property [ sh:path (dcterms:references dcterms:title) ; sh:maxCount 0 ] .",
    "path through a literal": "sh:property [ sh:path (dcterms:title rq:path) ; sh:minCount 1 ] .",
    "closed": "sh:closed true ; sh:property [ sh:path dcterms:title ], [ sh:path rq:hasSource ] .",
    "recursive": """sh:property [ sh:path dcterms:references ; sh:node :shape ],
        [ sh:path fm:owner ; sh:minCount 1 ] .""",
    "shared": """sh:property [ sh:path fm:owner ; sh:minCount 1 ] .
        :other sh:targetClass rq:Document ; sh:property [ sh:path oslc_rm:uses ; sh:node :shape ] .""",
    "disjoint": """sh:property [ sh:path rq:hasSource ; sh:qualifiedValueShape [ sh:class rq:SourceFile ] ;
        sh:qualifiedMinCount 1 ; sh:qualifiedValueShapesDisjoint true ], [ sh:path rq:hasSource ;
        sh:qualifiedValueShape [ sh:nodeKind sh:IRI ] ; sh:qualifiedMinCount 1 ] .""",
    "languages": 'sh:property [ sh:path dcterms:title ; sh:languageIn ("en") ] .',
    "query across units": f'''sh:sparql [ sh:select """{PREFIXED} SELECT $this ?value {{
        ?value d:references+ $this FILTER (BOUND($this)) }}""" ] .''',
    "query for an absence": f'''sh:sparql [ sh:select """{PREFIXED} SELECT $this {{
        FILTER NOT EXISTS {{ $this rq:hasSource/rq:language "de" }} }}""" ] .''',
    "own component": f'''sh:property [ sh:path dcterms:title ; :avoids "system" ] .
        :component a sh:ConstraintComponent ; sh:parameter [ sh:path :avoids ] ; sh:propertyValidator [
        a sh:SPARQLSelectValidator ; sh:select """{PREFIXED} SELECT $this ?value {{
        $this $PATH ?value FILTER CONTAINS(STR(?value), $avoids) }}""" ] .''',
    "own function": '''sh:sparql [ sh:select """SELECT $this { FILTER (<urn:team#twice>(2) = 4) }""" ] .
        :twice a sh:SPARQLFunction ; sh:parameter [ sh:path :n ] ;
        sh:select "SELECT ($n * 2 AS ?result) {}" .''',
    "query as target": f'''sh:nodeKind sh:IRI . :other sh:class rq:Part ; a sh:NodeShape ; sh:target [
        a sh:SPARQLTarget ; sh:select """{PREFIXED} SELECT ?this {{ ?this rq:missingLanguage ?l }}""" ] .''',
}


@pytest.mark.parametrize("name", SHAPES)
def test_batches_find_what_pyshacl_finds_in_the_whole_graph(run, flawed, name):
    graph = graph_of_files(flawed)
    shapes = EVERY_REQUIREMENT + SHAPES[name]
    _, report, _ = pyshacl.validate(
        graph, shacl_graph=Graph().parse(data=SHAPES_HEADER + shapes), advanced=True
    )
    assert len(run(shapes)) == len(list(report.objects(None, SH.result))) > 0


def test_worker_processes_check_every_node(monkeypatch):
    monkeypatch.setattr(workers, "_SECONDS_BEFORE_WORKERS", -1)
    store = Store()
    nodes = (f'<urn:n{n}> a rq:Include ; rq:href "a" ; rq:line {n % 100} .' for n in range(1500))
    store.load(SHAPES_HEADER + "".join(nodes), RdfFormat.TURTLE)
    found = [finding for _, finding in validate(store, (), Workers(2))]
    assert sorted(finding.path for finding in found) == sorted(f"urn:n{n}" for n in range(0, 1500, 100))


@pytest.mark.parametrize(
    ("shapes", "message"),
    [
        (":shape sh:path ;", r"team.ttl:4: not valid Turtle"),
        (EVERY_REQUIREMENT + "sh:property [ sh:path fm:a ; sh:mincount 1 ] .", "Did you mean sh:minCount"),
        (EVERY_REQUIREMENT + 'sh:property [ sh:path fm:a ; sh:minCount "one" ] .', "SHACL: sh:minCount"),
        (EVERY_REQUIREMENT + 'sh:property [ sh:path dcterms:title ; sh:pattern "(" ] .', "cannot be run"),
        (EVERY_REQUIREMENT + 'sh:sparql [ sh:select "SELECT $this {" ] .', "cannot be run"),
        (EVERY_REQUIREMENT + "sh:rule [ a sh:TripleRule ] .", "not run"),
        (":shape a sh:NodeShape ; sh:property [ sh:path fm:a ; sh:minCount 1 ] .", "has a target"),
        (":shape <https://www.w3.org/ns/shacl#targetClass> rq:Part .", "The SHACL namespace is"),
        (":shape sh:targetClass rq:Requirement ; sh:class rq:Part .", "no rq:Requirement"),
        (":shape sh:targetClass oslc_rm:Requirements ; sh:class rq:Part .", "would check nothing"),
        (':shape sh:target [ sh:select "SELECT ?this { SERVICE <urn:x> { ?this ?p ?o } }" ] .', "SERVICE"),
        (EVERY_REQUIREMENT + 'sh:sparql [ sh:select "SELECT $this FROM <urn:x> {}" ] .', "FROM are not"),
        (EVERY_REQUIREMENT + "sh:node :mispelt .", "<urn:team#mispelt> is used, but defined nowhere"),
        ("", "there is no shape"),
    ],
)
def test_a_slip_in_a_shapes_file_does_not_pass_silently(run, shapes, message):
    with pytest.raises(converter.InputError, match=message):
        run(shapes)


def test_a_slip_that_a_worker_process_meets_is_named(flawed, tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "_SECONDS_BEFORE_WORKERS", -1)
    (tmp_path / "team.ttl").write_text(SHAPES_HEADER + EVERY_REQUIREMENT + "sh:sparql [ sh:select 1 ] .")
    with pytest.raises(converter.InputError, match=r"team.ttl: the shapes cannot be run: .*sh:select"):
        converter.check(data=flawed, shapes=tmp_path / "team.ttl", jobs=2)


def test_an_oversized_shapes_file_is_refused(run):
    with pytest.raises(converter.InputError, match="larger than the limit"):
        run(" " * shapes_files.MAX_SHAPES_BYTES)


def test_a_missing_shapes_file_is_wrong_usage(flawed):
    with pytest.raises(converter.UsageError, match="there is no shapes file nothing"):
        converter.check(data=flawed, shapes="nothing.ttl")


def test_a_finding_about_a_targeted_value_stands_at_its_key(built, tmp_path):
    data = built({"en/requirements/req0001.md": "---\ntitle: Export\ndue date: soon\n---\nExport as CSV.\n"})
    shape = ':shape sh:targetObjectsOf fm:due%20date ; sh:pattern "^20" .'
    (tmp_path / "team.ttl").write_text(SHAPES_HEADER + shape)
    (finding,) = converter.check(data=data, shapes=tmp_path / "team.ttl").failing
    assert (finding.path, finding.line) == ("en/requirements/req0001.md", 3)
