import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

import converter
from converter.store.remote.logins import PASSWORD, TOKEN, USER
from tests.sites import Answer, running_site

VIRTUOSO_SETTINGS = """
[Database]
DatabaseFile = virtuoso.db
ErrorLogFile = virtuoso.log
TransactionFile = virtuoso.trx
xa_persistent_file = virtuoso.pxa
[Parameters]
ServerPort = 127.0.0.1:{sql}
DisableUnixSocket = 1
[HTTPServer]
ServerPort = 127.0.0.1:{http}
ServerThreads = 4
"""


def free_ports(number):
    with ExitStack() as stack:
        listeners = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(number)]
        return [listener.getsockname()[1] for listener in listeners]


@contextmanager
def running(command, folder, ready):
    log = folder / "output"
    with (
        log.open("wb") as output,
        subprocess.Popen(command, cwd=folder, stdout=output, stderr=output) as server,
    ):
        try:
            deadline = time.monotonic() + 120
            while ready not in log.read_text():
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.05)
            yield
        finally:
            server.kill()


@pytest.fixture(scope="session")
def virtuoso(tmp_path_factory, missing_program):
    program = shutil.which("virtuoso-t") or missing_program("virtuoso-t")
    folder, (sql, http) = tmp_path_factory.mktemp("virtuoso"), free_ports(2)
    (folder / "virtuoso.ini").write_text(VIRTUOSO_SETTINGS.format(sql=sql, http=http))
    with running([program, "+foreground"], folder, "Server online"):
        yield f"http://127.0.0.1:{http}"


@pytest.fixture(scope="session")
def oxigraph(tmp_path_factory, missing_program):
    program = shutil.which("oxigraph", path=Path(sys.executable).parent) or missing_program("oxigraph")
    address = f"127.0.0.1:{free_ports(1)[0]}"
    with running([program, "serve", "--bind", address], tmp_path_factory.mktemp("oxigraph"), "Listening"):
        yield f"http://{address}"


@pytest.fixture
def site():
    with running_site() as store:
        store.otherwise = Answer(201)
        yield store


@pytest.fixture(autouse=True)
def login(monkeypatch):
    def set_login(user="", password="", token=""):
        for name, value in ((USER, user), (PASSWORD, password), (TOKEN, token)):
            monkeypatch.setenv(name, value)

    set_login()
    return set_login


@pytest.fixture
def build(tmp_path):
    """Builds one requirement for each text, and gives the data directory."""

    def run(*texts, **options):
        folder = tmp_path / "repository" / "en" / "requirements"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        for number, text in enumerate(texts, 1):
            (folder / f"req{number:04}.md").write_text(text, "utf-8")
        converter.build(str(tmp_path / "repository"), data=tmp_path / "reqs2ttl-data", **options)
        return tmp_path / "reqs2ttl-data"

    return run
