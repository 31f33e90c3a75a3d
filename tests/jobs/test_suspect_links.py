import pytest

import converter
from tests.repositories import Repository, ttl_files, values

PARENT, CHILD = "The door closes within ten seconds.", "The motor turns at full speed."
LATER = "The door closes within two seconds."


def whole_files(parent, child):
    return {"en/REQ-001.md": parent, "en/REQ-002.md": f"---\nparent: REQ-001\n---\n{child}"}


def table(parent, child):
    rows = f"| REQ-001 | {parent} | |\n| REQ-002 | {child} | REQ-001 |\n| REQ-003 | It shall stop. | |\n"
    return {"requirements.md": "| ID | Requirement | Parent |\n|-|-|-|\n" + rows}


@pytest.fixture
def project(tmp_path):
    return Repository(tmp_path / "project")


def suspects(project, settings="", data="data"):
    config, data = project.path.parent / "reqs2ttl.toml", project.path.parent / data
    config.write_text(f'[[requirements]]\nsource = "{project.url}"\nlanguage_check = false\n{settings}')
    converter.build(config=config, data=data)
    return sorted(row[:2] for row in values(data, "suspect-links"))


@pytest.mark.parametrize("files", [whole_files, table])
def test_a_child_is_suspect_from_its_parents_rewording_until_its_own(project, files, tmp_path):
    steps = [
        (PARENT, CHILD, False),
        ("The **door** closes  within ten seconds!", CHILD, False),
        (LATER, CHILD, True),
        (LATER, "The motor turns at ful speed.", True),
        (PARENT, "The motor turns at ful speed.", False),
        (LATER, "The motor turns at ful speed.", True),
        (LATER, "The motor turns at twice that speed.", False),
        (PARENT, "The motor turns at twice that speed.", True),
        ("The door shuts.", "The motor turns.", False),
    ]
    for parent, child, is_suspect in steps:
        project.commit(files(parent, child))
        assert suspects(project) == [("REQ-002", "REQ-001")] * is_suspect, (parent, child)
    suspects(project, data="fresh")
    assert ttl_files(tmp_path / "data") == ttl_files(tmp_path / "fresh")


@pytest.mark.parametrize("files", [whole_files, table])
def test_only_an_edit_in_proportion_answers_the_parents(project, files):
    longer = "The door closes within 5 seconds, unless a person, a pet or a parcel stands in its way."
    steps = [
        ("The door closes within 10 seconds.", "The motor runs for 10 seconds.", False),
        ("The door closes within 5 seconds.", "The motor runs for 10 seconds.", True),
        ("The door closes within 5 seconds.", "The left drive runs for 10 seconds.", True),
        ("The door closes within 5 seconds.", "The left drive runs for 5 seconds.", False),
        (longer, "The left drive runs for 5 seconds.", True),
        (longer, "The right drive runs for 5 seconds.", True),
        (longer, "The right drive runs for 5 seconds, if not blocked.", False),
    ]
    for parent, child, is_suspect in steps:
        project.commit(files(parent, child))
        assert suspects(project) == [("REQ-002", "REQ-001")] * is_suspect, (parent, child)


def test_check_names_the_link_until_the_child_is_accepted(project, tmp_path):
    project.commit(whole_files(PARENT, CHILD))
    project.commit({"en/REQ-001.md": LATER})
    project.git("tag", "reviewed")
    suspects(project)
    found = converter.check(data=tmp_path / "data").findings
    assert [(each.code, each.path, each.line) for each in found] == [("suspect-link", "en/REQ-002.md", 2)]
    accepted = 'accepted = { REQ-002 = "reviewed" }'
    assert suspects(project, accepted) == []
    project.commit({"en/REQ-001.md": "The door never closes."})
    assert suspects(project, accepted) == [("REQ-002", "REQ-001")]


def test_minor_edits_translations_and_other_links_raise_no_suspicion(project):
    others = {"en/REQ-003.md": "---\ndepends_on: REQ-004\n---\nSee REQ-004.", "en/REQ-004.md": "It beeps."}
    project.commit(whole_files(PARENT, CHILD) | others)
    project.commit({"de/REQ-001.md": "Die Tür schließt."})
    project.commit({"de/REQ-001.md": "Die Tür schließt in zehn Sekunden.", "en/REQ-004.md": "It is silent."})
    project.commit({"en/REQ-001.md": LATER})
    project.git("commit", "--amend", "-m", "Mend a slip [minor]")
    assert suspects(project) == []


def test_to_cover_the_new_revision_clears_the_link(project):
    text = "# A\n`req~a~{}`\n\n{}\n\n# B\n`dsn~b~1`\n\nIt turns.\n\nCovers:\n* `req~a~{}`\n"
    project.commit({"spec.md": text.format(1, PARENT, 1)})
    project.commit({"spec.md": text.format(2, LATER, 1)})
    assert suspects(project) == [("dsn~b", "req~a")]
    project.commit({"spec.md": text.format(2, LATER, 2)})
    assert suspects(project) == []


def test_between_repositories_the_dates_decide(project, tmp_path, monkeypatch):
    system = Repository(tmp_path / "system")
    other = f'[[requirements]]\nsource = "{system.url}"'

    def commit(repository, files, day):
        monkeypatch.setattr(repository, "_commits", day)
        repository.commit(files)

    commit(system, {"en/SYS-001.md": PARENT}, 0)
    commit(system, {"en/SYS-001.md": LATER}, 1)
    commit(project, {"en/REQ-002.md": f"---\nparent: SYS-001\n---\n{CHILD}"}, 2)
    assert suspects(project, other) == []
    commit(system, {"en/SYS-001.md": "The door stays open."}, 3)
    assert suspects(project, other) == [("REQ-002", "SYS-001")]
    commit(project, {}, 4)
    project.git("tag", "reviewed")
    assert suspects(project, f'accepted = {{ REQ-002 = "reviewed" }}\n{other}') == []
