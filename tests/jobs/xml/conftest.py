import pytest


@pytest.fixture(autouse=True)
def _journals_in_the_tests_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
