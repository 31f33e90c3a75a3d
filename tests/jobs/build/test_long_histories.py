"""An update goes on from what the last build made of a long history."""

import random

import pytest

import converter
from converter.requirements import convert
from tests.repositories import Repository, ttl_files

TEXTS = {
    "en": ["Passwords have %d characters", "A password must have at least %d characters", "TODO"],
    "de": ["Passwörter haben %d Zeichen", "Ein Passwort muss mindestens %d Zeichen haben", "TODO"],
}


def file_with(shape, language, text, parent=""):
    if shape == "row":
        rows = f"| ID | Text | Parent |\n|-|-|-|\n| REQ-1 | Logs | |\n| REQ-2 | {text} | {parent} |"
        return {f"{language}/all.md": rows}
    return {f"{language}/REQ-2.md": f"---\nparent: {parent}\n---\n{text}" if parent else text}


def build(repo, shape, data, **options):
    pattern = "{lang}/*.md" if shape == "row" else "{lang}/{id}.md"
    converter.build(repo.path, data=data, pattern=pattern, jobs=1, **options)


def long_history(path, shape):
    repo = Repository(path)
    repo.commit({"en/REQ-1.md": "Logs"} if shape == "file" else file_with(shape, "en", "TODO"))
    for number in range(12):
        for language, texts in TEXTS.items():
            repo.commit(file_with(shape, language, texts[0] % number))
    return repo


@pytest.mark.parametrize("shape", ["file", "row"])
def test_an_update_parses_only_the_new_versions(tmp_path, shape, monkeypatch):
    repo = long_history(tmp_path / "repo", shape)
    build(repo, shape, tmp_path / "data")
    repo.commit(file_with(shape, "en", TEXTS["en"][0] % 99))
    parsed, item_in = [], convert.item_in
    monkeypatch.setattr(convert, "item_in", lambda *given: parsed.append(given[2]) or item_in(*given))
    build(repo, shape, tmp_path / "data")
    assert parsed.count("REQ-2") == 2
    (row,) = converter.query("outdated", data=tmp_path / "data")
    assert "[-11-] {+99+}" in row["words"].value
    build(repo, shape, tmp_path / "data", full=True)
    assert parsed.count("REQ-2") > 24


@pytest.mark.parametrize("shape", ["file", "row"])
def test_updates_equal_a_fresh_build(tmp_path, shape, seed=1):
    repo, chance = long_history(tmp_path / "repo", shape), random.Random(seed)
    for number in range(6):
        for language in chance.choices(list(TEXTS), k=chance.randint(1, 2)):
            text = chance.choice(TEXTS[language]).replace("%d", chance.choice(["3", "11"]))
            repo.commit(file_with(shape, language, text, chance.choice(["", "REQ-1", "REQ-1"])))
        if chance.random() < 0.3:  # which also rewrites history
            build(repo, shape, tmp_path / "data")
            repo.git("commit", "--quiet", "--amend", "--allow-empty", "--message", "[minor]")
        build(repo, shape, tmp_path / "data")
        build(repo, shape, tmp_path / f"fresh{number}")
        assert ttl_files(tmp_path / "data") == ttl_files(tmp_path / f"fresh{number}")
