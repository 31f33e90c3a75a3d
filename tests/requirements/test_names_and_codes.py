"""IDs before a title, the language of unmarked files, and codes that are no language's."""

import pytest

import converter
from converter.requirements.identifiers import id_shape, without_title
from converter.requirements.languages.detection import real_language
from tests.repositories import write_files

IDS = "SELECT ?id { ?r a oslc_rm:Requirement ; dcterms:identifier ?id } ORDER BY ?id"
TAGS = "SELECT DISTINCT (LANG(?text) AS ?tag) { ?r rq:hasContent ?text } ORDER BY ?tag"
REFERRED = "SELECT ?id { [] dcterms:references [ dcterms:identifier ?id ] } ORDER BY ?id"
TITLED = {
    "en/requirements/REQ-001-sign-in.md": "Sign in",
    "en/requirements/REQ-001-sign-in/test.md": "Try it",
    "en/requirements/REQ-002-2fa.md": "After REQ-001",
    "en/requirements/REQ-003_sign-out.md": "[Undoes](REQ-002-2fa.md)",
}


@pytest.mark.parametrize(
    ("name", "identifier"),
    [
        ("REQ-001-sign-in", "REQ-001"),
        ("SYS2-REQ-014 Anmeldung", "SYS2-REQ-014"),
        ("FR-1.2_ログイン", "FR-1.2"),
        ("a/req0114-3d-view", "a/req0114"),
        ("0007-use-git", "0007"),
        ("REQ-001", "REQ-001"),
        ("REQ-1-2", "REQ-1-2"),
        ("sign-in", "sign-in"),
    ],
)
def test_the_id_before_a_title(name, identifier):
    assert without_title(name) == identifier


@pytest.mark.parametrize(
    ("more", "settings"),
    [({"de/requirements/REQ-001-anmeldung.md": "Anmeldung"}, ""), ({}, 'id_from = "prefix"')],
)
def test_files_with_translated_titles_are_one_requirement(built, more, settings):
    ask = built(TITLED | more, settings)
    assert (ask(IDS), ask(REFERRED)) == (["REQ-001", "REQ-002", "REQ-003"], ["REQ-001", "REQ-002"])
    assert ask(TAGS) == ["de", "en"][not more :]


def test_a_pattern_can_leave_the_title_out(built):
    ask = built(TITLED, 'pattern = ["{lang}/requirements/{id}-*.md"]\nexclude = ["test.md", "*_*"]')
    assert (ask(IDS), ask(REFERRED)) == (["REQ-001", "REQ-002"], ["REQ-001"])


@pytest.mark.parametrize(
    ("more", "settings"),
    [({}, ""), ({"de/requirements/REQ-001-anmeldung.md": "Anmeldung"}, 'id_from = "name"')],
)
def test_names_stay_whole_otherwise(built, more, settings):
    assert "REQ-001-sign-in" in built(TITLED | more, settings)(IDS)


def test_titles_before_a_number_make_no_series():
    names = [
        f"search-loan-fee-{'abcdefghijklmnopqrstuvwxyz'[n % 26] * (n // 26 + 1)}-{1000 + n}"
        for n in range(400)
    ]
    assert id_shape([*names, "REQ-001"], {}) == id_shape([*names[1:], "REQ-001"], {})
    assert list(id_shape([*names, "REQ-001"], {}).series) == ["req-"]


def test_series_that_start_alike_are_told_apart():
    shape = id_shape(["R-001", "REQ-001", "REQ-A-001", "REQ0001", "S-001"], {})
    found = shape.mention.findall("r-002 REQ-003 REQ-A-004 RE-001 REQ001 REQ0005 S-006")
    assert found == ["r-002", "REQ-003", "REQ-A-004", "REQ0005", "S-006"]


TEXTS = {
    "de": "Das System muss jede Ausleihe mit der Nummer und dem Datum speichern.",
    "ja": "システムはすべての貸出を記録しなければならない。",
    "fr": "Le système doit enregistrer chaque prêt avec la date et le numéro du lecteur.",
    "en": "Door sensor calibration",
}


@pytest.mark.parametrize("language", TEXTS)
def test_files_that_name_no_language_are_in_that_of_their_text(built, language):
    files = {f"docs/r{n}.md": TEXTS[language] for n in range(3)} | {"docs/r9.md": "Java"}
    assert built(files, 'pattern = ["docs/{id}.md"]')(TAGS) == [language]


@pytest.mark.parametrize("language", ["de", "ja"])
def test_so_are_many_requirements_in_a_file(built, language):
    items = "".join(f"- **FR-00{n}**: {TEXTS[language]}\n" for n in range(1, 5))
    assert built({"requirements.md": items})(TAGS) == [language]


def test_a_german_original_stands_beside_its_english_translation(built):
    files = {"rule.md": TEXTS["de"], "rule.en.md": "The system shall record each loan."}
    assert built(files, 'pattern = ["{id}.md", "{id}.{lang}.md"]')(TAGS) == ["de", "en"]


@pytest.mark.parametrize("settings", ['default_language = "en"', "language_check = false"])
def test_the_settings_overrule_the_text(built, settings):
    assert built({"rule.md": TEXTS["de"]}, f'pattern = ["{{id}}.md"]\n{settings}')(TAGS) == ["en"]


@pytest.mark.parametrize(
    ("text", "folder", "language"),
    [
        ("利用者認証機能", "ja", "ja"),
        ("貸出期間延長\n最大二週間", "ja", "ja"),
        ("用户登录", "zh", "zh"),
        ("最大文字数", "zh", "zh"),
        ("系统必须记录每一次借阅", "ja", "zh"),
        ("系統必須記錄每一次借閱的日期與讀者", "ja", "zh"),
        (TEXTS["ja"], "zh", "ja"),
    ],
)
def test_kanji_alone_do_not_make_a_text_chinese(text, folder, language):
    assert real_language(text, folder, ("en", "ja", "zh")) == language


GREEK = "Το σύστημα καταγράφει κάθε δανεισμό βιβλίου."


@pytest.mark.parametrize(
    ("original", "translation", "pattern"),
    [
        ("rule.md", "rule.gr.md", ["{id}.md", "{id}.{lang}.md"]),
        ("rule.md", "rule.gre.md", ["{id}.md", "{id}.{lang}.md"]),
        ("en/requirements/rule.md", "gr/requirements/rule.md", []),
    ],
)
def test_an_unknown_code_is_named_and_can_be_mapped(built, tmp_path, original, translation, pattern):
    code = "gre" if "gre" in translation else "gr"
    write_files(tmp_path / "repo", {original: "Each loan is recorded.", translation: GREEK})
    report = converter.build(tmp_path / "repo", data=tmp_path / "first", pattern=pattern)
    (finding,) = report.findings
    assert (report.sources[0].units, finding.code, finding.path) == (1, "unknown-language", translation)
    assert f'language_codes = {{ {code} = "el" }}' in finding.message
    assert finding in converter.check(data=tmp_path / "first").findings
    ask = built({}, f'pattern = {pattern}\nlanguage_codes = {{ {code} = "el" }}')
    assert (ask(IDS), ask(TAGS)) == (["rule"], ["el", "en"])


def test_english_examples_do_not_hide_the_language_of_an_unknown_code(tmp_path):
    example = "The desk shall record each loan that it makes, and any of the fees."
    files = {"rule.md": example, "rule.gre.md": f"{GREEK} {GREEK}\n\n```\n{example}\n```\n"}
    options = {"pattern": ["{id}.md", "{id}.{lang}.md"], "languages": ["en"], "data": tmp_path / "data"}
    (finding,) = converter.build(write_files(tmp_path / "repo", files), **options).findings
    assert finding.message.endswith('set language_codes = { gre = "el" }, and add "el" to languages')


def test_a_suffix_that_is_no_language_stays_in_the_id(built):
    files = {"node.md": "A node of the cluster", "node.js.md": "The server runs on this platform"}
    assert built(files, 'pattern = ["{id}.md", "{id}.{lang}.md"]')(IDS) == ["node", "node.js"]


def test_a_link_to_another_page_of_the_site_is_no_reference(built):
    files = {
        "_articles/legal.md": "[a](/notices/) [b](../about/) [c](/terms/) [d](/metrics/) [e](/gone/)",
        "_articles/metrics.md": "Metrics",
        "docs/metrics.md": "Not that one",
        "notices.md": "Notices",
        "about/index.html": "About",
        "pages/t.md": "---\npermalink: /terms/\n---\nTerms",
    }
    ask = built(files, 'pattern = ["_articles/{id}.md"]')
    assert ask("SELECT ?href { [] a rq:Reference ; rq:href ?href } ORDER BY ?href") == ["/gone/", "/metrics/"]
    assert "file/notices.md" in ask("SELECT (STR(?url) AS ?u) { [] rq:linksTo ?url }")


def test_init_writes_down_what_the_names_and_texts_told(tmp_path, monkeypatch):
    write_files(tmp_path, {f"one/REQ-00{n}.md": TEXTS["de"] for n in range(1, 4)})
    write_files(tmp_path / "two", TITLED | {"de/requirements/REQ-001-anmeldung.md": "Anmeldung"})
    for source, line in (("one", 'default_language = "de"'), ("two", 'id_from = "prefix"')):
        monkeypatch.chdir(tmp_path / source)
        converter.init()
        assert line in (tmp_path / source / "reqs2ttl.toml").read_text().splitlines()
