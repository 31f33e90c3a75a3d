"""Names that only look like languages."""

import pytest

import converter
from tests.repositories import Repository, values

FILES = "SELECT ?id ?l { ?r a oslc_rm:Requirement; dcterms:identifier ?id; rq:hasSource/rq:language ?l }"
DOOR = "The door must be locked at night"
OFFICE = {
    "hr/salaries.md": "# Salaries\nThey are paid at the end of each month.",
    "it/vpn.md": "# VPN\nConnect before you open the intranet.",
    "hr/onboarding.md": "Welcome to the company",
    "it/onboarding.md": "Fetch your laptop from the help desk",
}
ITALIAN = "La porta deve essere chiusa a chiave durante la notte"


@pytest.mark.parametrize(
    ("prefix", "folder", "pattern"),
    [("", "en/requirements", ()), ("", "en", ()), ("c/", "en", "c/{lang}/{id}.md")],
)
def test_departments_are_no_languages(built, tmp_path, prefix, folder, pattern):
    files = OFFICE | {f"{folder}/door.md": DOOR}
    ask = built({prefix + path: text for path, text in files.items()}, pattern=pattern)
    assert ask(FILES) == [("door", "en")]
    assert ask("SELECT ?l { ?r rq:missingLanguage ?l }") == []
    report = converter.build(tmp_path / "repo", data=tmp_path / "other", pattern=pattern)
    assert report.sources[0].note == "en; not taken for a language: hr, it"


@pytest.mark.parametrize(
    ("path", "text", "settings"),
    [
        ("it/requirements/vpn.md", DOOR, ""),
        ("it/req001.md", DOOR, ""),
        ("it/req002.md", DOOR, ""),
        ("it/porta.md", ITALIAN, ""),
        ("it/vpn.md", "---\nlang: it\n---\nVPN", ""),
        ("it/vpn.md", DOOR, 'languages = ["en", "it"]'),
    ],
)
def test_layout_ids_text_or_the_user_prove_a_language(built, path, text, settings):
    ask = built({"en/requirements/req001.md": DOOR, path: text}, settings)
    assert ask("SELECT ?l { ?f rq:language ?l }") == ["en", "it"]


@pytest.mark.parametrize("languages", [(), "en,de"])
@pytest.mark.parametrize("sibling", ["socket", "door"])
def test_a_dot_in_a_name_is_no_language(built, sibling, languages):
    files = {"socket.io.md": "The server must push events to all clients", f"{sibling}.md": DOOR}
    ask = built(
        files | {f"{sibling}.de.md": DOOR}, pattern=["{id}.md", "{id}.{lang}.md"], languages=languages
    )
    assert ask(FILES) == [(sibling, "de"), (sibling, "en"), ("socket.io", "en")]


def test_departments_alone_are_refused_with_the_way_out(built):
    with pytest.raises(converter.InputError, match="If hr, it stands for a language, name it in --languages"):
        built(OFFICE)


def test_an_edit_can_give_and_take_the_evidence(tmp_path):
    repo = Repository(tmp_path / "repo")
    for text, languages in [(DOOR, ["en"]), (ITALIAN, ["en", "it"]), (DOOR, ["en"])]:
        repo.commit({"en/requirements/door.md": DOOR, "it/porta.md": text})
        converter.build(repo.url, data=tmp_path / "data")
        assert values(tmp_path / "data", "SELECT ?l { ?f rq:language ?l }") == languages
