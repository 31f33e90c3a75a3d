"""Files of many requirements, as they are edited: what is rewritten, and what history says."""

import re
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import converter
from tests.repositories import Repository, assert_store_equals_files, ttl_files, values

DATES = """SELECT ?id (DAY(?created) - 14 AS ?first) (DAY(?modified) - 14 AS ?last) {
    ?r a oslc_rm:Requirement ; dcterms:identifier ?id ;
       rq:hasSource [ rq:language "en" ; dcterms:created ?created ; dcterms:modified ?modified ] }"""
OUTDATED = "SELECT ?id { ?r dcterms:identifier ?id ; rq:hasSource/rq:translationStatus rq:Outdated }"
LOCK, OPEN, RING = "R-1 | The door must lock", "R-2 | The door must open", "R-3 | The bell must ring"


def table(*rows):
    return "| ID | Text |\n|-|-|\n" + "".join(f"| {row} |\n" for row in rows)


@pytest.fixture
def doors(tmp_path, data):
    repository = Repository(tmp_path / "doors")
    german = table(
        "R-1 | Die Tür muss schließen", "R-2 | Die Tür muss aufgehen", "R-3 | Die Glocke muss läuten"
    )
    repository.commit({"en/srs.md": table(LOCK, OPEN, RING), "de/srs.md": german})
    converter.build(repository.url, data=data)
    return repository


def test_editing_a_row_changes_one_requirement(doors, data):
    before = ttl_files(data)
    doors.commit({"en/srs.md": table(LOCK, OPEN.replace("must", "must not"), RING)})
    converter.build(doors.url, data=data)
    changed = {name for name, content in ttl_files(data).items() if content != before[name]}
    assert changed == {"R-2.ttl", "documents/srs.ttl"}
    assert values(data, OUTDATED) == ["R-2"]


def test_inserting_a_row_changes_only_line_numbers(doors, data):
    def without_lines():
        return re.sub(rb"rq:(line|endLine) .*", b"", ttl_files(data)["R-3.ttl"])

    before = without_lines()
    doors.commit({"en/srs.md": table("R-4 | The key must fit", LOCK, OPEN, RING)})
    converter.build(doors.url, data=data)
    assert without_lines() == before
    assert values(data, 'SELECT ?line { ?r rq:hasId "3" ; rq:hasSource/rq:line ?line }') == ["5", "6"]


@pytest.mark.parametrize(
    "moved",
    [
        {"en/srs.md": table(RING, OPEN, LOCK)},
        {"en/srs.md": table(LOCK), "en/more.md": table(OPEN, RING)},
        {"en/srs.md": None, "en/a.md": table(OPEN), "en/b.md": table(LOCK, RING)},
    ],
    ids=["within", "between", "split"],
)
def test_history_follows_an_item_that_moves(doors, data, moved):
    doors.commit({"en/srs.md": table(LOCK, OPEN.replace("must", "must not"), RING)})
    doors.commit({path: text and text.replace("must open", "must not open") for path, text in moved.items()})
    converter.build(doors.url, data=data)
    assert values(data, DATES) == [("R-1", "0", "0"), ("R-2", "0", "1"), ("R-3", "0", "0")]
    assert values(data, OUTDATED) == ["R-2"]


def test_a_new_feature_does_not_inherit_from_one_that_is_deleted(tmp_path, data):
    repository = Repository(tmp_path / "features")
    repository.commit({"specs/a/spec.md": "- **FR-1**: The door must lock at night"})
    repository.commit(
        {"specs/a/spec.md": None, "specs/b/requirements.md": "- **FR-1**: Bells must ring twice"}
    )
    converter.build(repository.url, data=data)
    assert values(data, DATES) == [("b/FR-1", "1", "1")]


# For each shape: a file's path, what opens it, and one item.
SHAPES = {
    "table": ("{lang}/srs-{file}.md", "| ID | Text |\n|-|-|\n", "| R-00{n} | {text} |\n"),
    "paragraph": ("specs/{file}/spec.{lang}.md", "# Doors\n", "- **R-00{n}**: {text}\n"),
    "brackets": ("{lang}/srs-{file}.md", "", "**SRS_A_00{n}: [** {text} **]**\n\n"),
    "heading": ("1.0/{lang}/srs-{file}.md", "# Doors\n", "## R-00{n} Door\n\n{text}\n\n"),
    "kiro": (
        ".kiro/specs/{file}/requirements.{lang}.md",
        "",
        "### Requirement {n}\n\nDoors\n\n1. {text}\n\n",
    ),
    "openspec": ("openspec/specs/{file}/spec.{lang}.md", "", "### Requirement: Door {n}\n{text}\n\n"),
    "openfasttrace": ("doc/{file}.{lang}.md", "", "# Door\n`req~d{n}~1`\n\n{text}\n\nCovers: req~d1~1\n\n"),
    "myst": ("doc/{lang}/{file}.md", "", "```{{req}} Door\n:id: R_{n}\n{text}\n```\n"),
    "doorstop": ("{lang}/{file}/REQ00{n}.yml", "", "active: true\ntext: {text}\n"),
}
TEXTS = [
    "The door must lock",
    "The door must lock twice",
    "The bell must ring, see R-002",
    "TODO",
    "Die Tür muss zu",
]
STEPS = st.tuples(
    st.sampled_from(["write", "write", "write", "move", "delete", "duplicate", "reverse", "rewind"]),
    st.sampled_from(["en", "de"]),
    st.sampled_from("ab"),
    st.integers(1, 5),
    st.sampled_from(TEXTS),
)


def files_of(shape, state):
    path, opening, item = SHAPES[shape]
    files = {".doorstop.yml": "settings: {}"}
    for (language, file), items in state.items():
        for number, text in items:
            name = path.format(lang=language, file=file, n=number)
            files[name] = files.get(name, opening) + item.format(n=number, text=text)
    return files


def edited(state, action, language, file, number, text):
    here, there = (language, file), (language, "b" if file == "a" else "a")
    own = [each for each in state[here] if each[0] == number]
    rest = [each for each in state[here] if each[0] != number]
    elsewhere = [each for each in state[there] if each[0] != number]
    return (
        state
        | {
            "write": {here: [(number, text), *rest], there: elsewhere},
            "move": {here: rest, there: state[there] + own},
            "delete": {here: rest},
            "duplicate": {here: state[here] + own},
            "reverse": {here: state[here][::-1]},
        }[action]
    )


@pytest.mark.parametrize("shape", SHAPES)
@settings(max_examples=2)
@given(rounds=st.lists(st.lists(STEPS, min_size=2, max_size=3), min_size=3, max_size=3))
def test_an_update_equals_a_fresh_build(shape, rounds):
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        repo = Repository(work / "repo")
        numbers = {"a": (1, 2, 3), "b": (4, 5)}
        states = [
            {(tag, file): [(n, TEXTS[0]) for n in numbers[file]] for tag in ("en", "de") for file in "ab"}
        ]
        repo.commit(files_of(shape, states[0]))
        converter.build(repo.url, data=work / "data")
        for number, steps in enumerate(rounds):
            for step in steps:
                if step[0] != "rewind":
                    states.append(edited(states[-1], *step))
                    repo.commit(dict.fromkeys(files_of(shape, states[-2])) | files_of(shape, states[-1]))
                elif len(states) > 1:
                    states.pop()
                    repo.git("reset", "--hard", "HEAD~1")
            updated, fresh = (
                converter.build(repo.url, data=work / each, check=False) for each in ("data", str(number))
            )
            assert updated.exit_code == fresh.exit_code
            if updated.ok:
                assert ttl_files(work / "data") == ttl_files(work / str(number))
                assert_store_equals_files(work / "data")
