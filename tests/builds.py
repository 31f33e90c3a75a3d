import pytest

import converter
from converter.graph.build import open_build
from converter.store.directory import DataDirectory
from tests.flawed_project import FIRST_COMMIT, SECOND_COMMIT
from tests.repositories import Repository, write_files


@pytest.fixture(scope="session")
def flawed(tmp_path_factory):
    """The data directory of a repository with one fault of each kind. Tests only read it."""
    home = tmp_path_factory.mktemp("flawed")
    repository = Repository(home / "repository")
    repository.commit(FIRST_COMMIT)
    repository.commit(SECOND_COMMIT)
    converter.build(str(home / "repository"), data=home / "data")
    return home / "data"


@pytest.fixture(scope="session")
def store(opened):
    return opened.store


@pytest.fixture(scope="session")
def real_data(real, tmp_path_factory):
    data = tmp_path_factory.mktemp("real") / "data"
    converter.build(str(real / "dda-requirements.bundle"), data=data)
    return data


@pytest.fixture
def built(tmp_path):
    """Builds a folder of the given files, and returns the data directory."""

    def build(files):
        write_files(tmp_path / "repository", files)
        converter.build(str(tmp_path / "repository"), data=tmp_path / "reqs2ttl-data")
        return tmp_path / "reqs2ttl-data"

    return build


@pytest.fixture(scope="session")
def opened(flawed):
    with open_build(DataDirectory.at(flawed)) as build:
        yield build
