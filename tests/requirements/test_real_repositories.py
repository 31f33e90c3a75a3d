import math
import subprocess
import tarfile

import pytest

import converter
from tests.drills import SCALE
from tests.repositories import assert_store_equals_files, graph_of_files, ttl_files, values


@pytest.fixture(scope="module")
def data(real, tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    converter.build(real / "dda-requirements.bundle", data=folder)
    return folder


def with_status(data, status):
    return set(
        values(data, f"SELECT ?id {{ ?r rq:hasId ?id; rq:hasSource/rq:translationStatus rq:{status} }}")
    )


def test_each_requirement_has_a_file_and_its_true_languages(data):
    assert len(list(data.glob("ttl/*.ttl"))) == 180
    query = (
        "SELECT ?l (COUNT(*) AS ?n) { ?r a oslc_rm:Requirement; rq:hasContent ?t } GROUP BY (LANG(?t) AS ?l)"
    )
    assert values(data, query) == [("de", "90"), ("en", "133")]
    misplaced = [*range(1, 5), *range(6, 20), 102, 143, *range(200, 226), 234, 235]
    assert with_status(data, "Untranslated") == {f"{number:04}" for number in misplaced}


def test_history_finds_the_german_that_fell_behind(data):
    outdated = with_status(data, "Outdated")
    assert {"0031", "0039", "0040", "0041"} <= outdated
    assert not {"0100", "0110", "0114", "0236"} & outdated


def test_includes_resolve_from_a_bundle(data):
    assert values(
        data, "SELECT (COUNT(DISTINCT ?r) AS ?n) { ?d oslc_rm:uses ?r . ?r a oslc_rm:Requirement }"
    ) == ["148"]


def test_the_graph_in_memory_equals_the_files_and_the_store(data, real):
    assert set(converter.to_graph(real / "dda-requirements.bundle")) == set(graph_of_files(data))
    assert_store_equals_files(data)


@pytest.mark.parametrize("stride", [25, pytest.param(math.ceil(1 / SCALE), marks=pytest.mark.drill)])
def test_replaying_the_history_keeps_both_invariants(real, tmp_path, stride):
    def git(*arguments):
        return subprocess.run(
            ["git", *arguments], cwd=tmp_path, check=True, capture_output=True, text=True
        ).stdout

    git("clone", "--bare", real / "dda-requirements.bundle", "remote")
    compared = 0
    for commit in git("-C", "remote", "rev-list", "--first-parent", "master").split()[::stride][::-1]:
        git("-C", "remote", "update-ref", "refs/heads/master", commit)
        updated, fresh = (
            converter.build(tmp_path / "remote", data=tmp_path / name, check=False)
            for name in ("data", commit)
        )
        assert updated.exit_code == fresh.exit_code
        if updated.ok:
            assert ttl_files(tmp_path / "data") == ttl_files(tmp_path / commit)
            assert_store_equals_files(tmp_path / "data")
            compared += 1
    print(f"{compared} builds were compared")
    assert compared > 250 / stride


@pytest.mark.parametrize(
    ("name", "items", "languages"), [("twelve-factor", 16, 19), ("cncf-glossary", 99, 4)]
)
def test_other_layouts_build(real, tmp_path, name, items, languages):
    with tarfile.open(real / f"{name}.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    report = converter.build(tmp_path / name, data=tmp_path / "data", pattern="content/{lang}/{id}.md")
    assert (report.sources[0].units, len(converter.status(data=tmp_path / "data").coverage)) == (
        items,
        languages,
    )
    assert (
        values(tmp_path / "data", "SELECT ?t { ?r dcterms:title ?t FILTER REGEX(?t, '^[#\ufeff-]') }") == []
    )
