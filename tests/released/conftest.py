import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.sites import running_site


@pytest.fixture(autouse=True, params=["0.1.0"])
def stored(request, tmp_path, monkeypatch):
    """What a release stored (see freeze.py), as if it had run in the test's folder."""
    with tarfile.open(Path(__file__).with_name(f"{request.param}.tar.xz")) as archive:
        for member in archive:
            member.uid, member.gid = tmp_path.stat().st_uid, tmp_path.stat().st_gid
        archive.extractall(tmp_path, numeric_owner=True, filter="tar")
    for journal in tmp_path.glob("*.journal"):
        with closing(sqlite3.connect(journal)) as database, database:
            database.execute("UPDATE run SET subject = replace(subject, '/srv/example', ?)", [str(tmp_path)])
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def site(monkeypatch):
    """As the proxy, it also stands in for forum.example.org."""
    with running_site() as running:
        monkeypatch.setenv("http_proxy", running.url)
        monkeypatch.setenv("no_proxy", "")
        yield running
