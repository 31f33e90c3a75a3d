import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.builds", "tests.databases"]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

PROGRAM = str(Path(sys.executable).with_name("reqs2ttl"))


@pytest.fixture
def reqs2ttl(tmp_path):
    """Runs the installed command in the test's folder."""

    def run(*arguments, **options):
        options = {"cwd": tmp_path, "capture_output": True, "encoding": "utf-8", "timeout": 120, **options}
        done = subprocess.run([PROGRAM, *map(str, arguments)], **options)
        assert "Traceback" not in str(done.stderr), done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def real():
    """The folder of real inputs, which is no part of the project."""
    folder = Path(__file__).parents[2] / "shared" / "real"
    if not folder.is_dir():
        pytest.skip("the real inputs are not at ../shared/real")
    return folder


@pytest.fixture(scope="session")
def missing_program():
    """Skips a test that needs a program, except in CI, which installs them all."""

    def report(name):
        if os.environ.get("CI"):
            pytest.fail(f"{name} is not installed")
        pytest.skip(f"{name} is not installed")

    return report


@pytest.fixture(autouse=True)
def _state_of_its_own(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
