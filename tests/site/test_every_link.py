"""Every link and anchor of the served and of the static site leads somewhere, also on the real inputs."""

import re
import shutil
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

import converter
from tests.following_links import follow_links, read_file, reading_from, static_host
from tests.repositories import values
from tests.servers import serving

SAMPLES = Path(__file__).parents[2] / "samples"


def sample(name):
    def build(request, folder, data):
        copy = shutil.copytree(
            SAMPLES / name, folder / "samples", ignore=shutil.ignore_patterns("*.db", "*-data")
        )
        if (copy / "preferences.sql").exists():
            with closing(sqlite3.connect(copy / "preferences.db")) as database:
                database.executescript((copy / "preferences.sql").read_text())
        converter.build(config=copy / "reqs2ttl.toml", data=data)

    return build


def real_input(name, below="", **options):
    def build(request, folder, data):
        source = request.getfixturevalue("real") / name
        if name.endswith(".tar.xz"):
            with tarfile.open(source) as archive:
                archive.extractall(folder, filter="data")
            source = folder / below
        converter.build(str(source), data=data, check=False, **options)

    return build


INPUTS = {
    "samples": sample(""),
    "traced sample": sample("traced"),
    "requirements": real_input("dda-requirements.bundle"),
    "twelve-factor, two languages": real_input(
        "twelve-factor.tar.xz", "twelve-factor", languages=["en", "fa"]
    ),
    "Spec Kit": real_input("specs.tar.xz", "specs/alproj-gui"),
}
LARGE_INPUTS = {
    "ASVS": real_input("asvs.bundle"),
    "twelve-factor": real_input("twelve-factor.tar.xz", "twelve-factor"),
    "glossary": real_input("cncf-glossary.tar.xz", "cncf-glossary"),
    "OpenFastTrace": real_input("specs.tar.xz", "specs/openfasttrace"),
    "ReqIF": real_input("reqif.tar.xz", "reqif/polarion.reqif"),
}


@pytest.fixture(
    scope="module", params=[*INPUTS, *(pytest.param(name, marks=pytest.mark.drill) for name in LARGE_INPUTS)]
)
def built_data(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("links")
    (INPUTS | LARGE_INPUTS)[request.param](request, folder, folder / "data")
    return folder / "data"


def requirement_paths(data):
    iris = values(data, "SELECT ?r { ?r a oslc_rm:Requirement }")
    assert iris
    return {iri.removeprefix("http://localhost:7878/") for iri in iris}


def test_the_served_site(built_data):
    with serving(built_data) as server, reading_from(server.port) as read:
        reached, broken = follow_links(server.url, read)
    assert broken == []
    assert requirement_paths(built_data) <= reached


def test_the_static_site_from_disk(built_data):
    report = converter.write_site(built_data.parent / "public", data=built_data, include=["html", "xml"])
    reached, broken = follow_links(report.start_page.as_uri(), read_file)
    assert (broken, report.findings) == ([], [])
    assert len(reached) == report.written - 1, "no link leads to .nojekyll, but one to each other file"
    assert len([name for name in reached if re.fullmatch(r"requirement/.*\.ttl", name)]) >= len(
        requirement_paths(built_data)
    )
    assert [name for name in reached if name.startswith(("query", "sparql"))] == []


def test_the_static_site_on_a_host_under_a_prefix(data, tmp_path):
    report = converter.write_site(tmp_path / "team" / "our reqs", data=data)
    with static_host(tmp_path) as port, reading_from(port) as read:
        reached, broken = follow_links(f"http://127.0.0.1:{port}/team/our%20reqs/", read)
    assert broken == []
    assert reached - {""} == follow_links(report.start_page.as_uri(), read_file)[0]


def test_a_broken_link_or_anchor_is_noticed(data, tmp_path):
    start = converter.write_site(tmp_path / "public", data=data).start_page
    (tmp_path / "public/requirement/req0001.ttl").unlink()
    start.write_text(start.read_text() + '<a href="vocab/index.html#nothing">')
    targets = {line.partition(" → ")[2] for line in follow_links(start.as_uri(), read_file)[1]}
    assert targets == {"requirement/req0001.ttl#", "vocab/index.html#nothing"}
