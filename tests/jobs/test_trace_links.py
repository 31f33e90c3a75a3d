"""Typed links, needs and coverage, through a build."""

import openpyxl
import pytest

import converter
from tests.repositories import Repository, values

SPECIFICATION = """# System

## Login
`feat~login~1`

Users sign in.

Needs: req

## Password
`req~password~2`

A password has 12 characters.

Covers:
* `feat~login~1`

Depends:
* `req~lock~1`

Needs: arch

## Lock
`req~lock~1`

Three failures lock the account, as for `feat~login~1`.

Needs: dsn

## Forwarded

* `arch --> dsn : req~password~2`

An example:

    arch --> dsn : req~lock~1

## Hash
`dsn~hash~3`

Passwords are hashed.

Covers:
* `arch~password~2`
* `req~lock~9`

Needs: impl, utest
"""
KIRO = """# Requirements Document

## Requirements

### Requirement 1

**User Story:** As a buyer, I want a cart.

#### Acceptance Criteria

1. WHEN an item is added THEN the system SHALL show it
2. WHEN an item is removed THEN the system SHALL hide it
"""


@pytest.fixture
def project(tmp_path):
    return Repository(tmp_path / "project")


def build(project, settings=""):
    config, data = project.path.parent / "reqs2ttl.toml", project.path.parent / "data"
    config.write_text(f'[[requirements]]\nsource = "{project.url}"\nlanguage_check = false\n{settings}')
    converter.build(config=config, data=data)
    return data


def lacking(data):
    found = {each.id: each.lacks for each in converter.trace(data=data) if each.lacks}
    asked = sorted(row[:2] for row in values(data, "uncovered"))
    assert asked == sorted((identifier, role) for identifier in found for role in found[identifier])
    return found


def findings(data, *codes):
    found = converter.check(data=data).findings
    return [(each.code, each.path, each.line) for each in found if each.code in (*codes, "shape")]


def links(data, term):
    query = f"SELECT ?a ?b {{ ?x {term} ?y ; dcterms:identifier ?a . ?y dcterms:identifier ?b }}"
    return sorted(values(data, query))


def test_openfasttrace_items_are_covered_by_their_needs_and_revisions(project):
    code = "// [impl->dsn~hash~3]\n// [utest->dsn~hash~2]\n// [impl->dsn~gone~1]\n"
    project.commit({"doc/spec.md": SPECIFICATION, "Hash.java": code})
    data = build(project)
    assert lacking(data) == {"dsn~hash": ["utest"], "req~lock": ["dsn"]}
    assert findings(data, "uncovered", "outdated-tag", "unknown-requirement") == [
        ("outdated-tag", "Hash.java", 2),
        ("unknown-requirement", "Hash.java", 3),
        ("uncovered", "doc/spec.md", 23),
        ("uncovered", "doc/spec.md", 38),
        ("outdated-tag", "doc/spec.md", 45),
    ]
    assert {row[3]: row[4] for row in values(data, "tags")} == {
        "1": "current",
        "2": "outdated",
        "3": "unknown",
    }
    tree = converter.trace("req~password~2", data=data)
    assert [(each.id, each.level, each.covered, each.deeply_covered) for each in tree] == [
        ("req~password", 0, True, False),
        ("feat~login", -1, True, False),
        ("arch~password", 1, True, False),
        ("dsn~hash", 2, False, False),
    ]
    assert links(data, "dcterms:requires") == [("req~password", "req~lock")]


def test_a_tag_that_needs_coverage_is_an_item_too(project):
    project.commit({"doc/spec.md": SPECIFICATION, "lock.puml": "' [dsn->req~lock~1>>impl]"})
    assert lacking(build(project)) == {"dsn~hash": ["impl", "utest"], "dsn~lock": ["impl"]}
    project.commit({"lock.c": "// [impl->dsn~lock~0]"})
    assert "dsn~lock" not in lacking(build(project))


def test_front_matter_and_columns_give_links_their_types(project):
    project.commit(
        {
            "en/REQ-001.md": "The door closes.",
            "en/REQ-002.md": "---\nparent: REQ-001\ndepends_on: [REQ-003]\n---\nIt is slow, unlike REQ-004.",
            "en/REQ-003.md": "---\ncovers: REQ-001\n---\nIt beeps.",
            "en/REQ-004.md": "It stops.",
            "more.md": "| ID | Text | Parent |\n|-|-|-|\n| REQ-005 | It shall lock. | REQ-004 |\n",
        }
    )
    data = build(project, 'pattern = ["{lang}/{id}.md", "more.md"]')
    assert links(data, "oslc_rm:decomposes") == [("REQ-002", "REQ-001"), ("REQ-005", "REQ-004")]
    assert links(data, "oslc_rm:satisfies") == [("REQ-003", "REQ-001")]
    assert links(data, "dcterms:requires") == [("REQ-002", "REQ-003")]
    assert len(links(data, "dcterms:references")) == 5
    assert converter.trace("REQ-001", data=data)[0].children == ["REQ-002", "REQ-003"]
    assert findings(data, "uncovered") == []


def test_needs_come_from_front_matter_before_the_settings(project):
    project.commit(
        {
            "en/FR-001.md": "It adds.",
            "en/FR-002.md": "---\nneeds: [impl, Review]\n---\nIt removes.",
            "en/FR-003.md": "---\nneeds: none\n---\nIt is neat.",
            "en/SC-001.md": "It is quick.",
            "cart.py": "# FR-001, FR-002",
        }
    )
    assert lacking(build(project)) == {"FR-002": ["review"]}
    everywhere = {"FR-001": ["test"], "FR-002": ["review"], "SC-001": ["impl", "test"]}
    assert lacking(build(project, 'needs = ["impl", "test"]')) == everywhere
    assert lacking(build(project, 'needs = { "SC-*" = "test" }')) == {
        "FR-002": ["review"],
        "SC-001": ["test"],
    }


def test_a_tag_that_fits_two_features_is_ambiguous_and_covers_neither(project):
    project.commit(
        {
            ".kiro/specs/cart/requirements.md": KIRO,
            ".kiro/specs/2-wishes/requirements.md": KIRO,
            "a.ts": "// Requirements: 1.2",
            "b.ts": "// Feature: wishes, Property 1\n// Requirements: 1.1",
        }
    )
    data = build(project, 'needs = ["impl"]')
    assert list(lacking(data)) == ["2-wishes/1.2", "cart/1", "cart/1.1", "cart/1.2"]
    assert findings(data, "ambiguous-tag", "unknown-requirement") == [("ambiguous-tag", "a.ts", 1)]
    assert [(row[0], row[4]) for row in values(data, "tags")] == [
        ("1.2", "ambiguous"),
        ("2-wishes/1.1", "current"),
    ]
    warnings = []
    converter.trace("cart/1.2", data=data, warn=warnings.append)
    assert warnings == [
        "ambiguous tags, which count for no requirement: 1. `reqs2ttl check` lists them."
        " The setting `code.scopes` says which feature a folder's tags mean."
    ]
    parent = converter.trace("2-wishes/1", data=data)[0]
    assert (parent.covered, parent.deeply_covered) == (True, False)
    with pytest.raises(converter.UsageError, match=r"Name one of 2-wishes/1\.1, cart/1\.1"):
        converter.trace("1.1", data=data)


def test_a_cycle_of_parents_ends(project):
    files = {f"en/REQ-00{n}.md": f"---\nparent: REQ-00{n % 3 + 1}\n---\nText {n}." for n in (1, 2, 3)}
    project.commit(files | {"a.c": "// REQ-001"})
    data = build(project, 'needs = ["impl"]')
    assert lacking(data) == {}
    assert [each.deeply_covered for each in converter.trace("REQ-002", data=data)] == [False] * 3


def test_diff_names_the_code_and_tests_of_a_change_and_of_what_lies_below_it(project, tmp_path):
    other = Repository(tmp_path / "other")
    other.commit({"lock.c": "// REQ-003"})
    project.commit(
        {
            "en/REQ-001.md": "The door closes.",
            "en/REQ-002.md": "---\nparent: REQ-001\n---\nIt is slow.",
            "en/REQ-003.md": "---\nparent: REQ-002\n---\nIt locks.",
            "en/REQ-004.md": "It stops.",
            "en/REQ-005.md": "It is not REQ-001.",
            "door.py": "# REQ-001\n# REQ-004\n# REQ-005",
            "tests/test_door.py": "# REQ-002",
        }
    )
    project.commit({"en/REQ-001.md": "The door shuts.", "en/REQ-004.md": None})
    data = build(project, f'[[code]]\nsource = "{other.url}"\nname = "lock"')
    assert [(each.id, each.code, each.tests) for each in converter.diff("main~1", "main", data=data)] == [
        ("REQ-001", ["door.py:1", "lock.c:1 (source lock)"], ["tests/test_door.py:1"]),
        ("REQ-004", ["door.py:2"], []),
    ]


def test_a_workbook_holds_the_matrix(project, tmp_path):
    project.commit(
        {"doc/spec.md": SPECIFICATION, "Hash.java": "// [impl->dsn~hash~3]\n// [utest->dsn~hash~2]"}
    )
    book = openpyxl.load_workbook(converter.export(tmp_path / "out.xlsx", data=build(project)))
    header, *rows = book["Traceability"].values
    assert len(rows) == 5
    assert dict(zip(header, rows[1], strict=True)) == {
        "id": "dsn~hash",
        "covered": "no",
        "title": "Hash",
        "needs": "impl\nutest",
        "lacks": "utest",
        "parents": "arch~password\nreq~lock",
        "children": None,
        "impl": "Hash.java:1",
        "utest": "Hash.java:2 (outdated)",
    }
