"""What a run of `site` does to the folder, the first time and later."""

import json
import os
import resource
import shutil

import pytest

import converter
from converter.system.locks import locked
from tests.servers import Project

FILES = {
    "en/requirements/req1.md": "The kiosk prints a receipt for each loan.\n",
    "de/requirements/req1.md": "Der Kiosk druckt für jede Ausleihe eine Quittung.\n",
    "en/requirements/req2.md": "A member can renew a loan twice.\n",
    "en/requirements/req3.md": "The catalogue lists all tools by name.\n",
}
LIST = ".reqs2ttl-site.json"


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path).commit(FILES)
    project.build()
    return project


@pytest.fixture
def site(tmp_path):
    return tmp_path / "public"


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def stamps(folder):
    return {
        name: ((folder / name).stat().st_ino, (folder / name).stat().st_mtime_ns) for name in contents(folder)
    }


def test_the_command_says_what_it_did(reqs2ttl, project, site):
    first = reqs2ttl("site", "public", "--data", project.data)
    files = len(contents(site)) - 1
    assert (first.returncode, first.stdout) == (0, "")
    assert first.stderr == f"{files} files written, 0 unchanged, 0 removed. Open {site}/index.html\n"
    assert reqs2ttl("site", "public", "--data", project.data, "--quiet").stderr == ""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["public", "--data", "nowhere"], "there is no build"),
        (["public", "--data", "data", "--include", "everything"], "--include takes html or xml"),
        (["repository/en/requirements/req1.md", "--data", "data"], "is a file"),
    ],
)
def test_a_wrong_call_makes_nothing(reqs2ttl, project, site, arguments, message):
    done = reqs2ttl("site", *arguments)
    assert (done.returncode, message in done.stderr, site.exists()) == (2, True, False)


def test_a_run_after_an_idle_build_touches_nothing(project, site):
    first = converter.write_site(site, data=project.data)
    before = stamps(site)
    second = converter.write_site(site, data=project.build())
    assert (second.written, second.unchanged, second.removed) == (0, first.written, 0)
    assert stamps(site) == before


def test_an_update_rewrites_only_what_changed_and_equals_a_fresh_site(project, site, tmp_path):
    converter.write_site(site, data=project.data)
    old_stamps, old_contents = stamps(site), contents(site)
    project.commit(
        {"en/requirements/req2.md": "A member can renew a loan once.\n", "en/requirements/req3.md": None}
    )
    report = converter.write_site(site, data=project.build())

    touched = {name for name, stamp in stamps(site).items() if stamp != old_stamps.get(name)}
    assert touched == {name for name, content in contents(site).items() if content != old_contents.get(name)}
    assert "requirement/req2/index.html" in touched and not any("req1" in name for name in touched)
    assert (report.written, report.removed) == (
        len(touched) - 1,
        len(old_contents.keys() - contents(site).keys()),
    )
    assert not list(site.glob("requirement/req3*"))

    shutil.rmtree(project.data)
    converter.write_site(tmp_path / "fresh", data=project.build(), jobs=1)
    assert contents(site) == contents(tmp_path / "fresh")


def test_other_peoples_files_stay(project, site):
    converter.write_site(site, data=project.data)
    own = {
        "CNAME": b"reqs.example.org",
        "requirement/req3/notes.html": b"mine",
        "requirement/req3.ttl": b"edited",
    }
    for name, content in own.items():
        (site / name).write_bytes(content)
    report = converter.write_site(site, data=project.commit({"en/requirements/req3.md": None}).build())
    assert own.items() <= contents(site).items()
    assert [path.name for path in (site / "requirement/req3").iterdir()] == ["notes.html"]
    assert [(each.code, each.path) for each in report.findings] == [("edited-file", "requirement/req3.ttl")]


def test_edited_and_deleted_pages_are_restored(project, site):
    converter.write_site(site, data=project.data)
    before = contents(site)
    (site / "index.html").write_text("edited")
    shutil.rmtree(site / "static")
    converter.write_site(site, data=project.data)
    assert contents(site) == before


@pytest.mark.parametrize("name", ["index.html", "requirement"])
def test_a_foreign_file_in_the_way_stops_the_run(project, site, name):
    site.mkdir()
    (site / name).write_text("mine")
    with pytest.raises(converter.UsageError, match=f"public/{name} is in the way"):
        converter.write_site(site, data=project.data)
    assert os.listdir(site) == [name] and (site / name).read_text() == "mine"


def test_nothing_is_written_or_removed_outside_the_folder(project, site, tmp_path):
    converter.write_site(site, data=project.data)
    elsewhere = (site / "requirement/req3").rename(tmp_path / "elsewhere")
    (site / "requirement/req3").symlink_to(elsewhere)
    listed = json.loads((site / LIST).read_text())
    listed["files"]["../elsewhere/index.html"] = listed["files"]["requirement/req3/index.html"]
    (site / LIST).write_text(json.dumps(listed))
    before = contents(elsewhere)

    project.commit({"en/requirements/req3.md": "The catalogue lists all tools by size.\n"}).build()
    with pytest.raises(converter.UsageError, match="req3 is in the way"):
        converter.write_site(site, data=project.data)
    converter.write_site(site, data=project.commit({"en/requirements/req3.md": None}).build())
    assert contents(elsewhere) == before


@pytest.mark.parametrize(("text", "message"), [("<<<<<<< HEAD", "is damaged"), ('{"format": 2}', "newer")])
def test_a_list_that_cannot_be_read_is_refused(project, site, text, message):
    site.mkdir()
    (site / LIST).write_text(text)
    with pytest.raises(converter.Reqs2ttlError, match=message):
        converter.write_site(site, data=project.data)


def test_a_failed_write_leaves_the_old_site_whole(reqs2ttl, project, site):
    converter.write_site(site, data=project.data)
    before = contents(site)
    project.commit({"en/requirements/req9.md": "All loans are listed. " * 5000}).build()

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    done = reqs2ttl("site", site, "--data", project.data, preexec_fn=limit_file_size)
    assert (done.returncode, "cannot write the site" in done.stderr) == (3, True)
    assert contents(site) == before


def test_the_run_after_one_that_was_cut_off_knows_its_files(project, site, tmp_path, monkeypatch):
    def replace(draft, path, real=os.replace):
        real(draft, path)
        if b"req3" in os.fsencode(path):
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, "replace", replace)
        converter.write_site(site, data=project.data)
    project.commit({"en/requirements/req3.md": None}).build()
    for folder in (site, tmp_path / "fresh"):
        converter.write_site(folder, data=project.data)
    assert contents(site) == contents(tmp_path / "fresh")


@pytest.mark.parametrize("step", ["mkdir", "replace", "rmdir"])
def test_a_page_that_goes_after_a_run_was_cut_off_leaves_nothing(project, site, tmp_path, monkeypatch, step):
    real = getattr(os, step)

    def cut_off(*arguments, **options):
        if "requirement/req" in str(arguments):
            raise KeyboardInterrupt
        real(*arguments, **options)

    converter.write_site(site, data=project.data)
    second, third, fourth = (f"en/requirements/req{n}.md" for n in (2, 3, 4))
    project.commit({second: None, third: "The catalogue lists all tools.", fourth: "Loans end."}).build()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(os, step, cut_off)
        converter.write_site(site, data=project.data)
    project.commit({third: None, fourth: None}).build()
    for folder in (site, tmp_path / "fresh"):
        assert converter.write_site(folder, data=project.data).findings == []
    assert contents(site) == contents(tmp_path / "fresh")
    assert [path.name for path in (site / "requirement").iterdir() if path.is_dir()] == ["req1"]


def test_two_runs_do_not_share_a_folder(project, site):
    site.mkdir()
    with locked(site), pytest.raises(converter.EnvironmentFailure, match="another run"):
        converter.write_site(site, data=project.data)


def test_a_site_beside_the_code_covers_no_requirement(tmp_path):
    table = "| ID | Requirement |\n|---|---|\n" + "".join(
        f"| FEE-00{n} | {'A long title. ' * 12}Code says `// Implements: FEE-00{n}`. |\n" for n in range(1, 5)
    )
    project = Project(tmp_path).commit({"requirements.md": table, "fees.py": "# Implements: FEE-001\n"})
    converter.write_site(project.folder / "docs", data=project.build())
    traces = converter.trace(data=project.commit({}).build())
    assert [tag.path for trace in traces for tag in trace.tags] == ["fees.py"]
