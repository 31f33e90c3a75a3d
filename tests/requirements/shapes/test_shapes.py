"""What each shape takes for an item, and where its title and text begin and end."""

import pytest

from converter.requirements.shapes.items import read_excerpt
from converter.requirements.shapes.outline import outline
from converter.requirements.shapes.split import split


def items(text, path="spec.md", **settings):
    excerpts = split(outline(text, path), **settings)
    return {excerpt.id: read_excerpt(excerpt, path, excerpt.id) for excerpt in excerpts}


def texts(text, **settings):
    return {name: item.content for name, item in items(text, **settings).items()}


def test_a_row_has_its_text_line_and_the_other_columns():
    found = items(
        "# Doors\n\n| # | Description | L1 | [CWE](https://cwe.example) |\n|:-:|---|---|---|\n"
        "| **1.1.1** | The door must *lock* \\| bolt. | ✓ | 287 |\n| _1.1.2_ | > 99 % must open | | 0114 |\n"
    )
    first, second = found["1.1.1"], found["1.1.2"]
    assert (first.content, first.line, first.end_line) == ("The door must lock | bolt.", 5, 5)
    assert first.attributes == {"l1": ["✓"], "cwe": [287]}
    assert (second.content, second.attributes) == ("> 99 % must open", {"cwe": ["0114"]})
    assert second.markdown == "| _1.1.2_ | > 99 % must open | | 0114 |"


def test_a_title_column_gives_the_title_and_a_counter_is_no_id():
    (item,) = items("No | ID | Title | Description\n-|-|-|-\n1 | FR-1 | Lock | It locks.").values()
    assert (item.id, item.title, item.content) == ("FR-1", "Lock", "Lock\nIt locks.")


def test_a_struck_id_is_withdrawn():
    found = items("| ID | Text |\n|-|-|\n| ~~PÜ-01~~ | Gone |\n| PÜ-02 | Here |")
    assert {name: item.attributes for name, item in found.items()} == {
        "PÜ-01": {"withdrawn": [True]},
        "PÜ-02": {},
    }


@pytest.mark.parametrize(
    "form",
    [
        "- **{}**: {}",
        "* **{}:** {}",
        "1. `{}` – {}",
        "- [x] [{}] {}",
        "- ✅ {}: {}",
        "**{}** {}\n",
        "{}: {}\n",
        "> **{}**: {}\n",
        '<a id="x"></a>**{}**：{}\n',
        "**{}: [** {} **]**\n",
        "### {}: {}",
        "## 3.1 {} – {} ##",
        "{} {}\n---\n",
        "- **{} -** {}",
        "/{}/ {}\n",
        "**Requirement {}:** {}\n",
        "### Requisito {} - {}",
        "### 2.1 {1}\n\n**ID:** {0}\n",
        "## {1}\n- ID: `{0}`\n",
    ],
)
def test_an_id_may_be_set_off_in_many_ways(form):
    wanted = {"FR-001": "The door must lock.", "FR-002": "The door must open."}
    assert texts("\n".join(form.format(*pair) for pair in wanted.items())) == wanted


def test_a_list_item_has_its_wrapped_lines_and_sublists_and_no_more():
    assert texts(
        "- **FR-1**: The door must\n  lock:\n  - at night\n\n  And at noon.\n"
        "- **FR-2**: It must open.\n- A note\n\nClosing words.\n"
    ) == {"FR-1": "The door must lock:\nat night\nAnd at noon.", "FR-2": "It must open."}


def test_a_paragraph_has_the_list_that_it_announces_and_a_title_all_below_it():
    assert texts(
        "**FR-1** It must hold:\n\n- a key\n\nOther words.\n\n"
        "**FR-2: Bell**\n\nIt must ring.\n\nLoudly.\n\n---\n\nFooter\n"
    ) == {"FR-1": "It must hold:\na key", "FR-2": "Bell\nIt must ring.\nLoudly."}


@pytest.mark.parametrize("title", ["FR-{0}: Bell {0} (Must)", "**FR-{0}: Bell {0}** (Must)"])
def test_a_plain_title_has_the_text_below_it(title):
    text = "".join(f"{title.format(number)}\n\nIt must ring.\n\n" for number in (1, 2))
    assert texts(text) == {f"FR-{number}": f"Bell {number} (Must)\nIt must ring." for number in (1, 2)}


def test_the_first_line_of_a_wrapped_sentence_is_no_title():
    found = texts("FR-1: When it is dark, the\ndoor must lock.\n\nApproved in May.\n")
    assert found == {"FR-1": "When it is dark, the door must lock."}


def test_the_words_after_a_run_of_short_lines_are_no_part_of_the_last():
    assert texts("FR-1: Bell\n\nFR-2: Door\n\nClosing words.\n") == {"FR-1": "Bell", "FR-2": "Door"}


def test_brackets_may_stand_within_a_line_and_span_lines():
    assert texts(
        "So **SRS_A_01_001: [** it shall lock **]** and **SRS_A_01_002: [** shall\nring. **]** Or not.\n\n"
        "**SRS_A_01_003: [** It shall take: **]**\n- keys\n\nOther words."
    ) == {
        "SRS_A_01_001": "it shall lock",
        "SRS_A_01_002": "shall ring.",
        "SRS_A_01_003": "It shall take:\nkeys",
    }


def test_a_heading_reaches_to_the_next_of_its_level_and_holds_its_children():
    found = items(
        "# Doors\n## REQ-1 Lock\nIt locks.\n### Why\nThieves.\n```\n## REQ-9 Example\n```\n"
        "### REQ-1.1 Bolt\nSteel.\n\n## Glossary\nWords.\n"
    )
    assert [(each.id, each.title, each.line, each.end_line) for each in found.values()] == [
        ("REQ-1", "Lock", 2, 8),
        ("REQ-1.1", "Bolt", 9, 10),
    ]
    assert found["REQ-1"].content == "Lock\nIt locks.\nWhy\nThieves.\n## REQ-9 Example"
    assert [link[:2] for link in found["REQ-1.1"].links] == [("parent", "REQ-1")]


def test_a_link_finds_its_address_elsewhere_in_the_file():
    found = items("- FR-1: See [the law][law].\n- FR-2: Lock.\n\n[law]: https://law.example/\n")
    assert found["FR-1"].content == "See the law."
    assert [link.href for link in found["FR-1"].blocks[0].links] == ["https://law.example/"]


@pytest.mark.parametrize(
    ("path", "word"), [("a.md", "Requirement"), (".kiro/specs/a/requirements.md", "Yêu cầu")]
)
def test_kiros_criteria_are_children(path, word):
    found = items(
        f"### {word} 3: Cart\n\nAs a buyer, I want a cart.\n\n#### Acceptance Criteria\n\n"
        "1. WHEN a THEN it SHALL b\n1. WHEN c\n   THEN it SHALL d\n\n## Notes\n1. None\n",
        path,
    )
    assert {name: item.content for name, item in found.items()} == {
        "3": "Cart\nAs a buyer, I want a cart.",
        "3.1": "WHEN a THEN it SHALL b",
        "3.2": "WHEN c THEN it SHALL d",
    }
    assert [link[:2] for link in found["3.2"].links] == [("parent", "3")]


def test_openspec_names_a_requirement_and_keeps_its_scenarios():
    text = "### Requirement: Sort by `name`\nIt SHALL sort.\n#### Scenario: Two\n- **WHEN** asked\n## Why"
    assert texts(text) == {"sort-by-name": "Sort by name\nIt SHALL sort.\nScenario: Two\nWHEN asked"}


def test_openfasttrace_gives_revision_needs_and_links():
    found = items(
        "### Import\n`req~import~2`\n\nIt reads.\n\nCovers:\n\n* [`feat~io~1`](#io)\n\nNeeds: dsn, utest\n\n"
        "### Export\n\nIt exports.\n\n`req~export~1`\n\n# End\n"
        "<!-- oft:off -->\n`req~example~1`\n<!-- oft:on -->\n"
    )
    first = found["req~import"]
    assert list(found) == ["req~import", "req~export"]
    assert (first.content, first.attributes) == (
        "Import\nIt reads.",
        {"revision": [2], "needs": ["dsn", "utest"]},
    )
    assert first.links == [("covers", "feat~io", 8, 1)]
    assert found["req~export"].content == "Export\nIt exports."


@pytest.mark.parametrize(
    "block",
    [
        "```{req} Lock\n:id: R_LOCK\n:tags: a, b\n:links: R_KEY\n\nIt locks.\n```",
        ":::{goal} Lock\n:id: R_LOCK\n:tags: a; b\n:links: R_KEY\nIt locks.\n:::",
        "```{req} Lock\n---\nid: R_LOCK\ntags: a, b\nlinks: R_KEY\n---\nIt locks.\n```",
    ],
)
def test_a_myst_block_has_its_options(block):
    (item,) = items(f"{block}\n\nOther words.\n\n```{{note}}\nNo need\n```").values()
    assert (item.id, item.content, item.attributes) == ("R_LOCK", "Lock\nIt locks.", {"tags": ["a", "b"]})
    assert [link.target for link in item.links] == ["R_KEY"]


def test_a_doorstop_item_is_its_text_and_not_its_yaml():
    (item,) = items(
        "active: true\nheader: Lock\nlevel: 1.10\nlinks:\n- SYS001: abc=\n"
        "reviewed: xyz=\ntext: |\n  It **locks**.\n",
        "reqs/REQ001.yml",
    ).values()
    assert (item.id, item.content) == ("REQ001", "Lock\nIt locks.")
    assert item.attributes == {"active": [True], "level": ["1.10"]}
    assert [link[:2] for link in item.links] == [("parent", "SYS001")]


@pytest.mark.parametrize(
    "text",
    [
        "FR-001 is met by the lock.\n\nFR-002 is not.",
        "- [FR-001](a.md): Lock\n- [FR-002](a.md): Open",
        "- FR-001, FR-002: done\n- FR-003 to FR-005: open",
        "```\n- FR-001: Lock\n```\n<!--\n- FR-002: Open\n-->",
        "## 3.1 Doors\nText\n## V4 Windows\nText",
        "| Step | Action |\n|-|-|\n| 1 | Knock |\n| 2 | Enter |",
        "| Code | Message |\n|-|-|\n| E001 | Locked |\n| E002 | Shut |",
        "Such as:\n\n    * `dsn-->impl:req~bar~1`",
        "- UTF-8: the encoding\n- SHA-256: the hash\n- S3: the store",
        "### ステップ1: 開く\n本文\n### ステップ2: 閉じる\n本文",
        "*2.1 (doors) and 2.2 (windows) were built in the second stage, and\nthe rest follows.*",
        "| 版本 | 功能 |\n|-|-|\n| V1.1 | 提醒 |\n| V2.0 | 同步 |",
        "| ID | Meaning |\n|-|-|\n| TIER-LOW | Cheap |\n| TIER-HIGH | Dear |",
        "<div hidden>\n\n- FR-1: Lock\n- FR-2: Open\n\n</div>",
        "`code`\n<del>\n\n## FR-1 Lock\nIt must.\n\n</del>",
        "# Doors\n\nID: SRS-001\n\nThe doors must lock.",
    ],
)
def test_a_mention_or_a_name_defines_nothing(text):
    assert items(text) == {}


def test_an_overview_and_an_acceptance_list_only_repeat():
    found = items(
        "## Overview\n| ID | Name |\n|-|-|\n| FR-1 | Lock |\n| FR-2 | Open |\n\n"
        "## Doors\n- FR-1: It must lock.\n- FR-2: It must open.\n\n## Acceptance\n- FR-1: Try the handle.\n"
    )
    assert {name: item.line for name, item in found.items()} == {"FR-1": 8, "FR-2": 9}


def test_a_chapter_is_no_requirement():
    text = (
        "# C1 Doors\n## C1.1 Locks\n| # | Description |\n|-|-|\n| **1.1.1** | It must lock. |\n## C1.2 Keys\n"
    )
    assert list(items(text + "| # | Description |\n|-|-|\n| **1.2.1** | It must fit. |")) == [
        "1.1.1",
        "1.2.1",
    ]


def test_settings_fix_the_shape_and_the_id():
    text = "- LOCK-DOOR: It locks.\n- FR-1: It opens.\n\n## FR-2 Bell\nIt rings."
    assert list(items(text, shapes=("heading",))) == ["FR-2"]
    assert list(items(text, id_regex="[A-Z]+-[A-Z]+")) == ["LOCK-DOOR"]


@pytest.mark.parametrize(
    "ids", [("1-a", "2.1-b"), ("RF 01", "RF 10"), ("F-UI-01", "F-UI-DARK"), ("REQ-LOCK", "REQ-OPEN")]
)
def test_an_id_column_may_hold_letters_spaces_and_words(ids):
    rows = "".join(f"| Doors | {name} | It must lock. |\n" for name in ids)
    assert texts(f"| Part | ID | Rule |\n|-|-|-|\n{rows}") == dict.fromkeys(ids, "It must lock.")


def test_a_table_of_fields_gives_its_heading_the_id():
    found = texts("## Lock\n\n| Field | Value |\n|-|-|\n| **ID** | FR-1 |\n| Text | It locks. |\n## Other")
    assert found == {"FR-1": "Lock\nField Value\nID FR-1\nText It locks."}


def test_risks_and_questions_are_numbered_but_no_requirements():
    text = (
        "## Risk scoring\n- FR-1: Score\n- FR-2: Rank\n## 5. Risks and assumptions\n- R-1: Rust\n"
        "- A-1: Power\n## Open questions\n- QA-1: Which key?\n- FR-3: Sort"
    )
    assert list(items(text)) == ["FR-1", "FR-2", "FR-3"]
    assert "R-1" in items(text, id_regex=r"\w+-\d")


def test_a_table_keeps_the_rows_that_no_section_spells_out():
    rows = "".join(f"| F-{name} | Lock |\n" for name in ("A-1", "A-2", "A-3", "B-1", "B-2"))
    found = items(f"| ID | Text |\n|-|-|\n{rows}\n## F-A-1 Lock\nIt locks.\n## F-A-2 Bolt\nIt bolts.")
    assert {name: item.line for name, item in found.items()} == {
        "F-A-1": 9,
        "F-A-2": 11,
        "F-A-3": 5,
        "F-B-1": 6,
        "F-B-2": 7,
    }


def test_a_sentence_that_wraps_after_a_long_id_is_the_title_as_a_whole():
    found = items(
        "- **FR-TUER-1** Nachts verriegelt die Anlage alle vom Betreiber gemeldeten\n  Türen.\n"
        "- **FR-TUER-2** **Verriegelung aller vom Betreiber gemeldeten Türen**\n  Sie gilt nachts.\n"
    )
    assert [each.title.split()[-1] for each in found.values()] == ["Türen.", "Türen"]


def test_the_definition_of_a_link_is_no_item():
    definitions = '[FR-002]: https://example.org/2 "Two"\n[FR-003]: ../three.md\n'
    assert texts(f"[FR-001]: The door locks.\n\n{definitions}") == {"FR-001": "The door locks."}
