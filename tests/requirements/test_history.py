import pytest

import converter
from tests.repositories import Repository, values, write_files

EN, DE, FR = "en/req1.md", "de/req1.md", "fr/req1.md"
START = {EN: "* [req1](req1.md) The door is locked", DE: "* [req1](req1.md) Die Tür ist verschlossen"}
NEW_EN, NEW_DE = "The door is locked at night", "Die Tür ist nachts verschlossen"
BOTH_CURRENT = {"de": "Current", "en": "Current"}
GERMAN_BEHIND = {"de": "Outdated", "en": "Current"}


@pytest.fixture
def repo(tmp_path):
    repository = Repository(tmp_path / "repo")
    repository.commit(START)
    return repository


@pytest.fixture
def statuses(repo, tmp_path):
    def build(settings="", source=None):
        config = tmp_path / "reqs2ttl.toml"
        config.write_text(f'[[requirements]]\nsource = "{source or repo.url}"\n{settings}')
        converter.build(config=config, data=tmp_path / "data")
        return dict(values(tmp_path / "data", "SELECT ?l ?s { ?f rq:language ?l; rq:translationStatus ?s }"))

    return build


def dates(tmp_path):
    query = """SELECT ?c ?m { ?f rq:language 'en'
        OPTIONAL { ?f dcterms:created ?c } OPTIONAL { ?f dcterms:modified ?m } }"""
    return values(tmp_path / "data", query)[0]


def test_an_edit_outdates_the_others_until_they_catch_up(repo, statuses, tmp_path):
    repo.commit({EN: NEW_EN})
    repo.commit({EN: NEW_EN + " too"})
    assert statuses() == GERMAN_BEHIND
    assert values(tmp_path / "data", "SELECT ?t { ?f rq:earlierContent ?t }") == ["The door is locked@en"]
    assert dates(tmp_path) == ("2023-11-14T22:13:20Z", "2023-11-16T22:13:20Z")
    repo.commit({DE: NEW_DE})
    assert statuses() == BOTH_CURRENT


def test_languages_edited_together_are_current_together(repo, statuses):
    repo.commit({FR: "La porte est fermée à clé"})
    repo.commit({EN: NEW_EN, DE: NEW_DE})
    assert statuses() == BOTH_CURRENT | {"fr": "Outdated"}


@pytest.mark.parametrize(
    "change",
    [
        {EN: "# The  **door** is\r\nlocked\r\n"},
        {EN: "* [req1](https://h.example/req1.md) The [door](other.md) is locked"},
        {EN: "---\nstatus: done\n---\nreq1: The door is locked".encode("utf-16")},
        {
            EN: None,
            "en/requirements/REQ1.md": "* [REQ1](../../a/very/different/place/REQ1.md) The door is locked",
        },
    ],
    ids=["markup", "link targets", "front matter and encoding", "move"],
)
def test_what_leaves_the_words_alone_is_no_edit(repo, statuses, tmp_path, change):
    repo.commit(change)
    assert statuses() == BOTH_CURRENT
    assert dates(tmp_path)[0] == "2023-11-14T22:13:20Z"


def test_a_status_survives_a_renaming(repo, statuses):
    repo.commit({EN: NEW_EN, "de/x.md": "x"})
    repo.commit({EN: None, DE: None, "de/x.md": None, "en/door.md": NEW_EN, "de/door.md": START[DE]})
    assert statuses() == GERMAN_BEHIND


@pytest.mark.parametrize("before", ["Die Tür ist verschlossen", "TODO"])
def test_translating_marks_nothing(repo, statuses, before):
    repo.commit({EN: None})
    repo.commit({EN: before})
    repo.commit({EN: NEW_EN})
    assert statuses() == BOTH_CURRENT


def test_a_merge_is_one_edit(repo, statuses):
    repo.git("switch", "-c", "topic")
    repo.commit({EN: NEW_EN})
    repo.commit({DE: NEW_DE})
    repo.commit({EN: NEW_EN + "!"})
    repo.git("switch", "main")
    repo.git("merge", "--no-ff", "topic", "-m", "Merge")
    assert statuses() == BOTH_CURRENT


def test_history_is_walked_again_when_the_last_tip_leaves_the_chain(repo, statuses):
    repo.git("branch", "topic")
    repo.commit({EN: NEW_EN})
    assert statuses() == GERMAN_BEHIND
    repo.git("switch", "topic")
    repo.commit({DE: NEW_DE})
    repo.git("merge", "main", "-m", "Merge")
    repo.git("switch", "-C", "main")
    assert statuses() == {"de": "Current", "en": "Current"}


def test_only_the_source_languages_edits_count(repo, statuses):
    repo.commit({DE: NEW_DE})
    assert statuses() == {"de": "Current", "en": "Outdated"}
    assert statuses('source_language = "en"') == BOTH_CURRENT
    repo.commit({EN: NEW_EN})
    assert statuses('source_language = "en"') == GERMAN_BEHIND


def test_an_accepted_pair_is_current_until_the_next_edit(repo, statuses):
    accepted = f'accepted = {{ REQ1 = "{repo.commit({EN: NEW_EN})[:8]}" }}'
    assert statuses(accepted) == BOTH_CURRENT
    repo.commit({EN: NEW_EN + " too"})
    assert statuses(accepted) == GERMAN_BEHIND
    with pytest.raises(converter.InputError, match="0123abc is no commit"):
        statuses('accepted = { req1 = "0123abc" }')


def test_a_shallow_clone_claims_only_what_it_knows(repo, statuses, tmp_path):
    repo.commit({EN: NEW_EN})
    repo.commit({EN: NEW_EN + " too"})
    repo.git("clone", "--depth=2", repo.url, tmp_path / "shallow")
    for source in (tmp_path / "shallow", (tmp_path / "shallow").as_uri()):
        assert statuses(source=source) == {"en": "Current"}
        assert dates(tmp_path) == ("", "2023-11-16T22:13:20Z")
    repo.git("-C", tmp_path / "shallow", "fetch", "--unshallow")
    assert statuses(source=(tmp_path / "shallow").as_uri()) == GERMAN_BEHIND


def test_without_git_nothing_is_claimed(statuses, tmp_path):
    assert statuses(source=write_files(tmp_path / "plain", START)) == {}
    assert dates(tmp_path) == ("", "")


def test_an_uncommitted_edit_counts_but_has_no_date(repo, statuses, tmp_path):
    write_files(repo.path, {EN: NEW_EN})
    assert statuses(source=repo.path) == GERMAN_BEHIND
    assert dates(tmp_path) == ("2023-11-14T22:13:20Z", "")


def test_a_sign_or_a_visible_address_is_wording(repo, statuses):
    for before, after in [
        ("-5 degrees", "5 degrees"),
        ("Call https://a.example/v1", "Call https://a.example/v2"),
    ]:
        repo.commit({EN: before, DE: f"Die Tür ist {len(before)} Meter breit"})
        repo.commit({EN: after})
        assert statuses() == GERMAN_BEHIND


def test_history_follows_a_source_that_moves_into_a_subfolder(repo, statuses):
    repo.commit({f"docs/{path}": text for path, text in START.items()})
    repo.commit({f"docs/{EN}": NEW_EN})
    assert statuses('name = "a"', source=repo.path) == BOTH_CURRENT
    assert statuses('name = "a"', source=repo.path / "docs") == GERMAN_BEHIND
