import os
import subprocess

import pytest

import converter
from converter.store.directory import DataDirectory
from converter.store.snapshot import open_snapshot
from tests.check.inputs import FIRST_COMMIT, SECOND_COMMIT, write


def commit(folder, files, day):
    write(folder, files)
    when = f"2024-03-{day:02}T12:00:00Z"
    environment = {**os.environ, "GIT_AUTHOR_DATE": when, "GIT_COMMITTER_DATE": when}
    git = ["git", "-C", folder, "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Edit"]):
        subprocess.run([*git, *arguments], env=environment, check=True)


@pytest.fixture(scope="session")
def flawed(tmp_path_factory):
    """The data directory of a repository with one fault of each kind. Tests only read it."""
    home = tmp_path_factory.mktemp("flawed")
    commit(home / "repository", FIRST_COMMIT, 1)
    commit(home / "repository", SECOND_COMMIT, 2)
    converter.build(str(home / "repository"), data=home / "data")
    return home / "data"


@pytest.fixture(scope="session")
def store(flawed):
    with open_snapshot(DataDirectory.at(flawed)) as snapshot:
        yield snapshot.store


@pytest.fixture(scope="session")
def real_data(real, tmp_path_factory):
    data = tmp_path_factory.mktemp("real") / "data"
    converter.build(str(real / "dda-requirements.bundle"), data=data)
    return data


@pytest.fixture
def built(tmp_path):
    """Builds a folder of the given files, and returns the data directory."""

    def build(files):
        write(tmp_path / "repository", files)
        converter.build(str(tmp_path / "repository"), data=tmp_path / "reqs2ttl-data")
        return tmp_path / "reqs2ttl-data"

    return build
