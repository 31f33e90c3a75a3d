"""--scheduler, on a real Dask cluster whose workers cannot see the client's files."""

import csv
import gzip
import json
import random
import shlex
import subprocess
import sys
import time
from pathlib import Path

import pytest
from distributed import Client

import converter
from tests.conftest import PROGRAM
from tests.drills import files, kill_midway, run_through, scaled
from tests.repositories import assert_store_equals_files, seen_by_readers, ttl_files, write_files
from tests.traced_project import TracedProject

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
            yield client, processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_what_a_local_run_gives_even_when_a_worker_dies(cluster, reqs2ttl, tmp_path):
    client, (_, *workers) = cluster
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


def web_page(number):
    """Nothing marks its main part, so the model has to find it."""
    menu = "".join(f"<li><a href='/t/{n}'>Topic {n}</a></li>" for n in range(8))
    story = f"<p>Pump {number} stopped in the night, and the crew needed two hours to find the cause.</p>" * 6
    return f"<html><head><title>Pump</title></head><body><ul>{menu}</ul><div>{story}</div></body></html>"


def results_in(folder, settings, scheduler):
    """Builds the project and its site, and changes two exports, all in this folder."""
    pages = [web_page(number) for number in range(5)]
    posts = "".join(f"<post id='{n}'><body><![CDATA[{page}]]></body></post>" for n, page in enumerate(pages))
    exports = {
        "posts.xml.gz": gzip.compress(f"<posts>{posts}</posts>".encode()),
        "posts.json": json.dumps([{"id": n, "body": page} for n, page in enumerate(pages)]),
        "links.csv": "old_url,new_url\n/t/5,/new\n",
    }
    write_files(folder, exports)
    in_xml = {"source": folder / "posts.xml.gz", "records": "//post", "key": "@id", "scheduler": scheduler}
    in_json = {"source": folder / "posts.json", "key": "id", "scheduler": scheduler}
    converter.build(config=settings, data=folder / "data", scheduler=scheduler)
    converter.write_site(folder / "public", data=folder / "data")
    converter.save_fields(**in_xml, fields={"number": "@id"}, output=folder / "fields.csv")
    links = list(converter.extract_links(**in_xml, column="body"))
    for name, export in {"xml": in_xml, "json": in_json}.items():
        change = {**export, "column": "body", "apply": True}
        converter.relink(**change, map=folder / "links.csv", journal=folder / f"{name}-links.journal")
        converter.save_text(**change, journal=folder / f"{name}-text.journal")
    return {
        "ttl": ttl_files(folder / "data"),
        "store": seen_by_readers(folder / "data"),
        "site": files("public/**/*")(folder),
        "fields": (folder / "fields.csv").read_text(),
        "links": links,
        "xml": gzip.decompress((folder / "posts.xml.gz").read_bytes()),
        "json": json.loads((folder / "posts.json").read_text()),
    }


def test_items_tags_reqif_records_and_main_text_are_the_same_on_a_cluster(cluster, tmp_path):
    settings = TracedProject(tmp_path).commit(0, 3).commit(1, 3).settings
    local = results_in(tmp_path / "local", settings, None)
    assert results_in(tmp_path / "distributed", settings, cluster[0].scheduler.address) == local
    assert {Path(name).stem for name in local["ttl"]} >= {"FR-001", "SYS-1", "src%2Flock.py"}
    _, body, text = local["json"][0].values()
    assert "/new" in body and text.startswith("Pump 0 stopped") and "Topic" not in text


@pytest.mark.drill
def test_a_build_that_is_killed_leaves_the_cluster_fit_for_the_next(cluster, tmp_path):
    chance, project, data = random.Random(7), TracedProject(tmp_path), tmp_path / "data"
    address = cluster[0].scheduler.address
    command = ["build", "--config", project.commit(0, 40).settings, "--data", data, "--scheduler", address]
    length, number, killed = run_through(*command), 0, 0
    while killed < scaled(40):
        before = seen_by_readers(data)
        project.commit(number := number + 1, 40)
        converter.build(config=project.settings, data=tmp_path / "local")
        after = seen_by_readers(tmp_path / "local")
        killed += kill_midway(chance, length, *command)
        assert seen_by_readers(data) in (before, after)
        converter.build(config=project.settings, data=data, scheduler=address)
        assert (ttl_files(data), seen_by_readers(data)) == (ttl_files(tmp_path / "local"), after)


@pytest.mark.drill
@pytest.mark.parametrize("lost", [slice(0, 1), slice(1, None)], ids=["scheduler", "all workers"])
def test_a_build_that_loses_its_cluster_ends_and_keeps_the_last_build(cluster, tmp_path, lost):
    client, processes = cluster
    project, data = TracedProject(tmp_path).commit(0, 3), tmp_path / "data"
    converter.build(tmp_path / "doors", data=data)
    before = seen_by_readers(data)
    project.commit(1, 900)
    command = [PROGRAM, "build", "doors", "--data", data, "--scheduler", client.scheduler.address]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as build:
        try:
            while not any(client.processing().values()):
                assert build.poll() is None
                time.sleep(0.01)
            for process in processes[lost]:
                process.kill()
            errors = build.communicate(timeout=200)[1]
        finally:
            build.kill()
    assert (build.returncode, "Dask cluster" in errors, "Traceback" in errors) == (3, True, False), errors
    assert seen_by_readers(data) == before
