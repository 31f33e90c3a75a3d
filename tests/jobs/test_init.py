import tomllib

import pytest

import converter
from tests.repositories import ttl_files, values, write_files

IDS = "SELECT ?id { ?r a oslc_rm:Requirement ; dcterms:identifier ?id }"
ITEMS = "- **FR-1**: The door must lock.\n- **FR-2**: The door must open.\n- **FR-3**: It must shut.\n"


@pytest.mark.parametrize(
    "files",
    [
        {"en/req1.md": "The door", "de/req1.md": "Die Tür"},
        {"content/en/a.md": "A", "content/de/a.md": "A", "content/en/b.md": "B", "content/en/README.md": "x"},
        {"4.0/en/a.md": ITEMS, "4.0/de/a.md": ITEMS, "5.0/en/a.md": ITEMS},
        {"1.0/a.md": ITEMS, "2.0/general/a.md": ITEMS},
        {
            "docs/a.md": ITEMS,
            "docs/b.md": ITEMS.replace("FR", "NFR"),
            "docs/tasks.md": ITEMS.replace("FR", "T"),
        },
        {"en/REQ-001.md": "The door", "en/more.md": ITEMS},
        {f"reqs/REQ-00{n}.md": "The door" for n in range(3)} | {"reqs/more.md": ITEMS},
    ],
    ids=["folders", "evident", "scopes", "nested scopes", "left out", "mixed", "mixed and evident"],
)
def test_the_settings_build_what_no_options_do(tmp_path, monkeypatch, files):
    monkeypatch.chdir(tmp_path)
    write_files(tmp_path / "repo", files)
    converter.build("repo", data="guessed")
    converter.init("repo")
    converter.build(data="fixed")
    assert ttl_files(tmp_path / "fixed") == ttl_files(tmp_path / "guessed")


def test_later_files_do_not_change_what_is_read(tmp_path, reqs2ttl):
    write_files(tmp_path, {"doors.md": ITEMS})
    assert "3 requirements" in reqs2ttl("init").stderr
    (table,) = tomllib.loads((tmp_path / "reqs2ttl.toml").read_text())["requirements"]
    assert table == {"source": ".", "pattern": ["doors.md"], "shape": ["paragraph"]}
    write_files(tmp_path, {"requirements.md": ITEMS.replace("door", "gate")})
    assert reqs2ttl("build").returncode == 0
    assert values(tmp_path / "reqs2ttl-data", "SELECT DISTINCT ?p { ?f rq:path ?p }") == ["doors.md"]


def test_nothing_is_written_over_a_file_or_without_requirements(tmp_path, reqs2ttl):
    assert (reqs2ttl("init").returncode, list(tmp_path.iterdir())) == (1, [])
    write_files(tmp_path, {"doors.md": ITEMS, "reqs2ttl.toml": "# mine"})
    assert (reqs2ttl("init").returncode, (tmp_path / "reqs2ttl.toml").read_text()) == (2, "# mine")


@pytest.mark.parametrize("path", ["reqs/{}.md", "docs/{}/srs.md", "en/{}.md"])
def test_files_that_each_count_from_one_get_scopes(tmp_path, monkeypatch, path):
    monkeypatch.chdir(tmp_path)
    write_files(tmp_path, {path.format(name): ITEMS.replace("door", name) for name in ("door", "gate")})
    assert converter.init().requirements == 6
    converter.build(data="data")
    assert values(tmp_path / "data", IDS)[2:4] == ["door/FR-3", "gate/FR-1"]


def test_a_first_translation_with_another_title_renames_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_files(tmp_path, {"en/REQ-001-sign-in.md": "Sign in", "de/REQ-001-sign-in.md": "Anmelden"})
    converter.init()
    write_files(tmp_path, {"en/REQ-002-sign-out.md": "Sign out", "de/REQ-002-abmelden.md": "Abmelden"})
    converter.build(data="data")
    assert "REQ-001-sign-in" in values(tmp_path / "data", IDS)
