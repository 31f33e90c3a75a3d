"""Includes, links and mentions between the sources of one build."""

import shutil
import subprocess

import pytest

import converter
from tests.repositories import values, write_files

HOME = "https://github.com/acme/reqs"
REQS = f'[[requirements]]\nname = "reqs"\nsource = "reqs"\naddress = "{HOME}"\niri_template = "r/{{id}}"\n'
BOOK = '[[requirements]]\nname = "book"\nsource = "book"\n'
FILES = {
    **{f"reqs/en/requirements/req000{n}.md": f"Rule {n}" for n in range(1, 6)},
    "reqs/en/notes/intro.md": "Intro",
    "book/en/design/loans.md": f'{{% include "git+{HOME}.git/en/requirements/req0001.md" %}}\n'
    '{% include "../../../reqs/en/requirements/req0002.md" %}\n'
    f'{{% include "git+{HOME}.git/en/notes/intro.md" %}}\n',
    "book/en/design/fees.md": f"[It]({HOME}/blob/main/en/requirements/req0003.md), REQ0004",
}
TARGETS = "SELECT DISTINCT ?id { [] rq:target [ dcterms:identifier ?id ] } ORDER BY ?id"


def build(folder, settings, data="data"):
    (folder / "reqs2ttl.toml").write_text(settings)
    return converter.build(config=folder / "reqs2ttl.toml", data=folder / data)


def turtle(data):
    return {path.relative_to(data): path.read_bytes() for path in (data / "ttl").rglob("*.ttl")}


def assert_as_if_fresh(folder, settings):
    build(folder, settings)
    shutil.rmtree(folder / "fresh", ignore_errors=True)
    build(folder, settings, "fresh")
    assert turtle(folder / "data") == turtle(folder / "fresh")


def column(folder, query, name):
    return [row[name].value for row in converter.query(query, data=folder / "data")]


@pytest.mark.parametrize("settings", [REQS + BOOK, BOOK + REQS])
def test_a_source_of_documents_uses_the_requirements_of_another(tmp_path, settings):
    write_files(tmp_path, FILES)
    report = build(tmp_path, settings)
    assert sorted((each.units, each.documents) for each in report.sources) == [(0, 2), (5, 1)]
    assert values(tmp_path / "data", TARGETS) == ["notes/intro", "req0001", "req0002", "req0003", "req0004"]
    assert column(tmp_path, "orphans", "id") == ["req0003", "req0004", "req0005"]
    assert column(tmp_path, "dangling-includes", "href") == []


def test_a_series_that_two_sources_share_is_resolved_by_id(tmp_path):
    write_files(tmp_path, FILES | {"book/en/requirements/req0009.md": "After req0005, before req0077"})
    build(tmp_path, BOOK + REQS)
    assert "req0005" in values(tmp_path / "data", TARGETS)
    assert column(tmp_path, "dangling-links", "href") == ["req0077"]


@pytest.mark.parametrize("is_git", [False, True])
def test_a_change_to_one_source_reaches_the_other(tmp_path, is_git):
    def change(files, settings):
        write_files(tmp_path, files)
        for name in ("reqs", "book") if is_git else ():
            commit_all(tmp_path / name)
        assert_as_if_fresh(
            tmp_path, settings.replace("\nsource", '\nref = "HEAD"\nsource') if is_git else settings
        )

    change(FILES | {"book/en/design/later.md": "UC-001"}, BOOK + REQS)
    change({"reqs/en/requirements/UC-001.md": "A new series"}, BOOK + REQS)
    assert "UC-001" in values(tmp_path / "data", TARGETS)
    change({"book/en/design/loans.md": "No more includes"}, BOOK + REQS)
    change({}, BOOK + REQS.replace("r/{id}", "rule/{id}"))
    change({}, BOOK + "documents_only = true\n")
    assert values(tmp_path / "data", TARGETS) == []


def commit_all(folder):
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Change", "--allow-empty"]):
        subprocess.run(
            ["git", "-c", "user.name=a", "-c", "user.email=a@example.org", *arguments], cwd=folder, check=True
        )


def test_links_to_a_source_that_cannot_be_read_stay(tmp_path):
    write_files(tmp_path, FILES)
    build(tmp_path, BOOK + REQS)
    before = turtle(tmp_path / "data")
    (tmp_path / "reqs").rename(tmp_path / "away")
    with pytest.raises(converter.Reqs2ttlError):
        build(tmp_path, BOOK + REQS)
    assert turtle(tmp_path / "data") == before


def test_a_source_that_loses_all_its_requirements_fails(tmp_path):
    write_files(tmp_path, FILES | {"book/en/requirements/UC-001.md": "Borrow"})
    build(tmp_path, BOOK + REQS)
    shutil.rmtree(tmp_path / "book/en/requirements")
    with pytest.raises(converter.Reqs2ttlError, match="documents_only"):
        build(tmp_path, BOOK + REQS)


def test_a_source_that_refers_to_no_other_is_not_taken_for_documents(tmp_path):
    write_files(tmp_path, {"reqs/en/requirements/req0001.md": "Rule", "book/docs/login.md": "Log in"})
    with pytest.raises(converter.Reqs2ttlError, match="no requirements found"):
        build(tmp_path, BOOK + REQS)


def test_diff_passes_over_a_source_of_documents(tmp_path):
    for files in (FILES, {"reqs/en/requirements/req0001.md": "Rule one"}):
        write_files(tmp_path, files)
        commit_all(tmp_path / "reqs")
        commit_all(tmp_path / "book")
    build(tmp_path, BOOK + REQS)
    assert [change.id for change in converter.diff("HEAD~1", "HEAD", data=tmp_path / "data")] == ["req0001"]
