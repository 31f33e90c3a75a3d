"""Who builds, and under which umask, changes nothing for the directory's other users."""

import os
import shutil
import stat
import subprocess
import sys
import sysconfig
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

OWNER, MEMBER, READER, GROUP = 61001, 61002, 61003, 61000


@pytest.mark.parametrize(("first", "second"), [(0o022, 0o077), (0o077, 0o022), (0o027, 0o000)])
def test_the_first_builds_permissions_last(repo, reqs2ttl, data, first, second):
    reqs2ttl("build", repo.url, umask=first)
    repo.commit({"en/requirements/req1.md": "Edited", "en/book.md": '{% include "requirements/req1.md" %}'})
    assert reqs2ttl("build", repo.url, umask=second).returncode == 0
    modes = {(path.is_dir(), stat.S_IMODE(path.stat().st_mode)) for path in data.rglob("*")}
    assert modes == {(True, 0o777 & ~first), (False, 0o666 & ~first)}


def as_user(user, *command, cwd="/"):
    environment = {
        "PATH": os.environ["PATH"],
        "PYTHONPATH": f"{Path(__file__).parents[3]}:{sysconfig.get_path('purelib')}",
    }
    identity = {"user": user, "group": user, "extra_groups": [GROUP] * (user != READER), "umask": 0o077}
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True, **identity)


@pytest.fixture(scope="module")
def python():
    """One that other users can run, which one in root's home is not."""
    for program in (sys.executable, "/usr/bin/python3"):
        with suppress(OSError):
            if as_user(READER, program, "-c", "import converter.jobs.build.run").returncode == 0:
                return program
    pytest.skip("needs root, and an installation that other users can run")


@pytest.mark.parametrize(
    ("mode", "builders"), [(0o755, [0, OWNER, 0, OWNER]), (0o775, [OWNER, MEMBER, OWNER])]
)
def test_users_take_turns(repo, python, mode, builders):
    with TemporaryDirectory() as name:
        home = Path(name)
        home.chmod(0o755)
        data = home / "reqs2ttl-data"
        data.mkdir()
        shutil.chown(data, OWNER, GROUP)
        data.chmod(mode)

        def run(user, *arguments):
            done = as_user(user, python, "-m", "converter", *arguments, cwd=home)
            assert done.returncode == 0, done.stderr
            return done.stdout

        for number, user in enumerate(builders):
            repo.commit({"en/requirements/req1.md": f"Edition {number}"})
            repo.git("bundle", "create", home / "r.bundle", "main")
            run(user, "build", "r.bundle")
            assert f"Edition {number}" in run(READER, "query", "SELECT ?t { ?r dcterms:title ?t }")
            assert {path.lstat().st_uid for path in data.rglob("*")} <= {OWNER, MEMBER}
        assert "ok" in run(READER, "status")
