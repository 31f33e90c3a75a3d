import json
import shutil
from collections import Counter

import pytest

import converter
from converter.graph.build import open_build
from converter.graph.findings import graph_findings
from converter.store.directory import DataDirectory
from converter.store.last_run import BuildReport, save_last_run
from tests.flawed_project import SHAPES_HEADER, SOUND
from tests.repositories import write_files

EXPECTED = """\
de/requirements/req0002.md:1: warning outdated-translation: req0002 may be out of date in de: \
its original in en was edited later
de/requirements/req0005.md:1: warning orphan: req0005 is in no document
de/requirements/req0005.md:1: warning placeholder: req0005 is empty or says only TODO in de
en/manual.md:8: error dangling-include: the included file does not exist: requirements/req0098.md
en/requirements/req0003.md:1: warning missing-translation: req0003 has no file in de
en/requirements/req0003.md:3: error dangling-link: there is no such requirement: req0099.md
en/requirements/req0004.md:1: warning untranslated: req0004 should be in en here, but the text is in de
"""
ONLY_WARNINGS = {"dangling-link": "warning", "dangling-include": "off"}
SETTINGS = '[[requirements]]\nsource = "repository"\n[check]\n'


def codes(data, **options):
    return [finding.code for finding in converter.check(data=data, **options).findings]


def test_each_fault_is_found_at_its_file_and_line(reqs2ttl, flawed):
    done = reqs2ttl("check", "--data", flawed)
    assert (done.returncode, done.stdout, done.stderr) == (1, EXPECTED, "Failed: 2 errors, 5 warnings.\n")


def test_the_quick_findings_are_the_same(flawed):
    with open_build(DataDirectory.at(flawed)) as build:
        assert list(map(str, graph_findings(build))) == EXPECTED.splitlines()


def test_json_is_one_array_of_findings(reqs2ttl, flawed):
    found = json.loads(reqs2ttl("check", "--data", flawed, "--format", "json", "--quiet").stdout)
    assert len(found) == 7
    assert found[5] == {
        "code": "dangling-link",
        "severity": "error",
        "path": "en/requirements/req0003.md",
        "line": 3,
        "message": "there is no such requirement: req0099.md",
    }


def test_quiet_prints_only_what_fails(reqs2ttl, flawed):
    done = reqs2ttl("check", "--data", flawed, "--quiet", "--severity", "dangling-link=off")
    assert (done.returncode, done.stdout, done.stderr) == (1, EXPECTED.splitlines()[3] + "\n", "")


def test_a_sound_repository_without_documents_passes_strictly(reqs2ttl, built):
    built(SOUND)
    done = reqs2ttl("check", "--strict")
    assert (done.returncode, done.stdout) == (0, "")


def test_warnings_fail_only_when_strict(flawed):
    assert converter.check(data=flawed, severity=ONLY_WARNINGS).ok
    assert not converter.check(data=flawed, severity=ONLY_WARNINGS, strict=True).ok


@pytest.mark.parametrize(
    ("pair", "message"),
    [("orphans=off", "Did you mean 'orphan'"), ("orphan=fatal", "not 'fatal'"), ("orphan", "CODE=LEVEL")],
)
def test_a_wrong_severity_is_named(reqs2ttl, flawed, pair, message):
    done = reqs2ttl("check", "--data", flawed, "--severity", pair)
    assert done.returncode == 2
    assert message in done.stderr


def test_without_a_build_it_says_so(tmp_path):
    with pytest.raises(converter.UsageError, match="there is no build"):
        converter.check(data=tmp_path)


def test_an_include_dangles_when_only_another_language_has_the_file(built):
    data = built(
        {
            "en/requirements/req0001.md": "The system sends a receipt\n",
            "de/requirements/req0002.md": "Das System speichert jede Bestellung\n",
            "de/book.md": '{% include "requirements/req0001.md" %}\n'
            '{% include "requirements/req0002.md" %}\n',
        }
    )
    assert [(f.code, f.path, f.line) for f in converter.check(data=data).failing] == [
        ("dangling-include", "de/book.md", 1)
    ]


def test_a_part_without_its_requirement_breaks_no_shape(built):
    files = {"en/requirements/req0001.md": "A receipt\n", "en/requirements/req0002/ac001.md": "It is sent\n"}
    assert "shape" not in codes(built(files))


def test_unreadable_front_matter_is_a_finding_with_its_line(reqs2ttl, tmp_path):
    write_files(
        tmp_path / "repository", {**SOUND, "en/req0001.md": "---\nowner: a\nstatus: a: b\n---\nA receipt\n"}
    )
    reqs2ttl("build", "repository")
    findings = converter.check(data=tmp_path / "reqs2ttl-data").findings
    assert [(f.code, f.path, f.line) for f in findings] == [("front-matter", "en/req0001.md", 3)]


def test_only_a_repository_with_documents_has_orphans(reqs2ttl, tmp_path):
    book = {"en/book.md": '{% include "requirements/req0001.md" %}\n'}
    write_files(
        tmp_path / "a", {**book, "en/requirements/req0001.md": "One\n", "en/requirements/req0002.md": "Two\n"}
    )
    write_files(tmp_path / "b", {"en/requirements/req0003.md": "Three\n"})
    sources = "".join(f'[[requirements]]\nname = "{name}"\nsource = "{name}"\n' for name in "ab")
    write_files(tmp_path, {"reqs2ttl.toml": sources})
    assert reqs2ttl("build").returncode == 0
    findings = converter.check(data=tmp_path / "reqs2ttl-data").findings
    assert [finding.message for finding in findings] == ["req0002 is in no document (source a)"]


def test_what_the_last_build_could_not_read_fails_until_it_is_mended(reqs2ttl, built, tmp_path):
    data = built(SOUND)
    write_files(tmp_path / "repository", {"en/REQ0001.md": "The same ID again\n"})
    assert reqs2ttl("build", "repository").returncode == 1
    (finding,) = converter.check(data=data).failing
    assert "en/REQ0001.md" in finding.message
    (tmp_path / "repository/en/REQ0001.md").unlink()
    assert converter.check(data=built({})).ok


def test_a_source_that_the_last_build_lost_fails_the_check(reqs2ttl, built, tmp_path):
    data = built(SOUND)
    shutil.rmtree(tmp_path / "repository/en")
    shutil.rmtree(tmp_path / "repository/de")
    assert reqs2ttl("build", "repository").returncode != 0
    assert codes(data) == ["failed-build"]


def test_a_running_build_is_mentioned_and_fails_nothing(built):
    data = built(SOUND)
    save_last_run(DataDirectory.at(data), BuildReport(started="2024-03-01T12:00:00Z"))
    report = converter.check(data=data, strict=True)
    assert ([finding.code for finding in report.findings], report.ok) == (["unfinished-build"], True)


def test_the_settings_of_the_build_apply_and_options_win(reqs2ttl, tmp_path):
    write_files(tmp_path / "repository", {**SOUND, "en/req0002.md": "The system keeps each order\n"})
    write_files(tmp_path, {"reqs2ttl.toml": SETTINGS + 'severity = { missing-translation = "error" }\n'})
    assert reqs2ttl("build").returncode == 0
    assert not converter.check(data=tmp_path / "reqs2ttl-data").ok
    assert converter.check(data=tmp_path / "reqs2ttl-data", severity={"missing-translation": "info"}).ok


def test_a_gated_build_publishes_only_what_passes(reqs2ttl, tmp_path):
    short = ":short sh:targetClass oslc_rm:Requirement ; sh:path dcterms:title ; sh:maxLength 40 ."
    write_files(tmp_path / "repository", SOUND)
    write_files(tmp_path, {"reqs2ttl.toml": SETTINGS + 'gate = true\nshapes = ["team.ttl"]\n'})
    write_files(tmp_path, {"team.ttl": SHAPES_HEADER + short})
    assert reqs2ttl("build").returncode == 0
    published = tmp_path / "reqs2ttl-data/ttl/req0001.ttl"
    before = published.read_bytes()

    write_files(
        tmp_path / "repository",
        {"en/req0001.md": "The system sends a receipt for each order, as in req0007\n"},
    )
    for _ in range(2):
        done = reqs2ttl("build")
        assert done.returncode == 1
        assert "en/req0001.md:1: error dangling-link" in done.stderr
        assert "en/req0001.md:1: error shape" in done.stderr
        assert published.read_bytes() == before
    assert codes(tmp_path / "reqs2ttl-data") == ["failed-build"]

    write_files(tmp_path / "repository", {"en/req0001.md": "The system sends two receipts\n"})
    assert reqs2ttl("build").returncode == 0
    assert b"two receipts" in published.read_bytes()


def test_the_real_repository_has_3_dangling_includes_and_32_orphans(real_data):
    found = Counter(codes(real_data))
    assert (found["dangling-include"], found["orphan"], found["untranslated"]) == (3, 32, 48)
    assert (found["missing-translation"], found["shape"]) == (91, 0)
