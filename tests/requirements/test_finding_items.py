"""Which files are read for their items, and in which scopes and languages."""

import pytest

import converter
from converter import InputError
from tests.repositories import values, write_files
from tests.requirements.files_of_many import IDS, KIRO, findings, listed


@pytest.mark.parametrize(
    ("files", "identifiers"),
    [
        ({"README.md": listed("FR-1", "FR-2")}, ["FR-1", "FR-2"]),
        (
            {"4.0/en/a.md": listed("R-1", "R-2"), "5.0/en/a.md": listed("R-1")},
            ["4.0/R-1", "4.0/R-2", "5.0/R-1"],
        ),
        (
            {"specs/001-cart/spec.md": listed("FR-1"), "specs/001-cart/plan.md": listed("FR-7")},
            ["001-cart/FR-1"],
        ),
        (
            {f"{package}specs/001-cart/spec.md": listed("FR-1") for package in ("", "web/")},
            ["001-cart/FR-1", "web/specs/001-cart/FR-1"],
        ),
        ({"docs/specs/001-cart/spec.md": listed("FR-1")}, ["001-cart/FR-1"]),
        (
            {"web/.kiro/specs/cart/requirements.md": KIRO},
            ["web/.kiro/specs/cart/1", "web/.kiro/specs/cart/1.1"],
        ),
        ({"srs.md": "R 1.1: It must lock.\n\nR 1.2: It must open.\n"}, ["R 1.1", "R 1.2"]),
        ({"001-cart/spec.md": listed("FR-1")}, ["001-cart/FR-1"]),
        ({".kiro/specs/tasks/requirements.md": KIRO}, ["tasks/1", "tasks/1.1"]),
        ({"cart/requirements.md": KIRO}, ["cart/1", "cart/1.1"]),
        ({"docs/requirements/cart.md": KIRO}, ["cart/1", "cart/1.1"]),
        ({"docs/requirements.md": KIRO}, ["1", "1.1"]),
        (
            {f"cases/UC-0{n}.md": "Enter" for n in (1, 2, 3)} | {"srs.md": listed("FR-1", "FR-2")},
            ["FR-1", "FR-2", "UC-01", "UC-02", "UC-03"],
        ),
        (
            {
                "openspec/specs/list/spec.md": "### Requirement: Sort by name\nIt SHALL.",
                "openspec/changes/new/specs/list/spec.md": "### Requirement: Filter\nIt SHALL.",
            },
            ["list/sort-by-name"],
        ),
        (
            {"tests/.doorstop.yml": "settings: {}", "tests/TST001.yml": "text: Try", "ci.yml": "text: x"},
            ["TST001"],
        ),
        (
            {f"{folder}/.doorstop.yml": "settings: {}" for folder in ("a", "b", "tests/c", "d", "samples/e")}
            | {f"{name}.yml": "text: Try" for name in ("a/A001", "a/A002", "tests/c/C001", "d/D001")}
            | {"samples/e/E001.yml": "text: Try", "d/.doorstop.skip": "", "b/B001.md": "Try"},
            ["A001", "A002", "B001", "C001"],
        ),
        (
            {
                "Lastenheft.md": listed(*(f"LH-{n}" for n in range(1, 9))),
                "Pflichtenheft.md": listed(*(f"PH-{n}" for n in range(1, 5)), verb="must lock at all times")
                + listed("LH-2", "LH-5", "LH-7", verb="is left for the next release"),
            },
            [*(f"LH-{n}" for n in range(1, 9)), *(f"PH-{n}" for n in range(1, 5))],
        ),
        (
            {f"spec/REQ-00{n}.md": "Try" for n in (1, 2, 3)}
            | {"tests/data/.doorstop.yml": "", "tests/data/X001.md": "x", "tests/data/X002.yml": "text: x"},
            ["REQ-001", "REQ-002", "REQ-003"],
        ),
        ({"docs/base32_requirements.md": listed("SRS-1", "SRS-2")}, ["SRS-1", "SRS-2"]),
    ],
)
def test_shape_and_scope_are_found(built, files, identifiers):
    assert built(files)(IDS) == identifiers


@pytest.mark.parametrize(
    "path",
    [
        "archive/srs.md",
        "docs/TestPlan.md",
        "CHANGELOG.md",
        "templates/srs.md",
        ".github/srs.md",
        "docs/REQ-012.md",
    ],
)
def test_some_files_never_define(built, path):
    assert built({"srs.md": listed("FR-1", "FR-2"), path: listed("X-1", "X-2", "X-3")})(IDS) == [
        "FR-1",
        "FR-2",
    ]


@pytest.mark.parametrize("name", ["Recovery-Plan", "Data-Traceability", "Task-Scheduling", "Audit-History"])
def test_a_chapter_is_read_whatever_word_its_name_has(built, name):
    files = {
        "book/1-Doors.md": listed("FR-1", "FR-2", "FR-3"),
        f"book/2-{name}.md": listed("FR-4", "FR-5", "FR-6"),
        "book/Changelog.md": listed("FR-7", "FR-8", "FR-9"),
        "book/Test-Plan.md": listed("FR-2", "FR-3", "FR-8"),
        "book/Our-Roadmap.md": listed("FR-21", "FR-22", "FR-23", verb="is an idea"),
    }
    assert built(files)(IDS) == [f"FR-{number}" for number in range(1, 7)]


def test_such_a_chapter_may_be_short(built):
    files = {"book/1-Doors.md": listed("FR-1", "FR-2", "FR-3"), "book/2-Recovery-Plan.md": listed("FR-4")}
    assert built(files)(IDS) == ["FR-1", "FR-2", "FR-3", "FR-4"]


def test_an_id_given_twice_does_not_take_such_a_chapter_away(tmp_path):
    files = {
        "book/1-Doors.md": listed("FR-1", "FR-2", "FR-3"),
        "book/2-Recovery-Plan.md": listed("FR-3", "FR-4", "FR-5"),
    }
    with pytest.raises(InputError, match="FR-3"):
        converter.build(write_files(tmp_path / "repo", files), data=tmp_path / "data")
    assert values(tmp_path / "data", IDS) == ["FR-1", "FR-2", "FR-4", "FR-5"]


def test_the_summary_says_what_was_read_and_what_only_repeats(tmp_path):
    files = {"docs/srs.md": listed("FR-1", "FR-2", "FR-3"), "docs/design.md": listed("FR-1", "FR-2", "FR-9")}
    (source,) = converter.build(write_files(tmp_path / "repo", files), data=tmp_path / "data").sources
    assert source.note == "en; paragraphs and list items in docs/srs.md; IDs only repeated in docs/design.md"


@pytest.mark.parametrize(
    ("paths", "identifiers"),
    [
        (["content/en/a.md", "content/de/a.md", "content/en/b.md", "content/en/_index.md"], ["a", "b"]),
        (["docs/a.md", "docs/a.de.md", "docs/b.md", "docs/b.de.md", "README.md"], ["a", "b"]),
        (["pages/a.md", "pages/de/a.md", "pages/b.md", "pages/de/b.md"], ["a", "b"]),
        (["reqs/sys/SYS001.md", "reqs/REQ001.md", "reqs/REQ002.md"], ["REQ001", "REQ002", "SYS001"]),
        (
            ["docs/requirements/a.md", "docs/requirements/b.md", "docs/requirements/c.md", "docs/x.md"],
            list("abc"),
        ),
        (["a.md", "b.md", "c.md", "README.md"], list("abc")),
    ],
)
def test_a_pattern_that_clearly_fits_is_used(built, paths, identifiers):
    assert built(dict.fromkeys(paths, "It must."))(IDS) == identifiers


def test_decisions_and_manuals_are_no_requirements(built):
    files = {f"docs/decisions/000{n}-use-it.md": "# Use it\n* Option 1\n* Option 2" for n in range(4)}
    with pytest.raises(InputError, match=r"--pattern 'docs/\{id\}.md'"):
        built(files | {f"docs/{name}.md": "You should read this." for name in "abc"})


def test_files_named_by_their_id_stay_whole_beside_a_file_of_many(built):
    ask = built(
        {
            "en/requirements/REQ-001.md": "Doors, see [more](more.md)\n\n" + listed("AC-1", "AC-2", "AC-3"),
            "en/requirements/bell.md": "The bell must ring",
            "en/requirements/preface.md": "Welcome",
            "en/requirements/more.md": listed("REQ-002", "REQ-003", "REQ-004"),
        }
    )
    assert ask(IDS) == ["REQ-001", "REQ-002", "REQ-003", "REQ-004", "bell"]
    assert ask("SELECT ?target { ?r dcterms:references ?target }") == []


def test_a_file_of_many_under_an_id_pattern_names_the_pattern_to_use(built, tmp_path):
    files = {"en/doors.md": listed("FR-1", "FR-2", "FR-3"), "en/bell.md": listed("AC-1", "AC-2", "AC-3")}
    assert built(files, pattern="{lang}/{id}.md")(IDS) == ["bell", "doors"]
    ((path, _, message),) = findings(tmp_path, "many-requirements")
    assert (path, message.partition("use ")[2]) == ("en/doors.md", "--pattern '{lang}/*.md'")
    built({}, 'shape = "file"', pattern="{lang}/{id}.md")
    assert findings(tmp_path, "many-requirements") == []


def test_a_wildcard_takes_any_list_of_ids_but_no_list_of_names(built):
    files = {
        "a/doors.md": listed("FR-1", "FR-2", "FR-3"),
        "a/wishes.md": listed("W-1", "W-2", verb="is red"),
        "a/appendix.md": listed("MODP-2048", "KMAC-128", "BLAKE-3", verb="is strong"),
        "a/preface.md": listed("TIER-L1", "TIER-L2", verb="is cheap"),
    }
    assert built(files, pattern="a/*.md")(IDS) == ["FR-1", "FR-2", "FR-3", "W-1", "W-2"]


def test_doorstops_yaml_is_read_under_an_id_pattern(built):
    ask = built({"reqs/REQ001.yml": "active: true\ntext: |\n  It locks.\n"}, pattern="reqs/{id}.yml")
    assert ask("SELECT ?t { ?r rq:hasContent ?t }") == ["It locks.@en"]


@pytest.mark.parametrize("path", ["docs/機能仕様書.md", "docs/use-cases.md"])
def test_a_list_of_functions_or_use_cases_is_a_specification(built, path):
    files = {"srs.md": listed("FR-1", "FR-2", "FR-3"), path: listed("F-1", "F-2", "F-3", verb="opens")}
    assert len(built(files)(IDS)) == 6


def test_of_two_editions_the_later_defines(built):
    earlier, later = listed("R-1", "R-2", "R-3", verb="must always lock"), listed("R-1", "R-2", "R-3")
    ask = built({"old-srs/srs-v1.9.md": earlier, "srs-v1.10.md": later})
    assert ask("SELECT DISTINCT ?p { ?f rq:path ?p }") == ["srs-v1.10.md"]


def test_the_pages_of_a_translated_manual_give_way_to_its_specification(built):
    names = [f"FR-{number}" for number in range(10, 20)]
    pages = {f"docs/page-{name}{code}.md": "Read on." for name in "abcdefghijkl" for code in ("", ".de")}
    assert built(pages | {"docs/requirements.md": listed(*names)})(IDS) == names


def test_an_id_with_a_space_is_built(built):
    assert built({"srs.md": listed("RF 01", "RF 02", "RF 03")})(IDS) == ["RF 01", "RF 02", "RF 03"]


@pytest.mark.parametrize("start", ["", "- **FR-{}**: "])
def test_german_in_the_only_folder_en_is_tagged_german(built, start):
    text = "Die Tür muss sich nach dem Schließen verriegeln und darf nicht von außen zu öffnen sein.\n"
    files = {f"en/{name}.md": (start + text).format(number) for number, name in enumerate("abc")}
    files = {"en/srs.md": "".join(files.values())} if start else files
    assert built(files)("SELECT DISTINCT (LANG(?t) AS ?l) { ?r rq:hasContent ?t }") == ["de"]


def test_stories_that_each_count_their_checks_from_one_define_nothing(built):
    stories = {f"stories/{name}.md": listed("IV-1", "IV-2", "IV-3", verb=f"must {name}") for name in "abc"}
    assert built(stories | {"prd.md": listed("FR-1", "FR-2", "FR-3")})(IDS) == ["FR-1", "FR-2", "FR-3"]


def test_a_report_named_after_a_story_does_not_hide_the_stories(built):
    names = [f"US-00{number}" for number in range(5)]
    others = ["US-001-report.md", *(f"docs/{name}.md" for name in "abcde")]
    assert built(dict.fromkeys([*(f"stories/{name}.md" for name in names), *others], "Text"))(IDS) == names


def test_ids_in_a_folder_of_other_files_and_one_elsewhere_choose_no_pattern(built):
    names = [f"docs/PHASE-{n}-summary" for n in range(5)] + [f"docs/{name}" for name in "abcde"]
    files = {f"{name}.md": "Text" for name in [*names, "docs/api/PHASE-6"]}
    assert built(files | {"docs/srs.md": listed("FR-1", "FR-2")})(IDS) == ["FR-1", "FR-2"]


def test_a_tree_of_numbered_records_has_a_file_for_each(built):
    names = [f"000{number}-use-it" for number in range(4)]
    files = {f"docs/decisions/{name}.md": "# Use it\n* Option 1\n* Option 2" for name in names}
    assert built(files | {"docs/decisions/adr-template.md": "# Title", "docs/a.md": "Read"})(IDS) == names


def test_a_second_specification_that_counts_from_one_is_not_taken_for_a_repeat(built):
    names = "FR-1", "FR-2", "FR-3"
    files = {"docs/prd/requirements.md": listed(*names), "docs/web-prd.md": listed(*names, verb="must open")}
    with pytest.raises(InputError, match=r"--pattern 'docs/\{scope\}.md'"):
        built(files)
    assert len(built({}, pattern="docs/{scope}.md")(IDS)) == 6


def test_features_of_one_name_are_told_how_to_get_scopes_and_init_does_it(built, tmp_path, monkeypatch):
    files = {
        f"{name}/specs/cart/spec.md": listed("FR-1", verb=f"must {name}") for name in ("app", "apps/web")
    }
    with pytest.raises(InputError, match=r"--pattern '\{scope\}/spec.md'"):
        built(files)
    source = write_files(tmp_path / "packages", files)
    monkeypatch.chdir(tmp_path / "data")
    assert converter.init(source).requirements == 2


def test_other_requirements_under_the_ids_of_a_likelier_file_are_not_left_out_in_silence(tmp_path):
    names = "FR-1", "FR-2", "FR-3"
    files = {"docs/srs.md": listed(*names), "docs/web.md": listed(*names, verb="must open")}
    source = write_files(tmp_path / "repo", files | {"docs/copy.md": listed(*names)})
    (warning,) = converter.build(source, data=tmp_path / "data").findings
    assert (warning.path, warning.message.partition("--")[2]) == ("docs/web.md", "pattern 'docs/{scope}.md'")


def test_a_specification_defines_the_ids_that_it_does_not_repeat(built):
    files = {
        "srs.md": listed("FR-1", "FR-2", "FR-3"),
        "requirements/doors.md": listed("FR-1", "FR-2", "FR-3", "FR-4"),
        "requirements/bells.md": listed(*(f"B-{n}" for n in range(4))) + listed("FR-1", "FR-2", "FR-3"),
    }
    assert built(files)(IDS) == ["B-0", "B-1", "B-2", "B-3", "FR-1", "FR-2", "FR-3", "FR-4"]


@pytest.mark.parametrize(
    "text",
    [
        "\n> `FR-1`..`FR-3` (the doors) came later.\n",
        "\n- **0.1.0** brought the first doors, and a bell for each of them.\n",
        2 * ("\n## A story\n" + listed("IV1", "IV2", verb="still opens")),
    ],
)
def test_ranges_versions_and_checks_beside_requirements_are_none(built, text):
    names = [f"FR-{number}" for number in range(1, 6)]
    assert built({"srs.md": listed(*names) + text})(IDS) == names


def test_a_gap_sets_an_id_off(built):
    text = "  ID       Text\n  -------- ------\n  N01.01   It must lock.\n  N01.02\tIt must open.\n"
    assert built({"srs.md": text})(IDS) == ["N01.01", "N01.02"]


def test_a_specification_that_loses_some_ids_to_another_gets_a_warning(tmp_path):
    files = {
        "srs.md": listed("FR-1", "FR-2", "FR-3"),
        "brd.md": listed("FR-1", "FR-2", "FR-3", "BR-1", verb="opens"),
    }
    (warning,) = converter.build(write_files(tmp_path / "repo", files), data=tmp_path / "data").findings
    assert (warning.path, warning.message.partition(",")[0]) == ("brd.md", "3 of its IDs")


def test_traditional_chinese_is_chinese(built):
    texts = [
        "在頁面載入時自動請求使用者的位置權限",
        "顯示所有已核准的綠色生活地點",
        "允許使用者回報地點資訊錯誤",
    ]
    ask = built(
        {"requirements.md": "".join(f"- **FR-{n}**: 系統必須{text}\n" for n, text in enumerate(texts))}
    )
    assert ask("SELECT DISTINCT (LANG(?text) AS ?tag) { ?r rq:hasContent ?text }") == ["zh"]
