"""The rule for outdated translations, on real histories."""

import pytest

import converter
from tests.repositories import Repository, ttl_files, values

EN, DE, FR = "en/req1.md", "de/req1.md", "fr/req1.md"
ENGLISH, GERMAN = "The user's password has at least 8 characters", "Das Paswort hat mindestens 8 Zeichen"
LONGER = ENGLISH + ", and must be changed after every known leak"


class Project(Repository):
    def build(self, settings="", data="data", source=None):
        config = self.path.parent / "reqs2ttl.toml"
        config.write_text(f'[[requirements]]\nsource = "{source or self.url}"\n{settings}')
        self.data = self.path.parent / data
        converter.build(config=config, data=self.data, jobs=1)

    def outdated(self, settings="", **options):
        self.build(settings, **options)
        rows = converter.query("outdated", data=self.data)
        return [f"{row['id'].value} {row['language'].value}" for row in rows]

    def commit_saying(self, message, files):
        self.commit(files)
        self.git("commit", "--quiet", "--amend", "--message", message)


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "repo")


@pytest.fixture
def translated(project):
    project.commit({EN: ENGLISH})
    project.commit({DE: GERMAN})
    return project


def table(*rows, header="| ID | Requirement | CWE |"):
    return "\n".join(
        [header, "|---|---|---|", *(f"| **REQ-{n}** | {row} |" for n, row in enumerate(rows, 1))]
    )


def test_the_original_is_the_first_with_a_text_of_its_own(project):
    project.commit({EN: "TODO", FR: "Das Passwort muss für alle Benutzer geheim sein"})
    project.commit({DE: GERMAN})
    project.commit({EN: ENGLISH, FR: "Le mot de passe a au moins 8 caractères"})
    project.commit({EN: "Each password is 8 characters long or longer"})
    assert project.outdated() == []
    project.commit({DE: GERMAN + " und ist geheim"})
    assert project.outdated() == ["req1 en", "req1 fr"]


def test_a_reverted_edit_marks_nothing_unless_it_was_translated(translated):
    translated.commit({EN: LONGER})
    translated.commit({EN: ENGLISH.upper().replace("'", "\u2019") + "."})
    assert translated.outdated() == []
    translated.commit({EN: LONGER, DE: GERMAN + " und wird nach jedem Leck geändert"})
    translated.commit({EN: ENGLISH})
    assert translated.outdated() == ["req1 de"]


@pytest.mark.parametrize("is_tie", [False, True])
def test_a_spelling_fix_does_not_clear_the_mark(project, is_tie):
    project.commit({EN: ENGLISH} | ({DE: GERMAN} if is_tie else {}))
    project.commit({DE: GERMAN})
    project.commit({EN: ENGLISH.replace("8", "12")})
    project.commit({DE: GERMAN.replace("Paswort", "Passwort")})
    assert project.outdated() == ["req1 de"]
    project.commit({DE: "Das Passwort hat mindestens 12 Zeichen"})
    assert project.outdated() == []


def test_in_a_tie_catching_up_marks_nothing_and_the_default_language_is_shown(project):
    project.commit({EN: ENGLISH, DE: GERMAN, FR: "Le mot de passe a au moins 8 caractères"})
    project.commit({EN: ENGLISH.replace("8", "12"), DE: GERMAN.replace("8", "12")})
    assert project.outdated() == ["req1 fr"]
    assert converter.query("outdated", data=project.data)[0]["original"].value == "en"
    project.commit({FR: "Le mot de passe a au moins 12 caractères"})
    assert project.outdated() == []


def test_a_merged_minor_commit_counts_in_a_source_that_is_a_subfolder(project):
    project.commit({f"docs/{EN}": ENGLISH, f"docs/{DE}": GERMAN})
    project.git("switch", "-c", "topic")
    project.commit_saying("[minor]", {f"docs/{EN}": LONGER})
    project.git("switch", "main")
    project.git("merge", "--no-ff", "topic", "-m", "Merge")
    assert project.outdated(source=project.path / "docs") == []


def test_small_edits_add_up(translated):
    translated.commit({EN: LONGER})
    translated.commit({DE: GERMAN + " und"})
    assert translated.outdated() == ["req1 de"]
    translated.commit({DE: GERMAN + " und wird geändert"})
    assert translated.outdated() == []


def test_a_minor_commit_marks_nothing_and_clears_nothing(translated):
    translated.commit_saying("Reword\n\n[Minor]", {EN: ENGLISH.replace("has", "contains")})
    assert translated.outdated() == []
    translated.commit({EN: LONGER})
    translated.commit_saying("Typo [minor]", {EN: LONGER.replace("every", "each")})
    assert translated.outdated() == ["req1 de"]


def test_minor_commits_on_a_merged_branch_count_row_by_row(project, tmp_path):
    english = ["The door must be red | 1", "The wall must be blue | 2", "The roof must be flat | 3"]
    project.commit({"en/spec.md": table(*english)})
    project.commit({"de/spec.md": table("Die Tür muss rot sein | 1", "Sie ist blau | 2", "Es ist flach | 3")})
    project.build()
    project.git("switch", "-c", "topic")
    project.commit_saying("[minor]", {"en/spec.md": table("A door must be red | 1", *english[1:])})
    project.commit({"en/spec.md": table("A door must be red | 1", english[1], "The roof must be flat | 4")})
    project.git("switch", "main")
    project.git("merge", "--no-ff", "topic", "-m", "Merge")
    assert project.outdated() == ["REQ-3 de"]
    (row,) = converter.query("outdated", data=project.data)
    assert [row[key].value for key in ("line", "was", "now", "words")] == [
        "5",
        "The roof must be flat\nCWE: 3",
        "The roof must be flat\nCWE: 4",
        "The roof must be flat CWE: [-3-] {+4+}",
    ]
    project.build(data="fresh")
    assert ttl_files(tmp_path / "fresh") == ttl_files(tmp_path / "data")
    project.git("config", "uploadpack.allowFilter", "true")
    project.git("clone", "--filter=tree:0", "--single-branch", project.url, tmp_path / "partial")
    assert project.outdated(data="third", source=tmp_path / "partial") == ["REQ-3 de"]


def test_accepted_names_one_language_and_a_merged_commit(translated):
    translated.commit({FR: "Le mot de passe a au moins 8 caractères"})
    translated.git("switch", "-c", "topic")
    commit = translated.commit({EN: LONGER})
    translated.git("switch", "main")
    translated.git("merge", "--no-ff", "topic", "-m", "Merge")
    assert translated.outdated(f'accepted.req1.DE = "{commit}"') == ["req1 fr"]
    with pytest.raises(converter.InputError, match=r"accepted\.req1\.es.*no such language"):
        translated.build(f'accepted.req1.es = "{commit}"')


def test_a_parts_status_counts_in_its_requirements_and_in_coverage(translated):
    translated.commit({"en/req1/ac1.md": "A short one is refused"})
    translated.commit({"de/req1/ac1.md": "Ein kurzes wird abgelehnt"})
    translated.commit({"en/req1/ac1.md": "A short one is refused and logged"})
    assert translated.outdated() == ["req1/ac1 de"]
    own = (
        "SELECT ?s { ?r a oslc_rm:Requirement ; rq:hasSource [ rq:language 'de' ; rq:translationStatus ?s ] }"
    )
    assert values(translated.data, own) == ["Outdated"]
    assert converter.status(data=translated.data).coverage[0] == converter.Coverage("de", 1, 1, 0, 1, 0, 0)


def test_coverage_adds_up_with_stray_and_empty_texts(translated):
    stray = "Die Tür muss für alle Benutzer offen sein"
    translated.commit({"en/req2.md": stray, "en/req3.md": "It is locked", "de/req3.md": ""})
    translated.build()
    assert converter.status(data=translated.data).coverage == [
        converter.Coverage("de", 3, 1, 1, 0, 1, 1),
        converter.Coverage("en", 3, 2, 2, 0, 1, 0),
    ]


def test_a_reverted_translation_is_outdated_again_until_the_original_is_reverted_too(translated):
    translated.commit({EN: LONGER})
    translated.commit({DE: GERMAN + " und wird nach jedem Leck geändert"})
    translated.commit({DE: GERMAN})
    assert translated.outdated() == ["req1 de"]
    translated.commit({EN: ENGLISH})
    assert translated.outdated() == []


def test_an_edit_that_keeps_a_replaced_number_in_its_own_notation_clears_nothing(project):
    project.commit({EN: "At most 1,000 users are served"})
    project.commit({DE: "Höchstens 1.000 Nutzer werden bedient"})
    project.commit({EN: "At most 2,000 users are served"})
    project.commit({DE: "Höchstens 1.000 Kunden werden bedient"})
    assert project.outdated() == ["req1 de"]


def test_a_file_that_is_deleted_and_restored_keeps_its_past(translated):
    translated.commit({EN: LONGER})
    for path, text in ((EN, LONGER), (DE, GERMAN)):
        translated.commit({path: None, "en/req2.md": "Logs are kept", "de/req2.md": "Logs bleiben"})
        translated.build()
        translated.commit({path: text})
        assert translated.outdated() == ["req1 de"]


ROWS = 'pattern = "{lang}/*.md"'


def test_rows_keep_their_past_over_a_broken_table(project):
    project.commit({"en/all.md": table(f"{ENGLISH} | 1", "Logs are kept | 2")})
    german = table(f"{GERMAN} | 1", "Logs bleiben | 2")
    project.commit({"de/all.md": german})
    project.commit({"en/all.md": table(f"{LONGER} | 1", "Logs are kept | 2")})
    project.commit({"de/all.md": "Anforderungen"})
    project.commit({"de/all.md": german})
    assert project.outdated(ROWS) == ["REQ-1 de"]


@pytest.mark.parametrize("english", [ENGLISH.replace("least", "most"), ENGLISH.replace("has", "had")])
def test_a_cell_that_changes_in_all_languages_does_not_clear_the_text(project, english):
    def rows(text, cwe):
        return table(f"{text} | {cwe}", "Logs | 2")

    project.commit({"en/all.md": rows(ENGLISH, 16)})
    project.commit({"de/all.md": rows(GERMAN, 16)})
    project.commit({"en/all.md": rows(english, 16)})
    project.commit({"en/all.md": rows(english, 521), "de/all.md": rows(GERMAN, 521)})
    assert project.outdated(ROWS) == ["REQ-1 de"]
    project.commit({"de/all.md": rows(GERMAN.replace("mindestens", "höchstens"), 521)})
    assert project.outdated(ROWS) == []


def test_a_minor_edit_adds_nothing_to_what_a_translator_owes(translated):
    translated.commit({EN: ENGLISH.replace("8", "12")})
    translated.commit_saying(
        "[minor]", {EN: "Each password that someone picks is 12 or more characters long"}
    )
    assert translated.outdated() == ["req1 de"]
    translated.commit({DE: GERMAN.replace("8", "12")})
    assert translated.outdated() == []
