"""A text reads as on its git host, and what the build took for a link is one."""

import pytest

from converter.graph.search import marked, search_words
from converter.model.spellings import searchable
from tests.servers import Project, serving
from tests.site.reading import links, marked_by, page, texts

SPECIFICATION = """# Doors

[Again](#scope-1) [Terms](#terms) [Linked](#the-lock-and-key)

## DOOR-001: Opening

It opens as [the standard][iso] says, unlike DOOR-002, `DOOR-003` and DOOR-009.
See https://example.org/doors, or <a href="https://example.org/a">DOOR-002</a>.

## DOOR-002: Closing

It closes.

## DOOR-003: Locking

It locks.

# Scope

```
# Scope
```

# **Scope**

Terms
=====

# The [lock](https://example.org/lock) and `key`

[iso]: https://example.org/iso
"""
CODE = "# [impl->DOOR-002]\n\n# [impl->DOOR-077]\n"


@pytest.fixture(scope="module")
def doors(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("doors")).commit({"doors.md": SPECIFICATION, "door.py": CODE})
    settings = """requirements = [{ source = "repository", pattern = "*.md" }]"""
    with serving(project.build_with(settings)) as server:
        yield server


@pytest.mark.parametrize("path", ["/requirement/DOOR-001", "/document/doors"])
def test_ids_addresses_and_labels_defined_further_down_are_links(doors, path):
    shown = page(doors, path)
    opening = next(each for each in shown.css(".prose p") if "It opens" in each.text())
    assert [(a.text(), a.attributes.get("href", "").lstrip("./")) for a in opening.css("a")] == [
        ("the standard", "https://example.org/iso"),
        ("DOOR-002", "requirement/DOOR-002"),
        ("DOOR-003", "requirement/DOOR-003"),
        ("DOOR-009", ""),
        ("https://example.org/doors", "https://example.org/doors"),
        ("DOOR-002", "https://example.org/a"),
    ]
    assert texts(shown, ".prose .dangling") == ["DOOR-009"]


def test_a_fragment_leads_to_a_heading_however_it_is_written(doors):
    found = links(doors, "/document/doors", ".prose a[href]")
    assert found["Again"].endswith("#en-L24")
    assert marked_by(doors, found["Terms"]) == "Terms"
    assert marked_by(doors, found["Linked"]) == "The lock and key"


def test_a_finding_in_code_leads_to_the_tags_of_its_file(doors):
    address = links(doors, "/findings?code=unknown-requirement", ".finding .place")["door.py:3"]
    assert texts(page(doors, address), "td:first-child") == ["1", "3"]
    assert texts(page(doors, address), ".dangling") == ["DOOR-077"]
    assert links(doors, address, "td:last-child a") == {"DOOR-002": "/requirement/DOOR-002"}


def test_one_language_has_nothing_to_translate(doors):
    assert "Translate" not in texts(page(doors, "/"), ".bar a")


def test_a_reader_is_told_when_the_text_is_not_in_their_language(doors):
    assert texts(page(doors, "/requirement/DOOR-001?lang=de"), ".hint") == ["No file in de; this is en."]
    assert not page(doors, "/requirement/DOOR-001?lang=en").css(".hint")


@pytest.mark.parametrize(
    ("one", "other"),
    [("کلید", "كليد"), ("درب\u200cها", "دربها"), ("مُسْتَخْدِم", "مستخدم"), ("بـاب", "باب"), ("דֶּלֶת", "דלת")],
)
def test_search_finds_right_to_left_words_however_they_are_typed(one, other):
    for text, typed in ((one, other), (other, one)):
        assert search_words(typed)[0] in searchable(text)
        assert marked(text, search_words(typed))[0][1]


def test_an_id_is_found_as_it_is_copied_with_its_revision():
    assert search_words("`dsn~login~2`, 1~2") == ["dsn~login", "1~2"]
