"""A command line drops no source, base IRI or exclude without --replace."""

import shutil

import pytest

import converter
from tests.repositories import ttl_files, write_files

BASE = "https://reqs.example.org/"
REPO = '[[requirements]]\nsource = "repo"\n'
PAGES = '[[html]]\nname = "pages"\nsource = "pages"\n'
SETTINGS = {"reqs2ttl.toml": REPO + PAGES, "one.toml": REPO, "hidden.toml": REPO + 'exclude = "**/req3.md"'}


@pytest.fixture(autouse=True)
def project(repo, tmp_path, monkeypatch):
    write_files(tmp_path, SETTINGS | {"pages/a.html": "<p>A", "other/en/x1.md": "X"})
    write_files(tmp_path, {"based.toml": f'base_iri = "{BASE}"\n{REPO}'})
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("is_recorded", [True, False], ids=["recorded", "from the last build"])
@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        ({}, {"source": "repo"}, "remove all that came from pages"),
        ({"source": "repo"}, {"source": "other"}, "remove all that came from .*repo"),
        ({"config": "one.toml"}, {"config": "one.toml", "source": "other"}, "came from .*repo"),
        ({"source": "repo", "base_iri": BASE}, {"source": "repo"}, f"--base-iri {BASE}"),
        ({"config": "based.toml"}, {"source": "repo"}, "change every IRI"),
        ({"source": "repo", "exclude": "**/req3.md"}, {"source": "repo"}, r"--exclude '\*\*/req3.md'"),
        ({"exclude": ["**/req3.md", "x"]}, {"exclude": "x"}, "req3.md"),
        ({"config": "hidden.toml"}, {"config": "hidden.toml", "exclude": "x"}, "req3.md"),
    ],
)
def test_dropping_takes_replace(data, first, second, message, is_recorded):
    converter.build(**first)
    if not is_recorded:
        (data / "private/inputs.json").unlink()
    before = ttl_files(data), converter.status()
    with pytest.raises(converter.UsageError, match=message):
        converter.build(**second, check=False)
    assert (ttl_files(data), converter.status()) == before
    converter.build(**second, replace=True)
    assert ttl_files(data) != before[0]
    assert converter.build(**second).written == 0


@pytest.mark.parametrize(
    "first",
    [["other"], ["--base-iri", BASE], ["--exclude", "**/req3.md"], ["--config", "hidden.toml"]],
    ids=" ".join,
)
def test_a_bare_build_forgets_neither_options_nor_another_settings_file(reqs2ttl, first):
    assert reqs2ttl("build", *first).returncode == 0
    done = reqs2ttl("build", "--quiet")
    assert (done.returncode, "--replace" in done.stderr) == (2, True)
    assert reqs2ttl("build", "--replace").returncode == 0


@pytest.mark.parametrize("is_recorded", [True, False])
def test_an_edit_of_the_settings_file_is_meant(data, tmp_path, is_recorded):
    write_files(tmp_path, {"reqs2ttl.toml": f'base_iri = "{BASE}"\n{SETTINGS["hidden.toml"]}\n{PAGES}'})
    converter.build()
    if not is_recorded:
        (data / "private/inputs.json").unlink()
    write_files(tmp_path, {"reqs2ttl.toml": REPO})
    converter.build(config=tmp_path / "reqs2ttl.toml")
    assert sorted(ttl_files(data)) == ["req1.ttl", "req2.ttl", "req3.ttl"]


def test_adding_respelling_and_moving_drop_nothing(repo, tmp_path, tmp_path_factory, monkeypatch):
    (tmp_path / "link").symlink_to("repo")
    converter.build("typo", check=False)
    for source in ("repo", "./repo/", "link", repo.url, "repo"):
        converter.build(source)
    converter.build("repo", base_iri=BASE, exclude="x")
    monkeypatch.chdir(shutil.copytree(tmp_path, tmp_path_factory.mktemp("moved") / "it", symlinks=True))
    converter.build("repo", base_iri="https://new.example/", exclude=["x", "y"])
    assert converter.build(base_iri=BASE, exclude=["x", "y"]).ok


def test_a_failed_replacement_leaves_the_old_source_guarded():
    converter.build("repo", exclude="x")
    assert converter.build("typo", replace=True, check=False).exit_code == 3
    for source in ("other", "repo"):
        with pytest.raises(converter.UsageError, match="--replace"):
            converter.build(source)
    assert converter.build("repo", exclude="x").ok


def test_without_a_record_the_sources_from_before_a_failed_build_are_guarded(data):
    converter.build()
    converter.build("typo", replace=True, check=False)
    (data / "private/inputs.json").unlink()
    with pytest.raises(converter.UsageError, match=r"would\n  remove all that came from pages\nNothing"):
        converter.build("repo")
    assert converter.build().removed == 0
