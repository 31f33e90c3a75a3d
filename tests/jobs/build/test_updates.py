import tempfile
from pathlib import Path

import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st

import converter
from converter.jobs.build import opening
from converter.requirements import convert
from tests.repositories import (
    Repository,
    assert_store_equals_files,
    graph_of_files,
    ttl_files,
    values,
    write_files,
)


def stamps(data):
    return {file.name: (file.stat().st_ino, file.stat().st_mtime_ns) for file in data.glob("ttl/*.ttl")}


@pytest.fixture
def converted(monkeypatch):
    """The IDs that were converted."""
    seen, read_texts = [], convert.read_texts
    monkeypatch.setattr(
        convert, "read_texts", lambda *given: seen.append(given[1][0].identifier) or read_texts(*given)
    )
    return seen


@pytest.mark.parametrize("kind", ["url", "path"])
def test_only_what_changed_is_redone(repo, data, converted, kind):
    source = getattr(repo, kind)
    converter.build(source, data=data)
    before, store = stamps(data), (data / "store").resolve()
    converted.clear()
    converter.build(source, data=data)
    assert (converted, stamps(data), (data / "store").resolve()) == ([], before, store)

    repo.commit({"de/requirements/req1.md": "Die Tür ist offen"})
    converter.build(source, data=data)
    repo.commit(
        {"en/requirements/req3.md": None, "de/requirements/req3.md": None, "en/requirements/req4.md": "New"}
    )
    converter.build(source, data=data)
    assert converted == ["req1", "req4"]
    assert stamps(data)["req2.ttl"] == before["req2.ttl"]
    assert sorted(stamps(data)) == ["req1.ttl", "req2.ttl", "req4.ttl"]
    assert_store_equals_files(data)


def test_a_new_converter_redoes_all_but_rewrites_only_what_differs(repo, data, converted, monkeypatch):
    converter.build(repo.url, data=data)
    before = stamps(data)
    monkeypatch.setattr(opening, "kind_fingerprint", lambda kind: "another")
    converter.build(repo.url, data=data)
    assert (len(converted), stamps(data)) == (6, before)


def test_changed_settings_reach_files_and_store(repo, data):
    converter.build(repo.url, data=data)
    converter.build(repo.url, data=data, base_iri="https://new.example/")
    assert values(data, "SELECT ?r { ?r rq:hasId '1' }") == ["https://new.example/requirement/req1"]
    assert_store_equals_files(data)


def test_a_force_push_is_followed(repo, data):
    repo.commit({"en/requirements/req9.md": "Withdrawn"})
    converter.build(repo.url, data=data)
    repo.git("reset", "--hard", "HEAD~1")
    repo.commit({"en/requirements/req8.md": "Instead"})
    converter.build(repo.url, data=data)
    assert values(data, "SELECT ?n { ?r rq:hasId ?n }") == ["1", "2", "3", "8"]


def test_a_requirement_may_move_to_another_source(repo, data, tmp_path):
    other = write_files(tmp_path / "other", {"en/x1.md": "X"})
    config = tmp_path / "reqs2ttl.toml"
    config.write_text('[[requirements]]\nsource = "other"\nname = "more"\n[[requirements]]\nsource = "repo"')
    converter.build(config=config, data=data)
    write_files(other, {"en/req3.md": "Moved"})
    with pytest.raises(converter.InputError, match=r"already the IRI of ttl/req3\.ttl"):
        converter.build(config=config, data=data)
    repo.commit({"en/requirements/req3.md": None, "de/requirements/req3.md": None})
    converter.build(config=config, data=data)
    assert sorted(ttl_files(data)) == ["more/req3.ttl", "more/x1.ttl", "req1.ttl", "req2.ttl"]
    assert_store_equals_files(data)
    converter.build(repo.path, data=data, replace=True)
    assert sorted(path.name for path in (data / "ttl").iterdir()) == ["req1.ttl", "req2.ttl"]


def test_worker_processes_give_the_same_files(tmp_path):
    folder = write_files(
        tmp_path / "many", {f"en/req{n:04}.md": f"Door {n}\n\n* see req0001" for n in range(1200)}
    )
    for jobs in (1, 2):
        converter.build(folder, data=tmp_path / str(jobs), jobs=jobs)
    assert ttl_files(tmp_path / "1") == ttl_files(tmp_path / "2")
    assert_store_equals_files(tmp_path / "2")


_PATHS = st.builds(
    "{}/{}.md".format,
    st.sampled_from(["en/requirements", "de/requirements", "DE/requirements/req001", "en/docs", "fr"]),
    st.sampled_from(["req001", "REQ001", "req002", "req0021", "login"]),
)
_TEXTS = st.sampled_from(
    [
        "The door is locked",
        "The door is open, see req002",
        "Die Tür ist zu",
        "# Die Tür ist [auf](login.md)",
        "---\nn: 007\nday: 2024-02-29\n---\nTODO",
        '{% include "../requirements/req002.md" %}',
        "[req001](https://github.com/a/b/blob/main/en/requirements/req001.md) The home",
    ]
)
_STEPS = st.tuples(
    st.sampled_from(["write", "edit", "edit", "move", "delete", "rewind"]), st.integers(0, 9), _PATHS, _TEXTS
)


@settings(max_examples=8)
@given(st.lists(st.lists(_STEPS, min_size=1, max_size=3), min_size=3, max_size=6))
def test_an_update_equals_a_fresh_build(rounds):
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        repo = Repository(work / "repo")
        repo.commit({f"{tag}/requirements/req00{n}.md": "x" for tag in ("en", "de") for n in (1, 2)})
        repo.commit()
        for number, steps in enumerate(rounds):
            for action, index, path, text in steps:
                present = repo.git("ls-files").split() or [path]
                old = present[index % len(present)]
                if action == "rewind":
                    repo.git("reset", "--hard", repo.git("rev-list", "-2", "HEAD").split()[-1])
                elif action in ("move", "delete") and (repo.path / old).exists():
                    repo.commit(
                        {old: None} | ({path: (repo.path / old).read_bytes()} if action == "move" else {})
                    )
                else:
                    repo.commit({old if action == "edit" else path: text})
            updated, fresh = (
                converter.build(repo.url, data=work / each, check=False) for each in ("data", str(number))
            )
            assert updated.exit_code == fresh.exit_code
            if updated.ok:
                assert ttl_files(work / "data") == ttl_files(work / str(number))
                assert_store_equals_files(work / "data")


@settings(max_examples=8)
@given(
    st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")), min_size=30, max_size=30)
)
def test_any_text_survives_turtle_and_the_store(texts):
    with tempfile.TemporaryDirectory() as name:
        folder = write_files(Path(name) / "repo", {f"en/{n}.md": text for n, text in enumerate(texts)})
        converter.build(folder, data=Path(name) / "data")
        read = graph_of_files(Path(name) / "data").objects(None, rdflib.URIRef("urn:reqs2ttl:vocab#markdown"))
        assert sorted(map(str, read)) == sorted(texts)
        assert_store_equals_files(Path(name) / "data")


def test_two_sources_may_swap_their_iris(repo, data, tmp_path):
    config = tmp_path / "reqs2ttl.toml"
    for order in ("xy", "yx"):
        tables = (
            f'[[requirements]]\nsource = "repo"\nname = "{n}"\niri_template = "{at}/{{id}}"\n'
            for n, at in enumerate(order)
        )
        config.write_text("".join(tables))
        converter.build(config=config, data=data)
    assert values(data, "SELECT ?name { <x/req1> rq:sourceName ?name }") == ["1"]
    assert_store_equals_files(data)
