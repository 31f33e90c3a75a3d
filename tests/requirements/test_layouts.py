import pytest

from converter import InputError, UsageError

FILES = "SELECT ?id ?l { ?r a oslc_rm:Requirement; dcterms:identifier ?id; rq:hasSource/rq:language ?l }"


def texts(*paths):
    return dict.fromkeys(paths, "Text")


def test_language_folders_are_found_in_any_spelling(built):
    ask = built(texts("en/requirements/a.md", "DE/Requirements/A.MD", "pt_BR/a.md", "img/a.md", "to-do/a.md"))
    assert ask(FILES) == [("a", "de"), ("a", "en"), ("a", "pt-br")]


def test_only_requirements_are_read(built):
    files = texts("en/requirements/a.md", "en/requirements/README.md", "en/b.md", "en/requirements/._a.md")
    ask = built(files | texts("de/a.md", "de/SUMMARY.md", "de/License.md", "de/synthesis/c.md"))
    assert ask(FILES) == [("a", "de"), ("a", "en")]


def test_langs_md_names_the_folders(built):
    listing = "* [English](english/)\n* [Deutsch](de/)\n<!-- * [Italiano](it) -->"
    ask = built(texts("english/a.md", "de/a.md", "it/a.md") | {"LANGS.md": listing})
    assert ask(FILES) == [("a", "de"), ("a", "en")]


def test_files_in_a_requirements_folder_are_its_parts(built):
    ask = built(
        texts("en/requirements/req1.md", "en/requirements/req1/ac1.md", "en/requirements/more/req2.md")
    )
    assert ask(FILES) == [("req1", "en"), ("req2", "en")]
    assert ask("SELECT ?id { <requirement/req1> dcterms:hasPart/dcterms:identifier ?id }") == ["req1/ac1"]


@pytest.mark.parametrize(
    ("pattern", "paths"),
    [
        ("content/{lang}/{id}.md", ["content/en/x/a b.md", "content/zh_cn/x/a b.md", "content/img/x/a b.md"]),
        ("docs/{id}.{lang}.md", ["docs/x/a b.en.md", "docs/x/a b.zh-CN.md", "docs/x/a b.old.md"]),
        ("docs.{lang}/{id}.md", ["docs.en/x/a b.md", "docs.zh_CN/x/a b.md", "docs.bak/x/a b.md"]),
    ],
)
def test_a_pattern_finds_only_real_languages_and_is_suggested(built, pattern, paths):
    with pytest.raises(InputError, match="no requirements found") as refusal:
        built(texts(*paths))
    assert f"--pattern '{pattern}'" in str(refusal.value)
    assert built({}, pattern=pattern)(FILES) == [("x/a b", "en"), ("x/a b", "zh-cn")]


def test_a_pattern_without_a_language_loses_to_one_with_it(built):
    files = texts("d/a.md", "d/a.de.md", "d/b.md", "d/b.en.md", "d/drafts/c.md")
    ask = built(files, pattern=["d/{id}.md", "d/{id}.{lang}.md"], exclude="drafts")
    assert ask("SELECT ?p { ?f rq:path ?p }") == ["d/a.de.md", "d/a.md", "d/b.en.md"]


def test_the_default_language_can_be_set(built):
    assert built(texts("a.md"), 'pattern = "{id}.md"\ndefault_language = "de"')(FILES) == [("a", "de")]


def test_languages_narrows_and_announces(built):
    ask = built(texts("en/a.md", "de/a.md"), languages="en,fr")
    assert ask(FILES) == [("a", "en")]
    assert ask("SELECT ?l { ?r rq:missingLanguage ?l }") == ["fr"]


def test_an_id_may_hold_any_character(built, tmp_path):
    names = ["Größe", "50% [x]^#?", "a\\b", "line\nbreak", "ä" * 125, "..", "a.ttl"]
    ask = built(texts(*(f"en/{name}.md" for name in names), "de/Gro\u0308ße.md"), pattern="{lang}/{id}.md")
    assert ask(FILES) == sorted([("Größe", "de"), *((name, "en") for name in names)])
    assert len(list((tmp_path / "data/ttl").iterdir())) == len(names)


def test_the_id_can_come_from_the_content(built):
    files = {
        "en/login.md": "---\nid: R-001\n---\nLogin",
        "de/anmeldung.md": "* [R-001](anmeldung.md) Anmeldung",
        "en/other.md": "See [it](login.md)",
    }
    ask = built(files, id_from="content")
    assert ask(FILES) == [("R-001", "de"), ("R-001", "en"), ("other", "en")]
    assert ask("SELECT ?t { <requirement/R-001> dcterms:title ?t }") == ["Anmeldung@de", "Login@en"]
    assert ask("SELECT ?t { ?r dcterms:references ?t }") == ["requirement/R-001"]


def test_the_number_is_a_string_with_its_zeros(built):
    ask = built(texts("en/req0114.md", "en/SYS2-1.10.md", "en/k8s.md", "en/login.md", "en/05-iso-27001.md"))
    assert ask("SELECT ?n { ?r rq:hasId ?n FILTER(DATATYPE(?n) = xsd:string) }") == [
        "0114",
        "05",
        "1.10",
        "k8s",
        "login",
    ]


def test_a_template_shapes_the_iris(built):
    ask = built(
        texts("en/req0114.md"), 'iri_template = "resource/{number}#this"', base_iri="https://x.example/r"
    )
    assert ask("SELECT * { ?r rq:hasSource ?f }") in (
        [("https://x.example/r/resource/0114#this", "https://x.example/r/resource/0114#en")],
        [("https://x.example/r/resource/0114#en", "https://x.example/r/resource/0114#this")],
    )
    with pytest.raises(InputError, match=r"already the IRI of ttl/req0114\.ttl"):
        built(
            texts("en/sys0114.md"), 'iri_template = "resource/{number}#this"', base_iri="https://x.example/r"
        )


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('patern = "x"', "unknown key 'patern'. Did you mean 'pattern'"),
        ('pattern = "{scope}/{id}.md"', "either {id} or {scope}"),
        ('languages = ["klingon"]', "not a language code"),
        ('language_check = "no"', "must be true or false"),
        ('iri_template = "r#{id}"', "before any #"),
        ('ref = "--upload-pack=x"', "no branch, tag or commit"),
        ('name = "../x"', "only letters"),
        ('address = "https://u:${NOT_SET_ANYWHERE}@h/"', "NOT_SET_ANYWHERE"),
        ("name = \n", "line 3"),
    ],
)
def test_wrong_settings_are_named(built, settings, message):
    with pytest.raises(UsageError) as refusal:
        built(texts("en/a.md"), settings)
    assert message in str(refusal.value)


def test_a_requirement_may_be_called_license(built):
    assert built(texts("en/requirements/license.md", "en/requirements/SUMMARY.md"))(FILES) == [
        ("license", "en")
    ]


def test_a_translation_without_an_id_follows_its_namesake(built):
    ask = built({"en/a.md": "---\nid: R-1\n---\nx", "de/a.md": "y"}, id_from="content")
    assert ask(FILES) == [("R-1", "de"), ("R-1", "en")]
