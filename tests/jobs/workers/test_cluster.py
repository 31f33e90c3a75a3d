"""--scheduler, on a real Dask cluster whose workers cannot see the client's files."""

import csv
import shlex
import subprocess
import sys
import time
from pathlib import Path

import pytest
from distributed import Client

from tests.conftest import PROGRAM
from tests.repositories import assert_store_equals_files, ttl_files, write_files

DASK = str(Path(sys.executable).with_name("dask"))


@pytest.fixture
def cluster(tmp_path, tmp_path_factory):
    home = tmp_path_factory.mktemp("cluster")
    processes = []

    def start(*arguments):
        command = [
            DASK,
            *arguments,
            "--host",
            "127.0.0.1",
            "--no-dashboard",
            "--scheduler-file",
            str(home / "at"),
        ]
        command += ["--dashboard-address", "127.0.0.1:0"]
        if subprocess.run(["unshare", "--mount", "true"], capture_output=True).returncode == 0:
            hide = shlex.join(["mount", "-t", "tmpfs", "tmpfs", str(tmp_path)])
            command = ["unshare", "--mount", "sh", "-c", f"{hide} && exec {shlex.join(command)}"]
        processes.append(subprocess.Popen(command, cwd=home, stderr=subprocess.DEVNULL))

    try:
        start("scheduler", "--port", "0")
        for _ in range(2):
            start("worker", "--no-nanny", "--nthreads", "1")
        with Client(scheduler_file=home / "at", timeout=90, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=90)
            yield client, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_what_a_local_run_gives_even_when_a_worker_dies(cluster, reqs2ttl, tmp_path):
    client, workers = cluster
    remote = ["--scheduler", client.scheduler.address]
    with (tmp_path / "rows.csv").open("w", newline="") as file:
        rows = [
            (n, f'<p><a href="/t/{n + 1}">Next</a><table><td>{n}</table>', f"<p><t>v{n % 3}</t></p>")
            for n in range(700)
        ]
        csv.writer(file).writerows([("id", "page", "xml"), *rows])
    write_files(
        tmp_path,
        {"links.csv": "old_url,new_url\nhttps://f.example/t/5,/new\n", "values.csv": "old,new\nv1,w\n"},
    )
    pages = ["rows.csv", "--key", "id", "--column", "page"]
    addresses = ["--url-template", "https://f.example/t/{key}"]
    records = ["rows.csv", "--key", "id", "--column", "xml"]
    for command in (
        ["html", "links", *pages, *addresses],
        ["html", "order", *pages, *addresses],
        ["html", "tables", *pages],
        ["html", "text", *pages],
        ["html", "relink", *pages, *addresses, "--map", "links.csv"],
        ["xml", "extract", *records, "--field", "t=/p/t"],
        ["xml", "migrate", *records, "--xpath", "/p/t", "--map", "values.csv"],
    ):
        local, distributed = reqs2ttl(*command), reqs2ttl(*command, *remote)
        assert (distributed.returncode, distributed.stdout) == (0, local.stdout), distributed.stderr
        assert local.stdout

    write_files(tmp_path / "repo", {f"en/req{n:04}.md": f"Door {n}\n" + "* *x*\n" * 20 for n in range(3000)})
    reqs2ttl("build", "repo", "--data", "local")
    build = subprocess.Popen([PROGRAM, "build", "repo", "--data", "distributed", *remote], cwd=tmp_path)
    while not all(any("run_packed" in key for key in keys) for keys in client.processing().values()):
        assert build.poll() is None
        time.sleep(0.01)
    workers[0].kill()
    assert build.wait(180) == 0
    assert ttl_files(tmp_path / "distributed") == ttl_files(tmp_path / "local")
    assert_store_equals_files(tmp_path / "distributed")
