import pytest

from tests.repositories import Repository


@pytest.fixture
def repo(tmp_path):
    repository = Repository(tmp_path / "repo")
    texts = {"en": "The door {} is locked", "de": "Die Tür {} ist verschlossen"}
    repository.commit(
        {f"{tag}/requirements/req{n}.md": text.format(n) for tag, text in texts.items() for n in (1, 2, 3)}
    )
    return repository


@pytest.fixture
def data(tmp_path):
    """Where the command builds by default."""
    return tmp_path / "reqs2ttl-data"
