"""A check that starts from the findings of an earlier one finds what a check of everything finds."""

import shutil

import pytest
from rdflib import Graph, URIRef

import converter
from converter.jobs.check import shacl
from converter.jobs.check.local_shapes import is_local
from tests.flawed_project import FIRST_COMMIT, SHAPES_HEADER, SOUND
from tests.repositories import Repository, write_files

LOCAL = {
    "value": 'sh:property [ sh:path fm:status ; sh:in ("agreed") ; sh:minCount 1 ]',
    "class": "sh:property [ sh:path dcterms:references ; sh:class oslc_rm:Requirement ]",
    "inverse": "sh:property [ sh:path [ sh:inversePath dcterms:references ] ; sh:maxCount 0 ]",
    "either": "sh:or ([ sh:path fm:owner ; sh:minCount 1 ] [ sh:path fm:status ; sh:equals fm:owner ])",
}
SPANNING = {
    "path": "sh:property [ sh:path (dcterms:references fm:status) ; sh:maxCount 0 ]",
    "nested": "sh:property [ sh:path dcterms:references ; sh:property [ sh:path fm:owner ; sh:minCount 1 ] ]",
    "pair": "sh:property [ sh:path dcterms:references ; sh:node [ sh:disjoint dcterms:references ] ]",
    "closed": "sh:property [ sh:path dcterms:references ; sh:closed true ]",
    "recursive": "sh:property [ sh:path fm:parent ; sh:node :recursive ]",
    "query": '''sh:sparql [ sh:select """SELECT $this {
        $this fm:owner ?owner . ?other fm:owner ?owner FILTER (?other != $this) }""" ]''',
    "component": "sh:property [ sh:path fm:status ; :unique true ]",
}
TEAM = (
    SHAPES_HEADER
    + "".join(
        f":{name} sh:targetClass oslc_rm:Requirement ; {shape} .\n"
        for name, shape in (LOCAL | SPANNING).items()
    )
    + '''
    :owners sh:targetObjectsOf fm:owner ; sh:minLength 4 .
    :owned sh:targetSubjectsOf fm:owner ; sh:path fm:status ; sh:minCount 1 .
    :kind a sh:ConstraintComponent ; sh:parameter [ sh:path :unique ] ; sh:propertyValidator [
        a sh:SPARQLSelectValidator ; sh:select """SELECT $this ?value {
        $this $PATH ?value . ?other fm:status ?value FILTER (?other != $this) }""" ] .'''
)


def requirement(number, front_matter="", text=""):
    return {f"en/requirements/req{number:04}.md": f"---\n{front_matter}\n---\nThe system logs it. {text}\n"}


# Each list is built commit by commit, and then checked once.
EDITS = [
    [requirement(2, "owner: Sales\nstatus: draft")],  # req0001 refers to it
    [requirement(99, "owner: QA")],  # req0003 has referred to it all along
    [requirement(4, text="See req0005."), requirement(2, "status: agreed")],
    [requirement(4), {"en/requirements/req0099.md": None}],
    [{"en/requirements/req0001.md": None, "de/requirements/req0001.md": None}],
    [{"de/requirements/req0003.md": "Das System verschickt 2 Quittungen\n"}],
    [{"de/requirements/req0005.md": "The user can change the language of all the pages of the shop\n"}],
]


def test_the_findings_are_those_of_a_full_check(tmp_path):
    repository, data, team = Repository(tmp_path / "repository"), tmp_path / "data", tmp_path / "team.ttl"
    team.write_text(TEAM)
    earlier = []
    for number, commits in enumerate([[FIRST_COMMIT], *EDITS]):
        for files in commits:
            repository.commit(files)
            converter.build(repository.path, data=data)
        converter.build(repository.path, data=tmp_path / f"fresh{number}")
        full = converter.check(data=tmp_path / f"fresh{number}", shapes=team).findings
        assert converter.check(data=data, shapes=team).findings == full
        assert full != earlier
        earlier = full


@pytest.mark.parametrize("name", LOCAL | SPANNING)
def test_a_shape_is_local_only_if_it_reads_no_further_than_the_classes_of_neighbours(name):
    assert is_local(Graph().parse(data=TEAM), URIRef(f"urn:team#{name}")) == (name in LOCAL)


@pytest.fixture
def validated(monkeypatch):
    """The last parts of the IRIs of the units that the shapes have looked at."""
    units, validate_batch = set(), shacl._validate_batch

    def noting(validation, batch):
        units.update(node.partition("#")[0].rpartition("/")[2] for node in batch[1])
        return validate_batch(validation, batch)

    monkeypatch.setattr(shacl, "_validate_batch", noting)
    return units


def test_a_gate_looks_only_at_what_has_changed(tmp_path, validated):
    write_files(tmp_path, {"reqs2ttl.toml": '[[requirements]]\nsource = "in"\n[check]\ngate = true\n'})

    def looked_at(files, **options):
        validated.clear()
        write_files(tmp_path / "in", files)
        converter.build(config=tmp_path / "reqs2ttl.toml", data=tmp_path / "data", jobs=1, **options)
        return validated

    assert looked_at(SOUND | {"en/req0002.md": "The system logs it\n"}) == {"req0001", "req0002"}
    assert looked_at({"en/req0002.md": "The system logs it twice\n"}) == {"req0002"}
    assert looked_at({}) == set()
    assert looked_at({}, full=True) == {"req0001", "req0002"}


def test_edited_shapes_and_damaged_or_unwritable_findings_change_no_result(tmp_path):
    data, team = tmp_path / "data", tmp_path / "team.ttl"
    write_files(tmp_path / "in", SOUND)
    converter.build(tmp_path / "in", data=data)

    def count(longest):
        shape = f":s sh:targetClass oslc_rm:Requirement ; sh:path dcterms:title ; sh:maxLength {longest} ."
        team.write_text(SHAPES_HEADER + shape)
        return len(converter.check(data=data, shapes=team).findings)

    assert [count(10), count(30), count(10)] == [2, 1, 2]
    for file in (data / "private/checked").iterdir():
        file.write_text('[["torn')
    assert count(10) == 2
    shutil.rmtree(data / "private/checked")
    (data / "private/checked").touch()
    assert count(10) == 2
