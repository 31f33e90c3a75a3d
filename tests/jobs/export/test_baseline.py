import zipfile

import openpyxl
import pytest
from rdflib import Graph

import converter
from tests.repositories import Repository


@pytest.fixture
def repository(tmp_path):
    made = Repository(tmp_path / "the--source")
    made.commit({"en/req1.md": "One\n", "en/req2.md": "Two\n"})
    return made


def head(repository):
    return repository.git("rev-parse", "HEAD").strip()


def first_line(tmp_path):
    converter.build(str(tmp_path / "the--source"), data=tmp_path / "data")
    return converter.export(tmp_path / "out.nt", data=tmp_path / "data").read_text().partition("\n")[0]


def test_every_format_that_can_names_the_commit(repository, tmp_path):
    commit = head(repository)
    assert first_line(tmp_path) == f"# Source {tmp_path}/the--source at commit {commit}"
    files = {
        ending: converter.export(tmp_path / f"out.{ending}", data=tmp_path / "data")
        for ending in ("ttl", "nt", "rdf", "reqif", "reqifz", "xlsx")
    }
    for ending in ("ttl", "nt", "rdf", "reqif"):
        assert f"at commit {commit}" in files[ending].read_text()
    assert len(Graph().parse(files["rdf"])) == len(Graph().parse(files["nt"])) > 0
    assert commit.encode() in zipfile.ZipFile(files["reqifz"]).read("requirements.reqif")
    rows = list(openpyxl.load_workbook(files["xlsx"])["Sources"].values)
    assert rows[1:] == [(f"{tmp_path}/the--source", None, commit, None)]


def test_a_commit_that_changes_no_requirement_is_named_too(repository, tmp_path):
    first_line(tmp_path)
    repository.commit({"LICENSE": "MIT\n"})
    assert first_line(tmp_path).endswith(head(repository))


@pytest.mark.parametrize(
    ("path", "content", "differs"),
    [
        ("en/req1.md", b"Changed\n", True),
        ("en/req3.md", b"New\n", True),
        ("en/req2.md", None, True),
        ("en/req1.md", b"One\r\n", False),
        ("notes.txt", b"Not read\n", False),
    ],
)
def test_a_build_that_differs_from_its_commit_says_so(repository, tmp_path, path, content, differs):
    file = tmp_path / "the--source" / path
    file.write_bytes(content) if content else file.unlink()
    assert first_line(tmp_path).endswith(", with uncommitted changes") == differs


def test_a_source_that_fails_keeps_the_commit_of_its_triples(repository, tmp_path):
    before = first_line(tmp_path)
    repository.commit({"en/req1.md": None, "en/req2.md": None, "LICENSE": "MIT\n"})
    with pytest.raises(converter.Reqs2ttlError):
        converter.build(str(tmp_path / "the--source"), data=tmp_path / "data")
    assert converter.export(tmp_path / "out.nt", data=tmp_path / "data").read_text().startswith(before)
