ENGLISH = "The system keeps a record of each loan"
GERMAN = "Das System führt über jede Ausleihe ein Protokoll"
CONTENT = "SELECT ?t { ?r rq:hasContent ?t }"
UNTRANSLATED = "SELECT ?p { ?f rq:translationStatus rq:Untranslated; rq:path ?p }"


def test_german_in_the_english_folder_is_not_called_english(built):
    ask = built({"en/a.md": f"{GERMAN} an", "de/a.md": GERMAN})
    assert ask(CONTENT) == [f"{GERMAN}@de"]
    assert ask(UNTRANSLATED) == ["en/a.md"]
    assert ask("SELECT ?m { <requirement/a#en> rq:markdown ?m }") == [f"{GERMAN} an"]


def test_a_stray_text_speaks_for_its_language_where_no_other_does(built):
    assert built({"en/a.md": GERMAN, "de/a.md": ENGLISH})(CONTENT) == [f"{GERMAN}@de", f"{ENGLISH}@en"]


def test_a_word_or_a_term_keeps_its_folders_language(built):
    ask = built({"de/a.md": "Bookmarks", "de/b.md": "Continuous Integration", "en/c.md": "Java"})
    assert ask(UNTRANSLATED) == []


def test_code_does_not_make_a_text_english(built):
    code = "```\n" + "if the user is not in the list then return the error to the caller\n" * 9 + "```"
    assert built({"de/a.md": f"{GERMAN}\n{code}", "en/a.md": ENGLISH})(UNTRANSLATED) == []


def test_only_the_repositorys_languages_are_candidates(built):
    assert built({"en/a.md": GERMAN})(CONTENT) == [f"{GERMAN}@en"]


def test_other_languages_are_told_apart_but_not_their_variants(built):
    portuguese = "O sistema guarda um registo de cada empréstimo"
    ask = built(
        {
            "en/a.md": "系统会记录每一次借阅",
            "zh/a.md": ENGLISH,
            "pt/a.md": portuguese,
            "pt_BR/a.md": portuguese,
        }
    )
    assert ask(UNTRANSLATED) == ["en/a.md", "zh/a.md"]


def test_front_matter_overrules_only_where_it_differs_from_the_folder(built):
    ask = built(
        {"en/a.md": "---\nlang: de\n---\nJava", "en/b.md": f"---\nlang: en\n---\n{GERMAN}", "de/c.md": "x"}
    )
    assert ask(CONTENT) == [f"{GERMAN}@de", "Java@de", "x@de"]


def test_the_settings_fix_a_language_or_turn_the_check_off(built):
    files = {"en/a.md": GERMAN, "en/b.md": GERMAN, "de/c.md": GERMAN}
    assert built(files, 'file_languages = { "en/a.md" = "en" }')(UNTRANSLATED) == ["en/b.md"]
    assert built(files, "language_check = false")(UNTRANSLATED) == []
