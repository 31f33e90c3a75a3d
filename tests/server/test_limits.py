import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from urllib.parse import urlencode

import psutil
import pytest

from tests.servers import RUNAWAY, eventually, serving


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def start_runaway(server):
    """The connection, and the worker once it is at work."""
    server.get("ASK {}")
    idle = {worker: worker.cpu_times().user for worker in server.workers()}
    connection = socket.create_connection(("127.0.0.1", server.port))
    connection.sendall(
        f"GET /sparql?{urlencode({'query': RUNAWAY})} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
    )

    def working():
        return [worker for worker in idle if worker.cpu_times().user > idle[worker] + 0.2]

    eventually(working)
    return connection, working()[0]


def test_a_runaway_query_does_not_disturb_others_and_ends_with_its_client(data):
    with serving(data, "--timeout", 600) as server:
        connection, worker = start_runaway(server)
        assert server.get("ASK {}").status == 200
        assert not has_ended(worker)
        connection.close()
        eventually(lambda: has_ended(worker))


def test_quick_queries_that_waited_beside_a_runaway_one_are_answered_before_it(data):
    def ask(query):
        connection = HTTPConnection("127.0.0.1", server.port, timeout=60)
        connection.request("GET", f"/sparql?{urlencode({'query': query, 'download': 'csv'})}")
        return closing(connection)

    with serving(data, "--timeout", 600) as server, ExitStack() as stack:
        server.get("ASK {}")
        workers = server.workers()
        for worker in workers:  # so that the queries pile up, and are handed over together
            worker.suspend()
        queries = [RUNAWAY if number == 5 else f"SELECT ({number} AS ?n) {{}}" for number in range(20)]
        connections = [stack.enter_context(ask(query)) for query in queries]
        for worker in workers:
            worker.resume()
        for number, connection in enumerate(connections):
            if number != 5:
                assert connection.getresponse().read().split()[-1] == b"%d" % number


def test_only_the_query_that_passes_a_limit_fails_of_those_that_waited_together(data):
    with serving(data, "--timeout", 1, "--workers", 1) as server, ThreadPoolExecutor(12) as threads:
        replies = threads.map(server.get, ["ASK {}"] * 5 + [RUNAWAY] + ["ASK {}"] * 6)
        assert [reply.status for reply in replies] == [200] * 5 + [504] + [200] * 6


def test_a_runaway_query_is_stopped_with_a_clear_error(data):
    with serving(data, "--timeout", 1.5) as server:
        reply = server.get(RUNAWAY)
        assert (reply.status, "time limit of 1.5 s" in reply.text) == (504, True)
        page = server.request(f"/query?{urlencode({'query': RUNAWAY})}")
        assert (page.status, "time limit" in page.text, RUNAWAY in page.text) == (504, True, True)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory limit")
def test_memory_and_result_size_are_limited_and_nothing_is_cut_short(data):
    with serving(data, "--max-memory", 128, "--max-result", 1) as server:
        greedy = server.get("SELECT * { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i } ORDER BY ?i")
        assert (greedy.status, "memory limit of 128 MB" in greedy.text) == (507, True)
        for query in ("SELECT * { ?a ?b ?c . ?d ?e ?f }", "CONSTRUCT { [] ?b ?f } { ?a ?b ?c . ?d ?e ?f }"):
            huge = server.get(query)
            assert (huge.status, "--max-result" in huge.text) == (507, True)
        assert server.get("ASK {}").status == 200


def test_a_large_result_arrives_whole(server):
    assert len(server.column("SELECT ?f { ?a ?b ?c . ?d ?e ?f } LIMIT 60000")) == 60_000


@pytest.mark.parametrize(
    ("query", "status", "cause"),
    [
        ("SELECT (" + "STR(" * 5000 + "1" + ")" * 5000 + " AS ?x) {}", 400, "nested deeper"),
        ("SELECT (1" + "+1" * 50_000 + " AS ?x) {}", 400, "operators"),
        ("ASK {} #" + "x" * 1_000_000, 400, "larger than the limit"),
        ("ASK {} #" + "x" * 3_100_000, 413, "larger than the limit"),
        ("SELECT (<urn:nothing>(1) AS ?x) {}", 400, "not supported"),
    ],
    ids=["nesting", "chain", "size", "body", "function"],
)
def test_a_query_past_a_limit_is_refused_by_name(server, query, status, cause):
    reply = server.post(query)
    assert (reply.status, cause in reply.text) == (status, True)


def test_too_long_an_address_is_refused_with_advice(server):
    assert server.get("ASK {} #" + "x" * 60_000).status == 200
    reply = server.get("ASK {} #" + "x" * 64_000)
    assert (reply.status, "POST" in reply.text) == (400, True)


def test_long_lists_and_brackets_in_text_are_within_the_limits(server):
    values = " ".join(f"(-{n} '((((' <urn:x/{n}>)" for n in range(5000))
    assert server.post(f"ASK {{ VALUES (?a ?b ?c) {{ {values} }} }}").status == 200


def test_past_the_queue_the_answer_is_503(data):
    with (
        serving(data, "--workers", 1, "--queue", 1, "--timeout", 600) as server,
        ThreadPoolExecutor() as threads,
    ):
        connection, _ = start_runaway(server)
        replies = [threads.submit(server.get, "ASK {}") for _ in range(4)]
        eventually(lambda: sum(reply.done() for reply in replies) == 3)
        assert server.request("/health").status == 200
        connection.close()
        assert sorted(reply.result().status for reply in replies) == [200, 503, 503, 503]


def test_a_killed_worker_is_replaced(server):
    server.get("ASK {}")
    workers = server.workers()
    for worker in workers:
        worker.kill()
    eventually(lambda: all(map(has_ended, workers)))
    assert server.get("ASK {}").status == 200


@pytest.mark.parametrize(("stop", "timeout"), [("terminate", 600), ("kill", 3)])
def test_no_worker_outlives_the_server(data, stop, timeout):
    with serving(data, "--timeout", timeout) as server:
        connection, _ = start_runaway(server)
        workers = server.workers()
        getattr(server.process, stop)()
        eventually(lambda: all(map(has_ended, workers)))
        connection.close()


def test_a_long_list_of_negative_numbers_holds_no_operators(server):
    numbers = ", ".join(str(-number) for number in range(3000))
    assert server.post(f"ASK {{ FILTER (-7 IN ({numbers})) }}").status == 200
