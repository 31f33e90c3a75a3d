import pytest

from converter.code.files import is_code, is_test, says_generated
from converter.code.forms import TagDefinition, tag_forms
from converter.code.series import id_forms
from converter.code.tags import find_tags

IDS = id_forms(["a/FR-001", "b/FR-002", "SRS_PUMP_01_001", "req0007", "cart/3.2", "dsn~import", "SHA-256"])
FORMS = tag_forms(IDS, ("@fulfils {id}", "<{role} of {id}>"))


def tags(text, path="src/cart.py"):
    found = find_tags(path, text, FORMS)
    return " ".join(f"{tag.scope + '/' if tag.scope else ''}{tag.identifier}:{tag.role}" for tag in found)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("// [impl->dsn~import~1][ utest -> dsn~import~1 ]", "dsn~import:impl dsn~import:utest"),
        ("# @relation(R1, R2, scope=function)", "R1:impl R2:impl"),
        ("# @relation(R1, scope=line, role=Test)", "R1:test"),
        ("# @relation(R1, scope=range_start)\n# @relation(R1, scope=range_end)", "R1:impl"),
        ("@relation(skip, scope=range_start)\n@relation(R1)\n@relation(skip, scope=range_end)", ""),
        ("@relation(skip, scope=range_start) @relation(skip, scope=range_end) @relation(R2)", "R2:impl"),
        ("// 検索する(要件1.1、1.2に対応)", "1.1:impl 1.2:impl"),
        (" * Requisitos: 7.1, 7.2 y 8.1", "7.1:impl 7.2:impl 8.1:impl"),
        ("# Требования: 2.1\n# 需求：3.1", "2.1:impl 3.1:impl"),
        (
            '@mark.req("010:FR-003")\n# Spec 011 (FR-001)\n# FR-002',
            "010/FR-003:impl 011/FR-001:impl FR-002:impl",
        ),
        ("/* Codes_SRS_PUMP_01_001: [x] */", "SRS_PUMP_01_001:impl"),
        ("/*Tests_SRS_PUMP_01_002 : [x] */", "SRS_PUMP_01_002:test"),
        (" * Requirements: 5.6, 12.1-12.3", "5.6:impl 12.1:impl 12.2:impl 12.3:impl"),
        (" * **Validates: Requirements 1.1 (speed), 2.2 and 3**", "1.1:impl 2.2:impl 3:impl"),
        ("// Requirement 3.2: at most 5 items", "3.2:impl"),
        (" * Requirements:\n * - 1.1: adds\n * - 1.2: removes\n */", "1.1:impl 1.2:impl"),
        ('@pytest.mark.requirement("FR-001", "1.1", reason="slow")', "FR-001:impl 1.1:impl"),
        ('@pytest.mark.covers("dsn~import~1")', "dsn~import:impl"),
        ('[Trait("Requirement", "4.0/3.4.3")]', "4.0/3.4.3:impl"),
        ("  @req:1.1 @FR-001 @REQ-FR-002 @fr-003", "1.1:impl FR-001:impl FR-002:impl FR-003:impl"),
        ("# FR-001, req0007 (a/FR-002).", "FR-001:impl req0007:impl a/FR-002:impl"),
        ("# FR-001..003", "FR-001:impl FR-002:impl FR-003:impl"),
        *((f"# FR-001{to}003", "FR-001:impl FR-002:impl FR-003:impl") for to in ("~", " bis FR-", " ~ ")),
        ("# FR-001 ~50 ms; FR-002 - FR-009 needs it", "FR-001:impl FR-002:impl FR-009:impl"),
        ("# FR-001, 003, 10 times - 20", "FR-001:impl FR-003:impl"),
        ("# FR-001–FR-003", "FR-001:impl FR-002:impl FR-003:impl"),
        ("# FR-001/004, FR-005/FR-006", "FR-001:impl FR-004:impl FR-005:impl FR-006:impl"),
        ("def test_fr_001_adds():", "FR-001:impl"),
        ("// SRS_PUMP_01_001\nfunc TestSRSPUMP01002(t *T) {", "SRS_PUMP_01_001:impl SRS_PUMP_01_002:impl"),
        ("# @fulfils 1.1, 1.2, mostly", "1.1:impl 1.2:impl"),
        ("# <review of FR-001>", "FR-001:review"),
    ],
)
def test_each_form_is_read(text, expected):
    assert tags(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "version = 3.2",
        "NFR-001 X-FR-001 FR-0015px FR-1 fr-001",
        "SHA-256 and SHA-512",
        "Requirements: 2 cores",
        "需求3个",
        "func Test_HTTP_200(t *testing.T)",
        'Requirement("requests")',
        "[impl->dsn~import]",
    ],
)
def test_other_text_is_no_tag(text):
    assert tags(text) == ""


@pytest.mark.parametrize(
    ("start", "is_tag"),
    [
        ("F-0", True),
        ("FR", True),
        ("FR1.", True),
        ("N05.0", True),
        ("R", False),
        ("F1", False),
        ("V1.", False),
    ],
)
def test_a_short_id_is_a_tag_if_its_series_is_distinct(start, is_tag):
    forms = tag_forms(id_forms([f"{start}{number}" for number in (1, 2, 3)]))
    found = find_tags("a.py", f"# {start}2, but not N05 or FR40303265045", forms)
    assert [tag.identifier for tag in found] == [f"{start}2"] * is_tag


def test_numbers_are_tags_only_where_requirements_are_numbered_so():
    assert not find_tags("setup.py", "# Requirements: 3.11", tag_forms(id_forms(["FR-001"])))


def test_a_report_that_lists_ids_implements_none():
    assert tags('{"id": "FR-001"}', "report.json") == ""
    assert tags("<!-- [impl->dsn~import~1] -->", "pom.xml") == "dsn~import:impl"


def test_a_comment_gives_the_scope_of_the_tags_below_it():
    text = "# FR-001\n# Feature: cart, Property 1\n# Requirements: 1.1\n# specs/002-pay/spec.md\n# FR-002"
    assert tags(text) == "FR-001:impl cart/1.1:impl 002-pay/FR-002:impl"
    assert tags("# FR-001\n# Feature: cart") == "cart/FR-001:impl"
    assert tags("x = Plan{\n  Feature: feature,\n} // FR-001") == "FR-001:impl"


def test_an_openfasttrace_tag_can_need_coverage_itself():
    (tag,) = find_tags("a.puml", "\n' [dsn->req~login~2>>impl, test]", FORMS)
    assert (tag.line, tag.revision, tag.defines) == (2, 2, TagDefinition("dsn~login", 0, ("impl", "test")))


def test_letters_whose_lower_case_is_longer_shift_no_line():
    assert tags("# " + "İ" * 30 + "\n# FR-001\n") == "FR-001:impl"


def test_rust_tests_at_the_end_of_a_file_are_tests():
    assert tags("// FR-001\n#[cfg(test)]\n// FR-002", "src/lib.rs") == "FR-001:impl FR-002:test"


def test_files_are_told_apart_by_their_paths():
    tests = (
        "tests/a.py a_test.go a.spec.ts src/CartIT.java Shop.Tests/A.cs a.feature test_a.py x/__tests__/a.js"
    )
    assert [path for path in tests.split() if not is_test(path)] == []
    assert [
        path for path in ["latest/a.py", "contest.py", "src/EDIT.c", "attest/a.go"] if is_test(path)
    ] == []
    others = "a.md a.png node_modules/a/b.js vendor/a.go a.min.js a_pb2.py package-lock.json reqs2ttl.toml"
    assert [path for path in others.split() if is_code(path)] == []
    assert all(map(is_code, ["Makefile", "CMakeLists.txt", ".github/workflows/ci.yml", "a.c", "bin/lock"]))
    assert says_generated("// Code generated by stringer. DO NOT EDIT.")
    assert not says_generated("# The token is generated by the server.")


def test_the_instructions_that_spec_kit_installs_are_no_code():
    assert not is_code(".gemini/commands/speckit.checklist.toml")
    assert is_code("src/commands/add.py")
