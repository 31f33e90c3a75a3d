import json
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psutil
import pytest

from converter.store.changed_nodes import CHANGES_FILE
from tests.drills import scaled
from tests.servers import Project, eventually, serving

EDITIONS = 'SELECT ?edition { ?r rq:hasContent ?text BIND (STRAFTER(STR(?text), "edition ") AS ?edition) }'
REQUIREMENTS = 10


def edition(number):
    text = f"The system is of edition {number}\n"
    return {f"en/requirements/req{n:04}.md": text for n in range(REQUIREMENTS)}


@contextmanager
def kept_busy(server):
    """Fails if an answer fails, mixes two builds or is older than the one before."""
    stop = threading.Event()

    def query():
        seen = [0]
        while not stop.wait(0.01):
            editions = server.column(EDITIONS)
            assert len(editions) == REQUIREMENTS and len(set(editions)) == 1
            assert int(editions[0]) >= seen[-1]
            seen.append(int(editions[0]))
        return len(seen) - 1

    def browse():
        rounds = 0
        while not stop.wait(0.01):
            for path in ("/", "/requirements?q=edition", "/requirement/req0001", "/health"):
                assert server.request(path).status == 200
            rounds += 1
        return 4 * rounds

    with ThreadPoolExecutor() as threads:
        clients = [threads.submit(client) for client in (query, query, browse)]
        try:
            yield
        finally:
            stop.set()
        answers = [client.result() for client in clients]
    assert all(answers)
    print(f"{sum(answers):,} answers, none failed or mixed")


def test_new_builds_are_served_at_once_and_change_the_etag(tmp_path):
    project = Project(tmp_path)
    project.commit(edition(0)).build()
    with serving(project.data) as server, kept_busy(server):
        tags = {server.get(EDITIONS).headers["etag"]}
        for number in range(1, 6):
            project.commit(edition(number)).build()
            assert server.column(EDITIONS) == [str(number)] * REQUIREMENTS
            tags.add(server.get(EDITIONS).headers["etag"])
        assert f"edition {number}" in server.request("/requirements?q=edition+5").text
        project.build()
        tags.add(server.get(EDITIONS).headers["etag"])
    assert len(tags) == 6


def test_health_tells_of_a_failed_build_while_the_graph_stays(tmp_path, reqs2ttl):
    project = Project(tmp_path).commit(edition(0))
    with serving(project.build()) as server:
        health = json.loads(server.request("/health").text)
        assert (health["outcome"], health["exit_code"], health["age_seconds"] >= 0) == ("ok", 0, True)
        project.folder.rename(tmp_path / "gone")
        assert reqs2ttl("build", project.folder, "--data", project.data).returncode
        health = json.loads(server.request("/health").text)
        assert (health["outcome"], health["serving"]) == ("failed", True)
        assert "repository" in health["failures"][0]
        assert len(server.column(EDITIONS)) == REQUIREMENTS


def test_a_deleted_store_gives_503_until_the_next_build(tmp_path):
    project = Project(tmp_path).commit(edition(0))
    with serving(project.build()) as server:
        (project.data / "store").unlink()
        assert [server.get("ASK {}").status, server.request("/health").status] == [503, 503]
        project.build()
        assert server.get("ASK {}").status == 200


def test_a_damaged_store_is_not_blamed_on_the_query(tmp_path):
    project = Project(tmp_path)
    project.commit({f"en/requirements/req{n}.md": f"The system counts to {n}.\n" for n in range(300)}).build()
    for file in (project.data / "store").glob("*.sst"):
        if len(content := file.read_bytes()) > 20_000:
            file.write_bytes(content[:100] + bytes(5000) + content[5100:])
    with serving(project.data) as server:
        assert server.get("SELECT * { ?s ?p ?o }").status == 503


def test_an_idle_server_lets_go_of_a_replaced_build(tmp_path):
    project = Project(tmp_path)
    project.commit(edition(0)).build()
    with serving(project.data) as server:
        for path in ("/", "/requirements", "/requirement/req0001"):
            server.request(path)
        first = (project.data / "store").resolve()

        def held():
            return [
                file
                for worker in server.workers()
                for file in worker.open_files()
                if f"{first}/" in file.path
            ]

        assert held()
        project.commit(edition(1)).build()
        eventually(lambda: not held())


def usage(server):
    """The most that one process holds, since the number of workers follows the load."""
    time.sleep(2)
    processes = [psutil.Process(server.process.pid), *server.workers()]
    # The record of changed nodes has a limit of its own, and fills during the whole drill.
    files = [file for file in server.data.rglob("*") if file.name != CHANGES_FILE]
    sizes = {file.stat().st_ino: file.stat().st_size for file in files}
    return {
        "disk bytes": sum(sizes.values()),
        "generations": len(os.listdir(server.data / "private" / "generations")),
        "memory bytes": max(process.memory_info().rss for process in processes),
        "open files": max(process.num_fds() for process in processes),
    }


@pytest.mark.drill
def test_a_thousand_builds_beside_a_busy_server_leave_no_trace(tmp_path):
    builds = scaled(1000)
    project = Project(tmp_path)
    project.commit(edition(0)).build()
    samples = []
    with serving(project.data) as server:
        for tenth in range(10):
            with kept_busy(server):
                for number in range(tenth * builds // 10, (tenth + 1) * builds // 10):
                    project.commit(edition(number + 1)).build()
            samples.append(usage(server))
            print(samples[-1])
    for measure, slack in {
        "disk bytes": 1e6,
        "generations": 4,
        "memory bytes": 10e6,
        "open files": 20,
    }.items():
        early, late = (max(sample[measure] for sample in half) for half in (samples[:5], samples[5:]))
        assert late <= early + slack, measure
