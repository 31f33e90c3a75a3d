"""Throwaway MariaDB and PostgreSQL servers from Debian's packages, one of each for a whole run."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
from sqlalchemy import create_engine, make_url
from sqlalchemy.exc import OperationalError
from sqlalchemy.pool import NullPool

PASSWORD = "s3cret-Pw"

_numbers = itertools.count()


@dataclass(frozen=True)
class Sql:
    """One database, reached without the product's own code."""

    url: str

    @property
    def dialect(self):
        return make_url(self.url).get_backend_name()

    def connect(self):
        """A connection of the driver's own, outside autocommit."""
        return create_engine(self.url, poolclass=NullPool).raw_connection()

    def run(self, sql, *rows):
        """Runs a statement, once for each row of values if there are any. `?` stands for a value."""
        if rows and self.dialect != "sqlite":
            sql = sql.replace("%", "%%").replace("?", "%s")
        engine = create_engine(self.url, poolclass=NullPool, isolation_level="AUTOCOMMIT")
        with engine.connect() as connection:
            cursor = connection.connection.cursor()
            if rows:
                cursor.execute("BEGIN")
                cursor.executemany(sql, rows)
                cursor.execute("COMMIT")
                return []
            cursor.execute(sql)
            return [tuple(row) for row in cursor.fetchall()] if cursor.description else []

    def create_database(self):
        name = f"test{next(_numbers)}"
        self.run(f"CREATE DATABASE {name}")
        return Sql(make_url(self.url).set(database=name).render_as_string(hide_password=False))


def find_program(name):
    versions = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    return shutil.which(name, path=os.pathsep.join([os.environ["PATH"], "/usr/sbin", *map(str, versions)]))


@contextmanager
def _home():
    """A folder, a free port and the options of `subprocess` for a server. None of them runs as root."""
    user = {"user": "nobody", "group": "nogroup", "extra_groups": []} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory(prefix="reqs2ttl-db-") as folder, socket.socket() as probe:
        if user:
            shutil.chown(folder, user["user"], user["group"])
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()
        with open(f"{folder}/log", "wb") as log:
            yield Path(folder), port, {**user, "cwd": folder, "stdout": log, "stderr": log}


@contextmanager
def _serving(command, url, options, stop):
    process = subprocess.Popen(command, **options)
    try:
        deadline = time.monotonic() + 90
        while True:
            try:
                Sql(url).run("SELECT 1")
                break
            except OperationalError:
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(Path(options["cwd"], "log").read_text()) from None
                time.sleep(0.1)
        yield Sql(url)
    finally:
        process.send_signal(stop)
        process.wait()


@contextmanager
def running_mariadb(*settings):
    with _home() as (folder, port, options):
        common = ["--no-defaults", f"--datadir={folder}/data"]
        subprocess.run([find_program("mariadb-install-db"), *common, "--skip-test-db"], check=True, **options)
        (folder / "init.sql").write_text(
            f"CREATE USER app@'127.0.0.1' IDENTIFIED BY '{PASSWORD}';\n"
            "GRANT ALL ON *.* TO app@'127.0.0.1' WITH GRANT OPTION;\n"
        )
        command = [
            find_program("mariadbd"),
            *common,
            f"--port={port}",
            "--bind-address=127.0.0.1",
            "--skip-name-resolve",
            f"--socket={folder}/socket",
            f"--init-file={folder}/init.sql",
            "--character-set-server=utf8mb4",
            *settings,
        ]
        with _serving(
            command, f"mysql+pymysql://app:{PASSWORD}@127.0.0.1:{port}/mysql", options, 9
        ) as server:
            yield server


@contextmanager
def running_postgresql():
    with _home() as (folder, port, options):
        (folder / "password").write_text(PASSWORD)
        initialise = [find_program("initdb"), "--no-sync", "--encoding=UTF8", "--locale=C", "--username=app"]
        subprocess.run([*initialise, "--auth=md5", "--pwfile=password", "data"], check=True, **options)
        command = [find_program("postgres"), "-D", "data", "-F", "-h", "127.0.0.1", "-k", "", "-p", str(port)]
        url = f"postgresql+psycopg://app:{PASSWORD}@127.0.0.1:{port}/postgres"
        with _serving(command, url, options, 3) as server:
            yield server


@pytest.fixture(scope="session")
def mariadb_server(missing_program):
    if not find_program("mariadbd"):
        missing_program("mariadb-server")
    # Outside strict mode, as on many old installations, the server truncates and garbles without an error.
    with running_mariadb("--sql-mode=", "--innodb-flush-log-at-trx-commit=0") as server:
        yield server


@pytest.fixture(scope="session")
def postgresql_server(missing_program):
    if not find_program("initdb"):
        missing_program("postgresql")
    with running_postgresql() as server:
        yield server


@pytest.fixture
def mariadb(mariadb_server):
    return mariadb_server.create_database()


@pytest.fixture
def postgresql(postgresql_server):
    return postgresql_server.create_database()


@pytest.fixture
def sqlite(tmp_path):
    return Sql(f"sqlite:///{tmp_path}/test.db")


@pytest.fixture(params=["sqlite", "mariadb", "postgresql"])
def database(request):
    """An empty database of each kind in turn."""
    return request.getfixturevalue(request.param)
