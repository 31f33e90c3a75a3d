"""A site is public: HTML pages and XML records leave no trace in it unless they are asked for."""

import shutil

import pytest

import converter
from tests.following_links import follow_links, read_file
from tests.repositories import write_files
from tests.servers import Project

REQUIREMENTS = '[[requirements]]\nsource = "repository"\n'
PAGES = (
    '[[html]]\nname = "boardroom"\nsource = "boardroom"\nextract = ["links", "text", "tables", "metadata"]\n'
)
RECORDS = """[[xml]]
name = "payroll"
source = "payroll"
fields = { wage = { xpath = "/staff/wage", datatype = "xsd:integer" }, rank = "/staff/rank" }
"""
PRIVATE = {
    "boardroom/merger.html": '<title>Takeover</title><script type="application/ld+json">{oops</script>'
    '<p>The takeover needs <a href="http://localhost:7878/requirement/req1">this</a>. <img src="plan.png">',
    "boardroom/plan.png": "not a picture",
    "payroll/ingeborg.xml": "<staff><wage>confidential</wage><rank>admiral</rank></staff>",
}
WORDS = {
    "html": ["boardroom", "merger", "Takeover"],
    "xml": ["payroll", "ingeborg", "confidential", "admiral"],
}


@pytest.fixture
def project(tmp_path):
    write_files(tmp_path, PRIVATE)
    return Project(tmp_path).commit({"en/requirements/req1.md": "The kiosk prints a receipt.\n"})


def published(project, **options):
    folder = converter.write_site(
        project.folder.parent / "public", data=project.data, **options
    ).start_page.parent
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*") if path.is_file()}


def test_the_site_equals_that_of_a_build_without_them(project, tmp_path):
    project.build_with(REQUIREMENTS)
    alone = published(project)
    project.build_with(REQUIREMENTS + PAGES + RECORDS)
    assert published(project, include=["html", "xml"]) != alone
    assert published(project) == alone

    write_files(tmp_path, {"payroll/torsten.xml": "<staff><wage>"})
    shutil.rmtree(tmp_path / "boardroom")
    report = converter.build(config=tmp_path / "reqs2ttl.toml", data=project.data, check=False)
    assert len(report.failures()) == 2
    assert published(project) == alone


@pytest.mark.parametrize(("kind", "other"), [("html", "xml"), ("xml", "html")])
def test_each_kind_is_asked_for_by_itself(reqs2ttl, project, tmp_path, kind, other):
    project.build_with(REQUIREMENTS + PAGES + RECORDS)
    done = reqs2ttl("site", "public", "--data", project.data, "--include", kind)
    assert done.returncode == 0
    assert f"--include {other} adds them" in done.stderr and f"--include {kind}" not in done.stderr
    files = [path for path in (tmp_path / "public").rglob("*") if path.is_file()]
    everything = "\n".join(path.read_text() for path in files)
    assert [word for word in WORDS[kind] + WORDS[other] if word in everything] == WORDS[kind]
    assert follow_links((tmp_path / "public/index.html").as_uri(), read_file)[1] == []


def test_a_failure_is_told_without_its_cause_or_a_path_of_this_machine(project, tmp_path):
    project.build()
    project.folder.rename(tmp_path / "moved")
    assert not converter.build(str(project.folder), data=project.data, check=False).ok
    files = published(project)
    assert "failed-build" in files["findings/index.html"]
    assert [name for name, text in files.items() if str(tmp_path) in text] == []
