import base64
import signal
import socket
import subprocess
import sys
from urllib.parse import urlsplit

import pytest

from tests.servers import Server, serving


@pytest.mark.parametrize(
    "host", ["evil.example", "localhost.evil.example", "127.0.0.1.evil.example", "", "["]
)
def test_a_foreign_host_header_is_refused(server, host):
    assert server.get("ASK {}", host=host).status == 403
    assert server.request("/health", host=host).status == 403


@pytest.mark.parametrize("host", ["localhost:9000", "LOCALHOST", "[::1]:7878"])
def test_loopback_names_are_accepted_on_any_port(server, host):
    assert server.get("ASK {}", host=host).status == 200


def test_nothing_can_be_changed(server):
    assert "read-only" in server.post("DELETE WHERE { ?s ?p ?o }").text
    assert (
        server.request("/sparql", "POST", b"DROP ALL", content_type="application/sparql-update").status == 403
    )
    assert server.request("/requirement/req0001", "DELETE").status == 405
    assert server.column("SELECT ?id { <requirement/req0001> dcterms:identifier ?id }") == ["req0001"]


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * { SERVICE <URL> { ?s ?p ?o } }",
        "ASK { service silent <URL> {} }",
        "PREFIX : <URL> ASK { SERVICESILENT:x{} }",
        "PREFIX : <URL> ASK { ?s ?p 1SERVICE:x{} }",
        "PREFIX : <URL> PREFIX trueSERVICQ: <q> ASK { ?s ?p trueSERVICE:x{} }",
        "PREFIX : <URL> PREFIX trueSERVICA: <a> ASK { ?s ?p trueSERVICE:x{} }",
        r"ASK { SERV\u0049CE <URL> {} }",
        "LOAD <URL>",
    ],
)
def test_a_query_makes_no_outgoing_request(server, query):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        reply = server.post(query.replace("URL", f"http://127.0.0.1:{listener.getsockname()[1]}/"))
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert reply.status == 400


def test_the_word_service_is_fine_as_a_name_or_text(server):
    assert server.column('SELECT ?service { BIND ("SERVICE <x> {}" AS ?service) } # service') == [
        "SERVICE <x> {}"
    ]


def test_files_outside_the_assets_are_not_served(server):
    assert server.request("/static/../app.py").status == 404


def test_no_origin_may_read_until_it_is_named(server, data):
    assert "access-control-allow-origin" not in server.get("ASK {}", origin="https://a.example").headers
    with serving(data, "--cors", "https://a.example/") as open_to_one:
        named, other = (open_to_one.get("ASK {}", origin=f"https://{name}.example") for name in "ab")
        asking = {"access_control_request_method": "POST", "access_control_request_headers": "content-type"}
        preflight = open_to_one.request("/sparql", "OPTIONS", origin="https://a.example", **asking)
    assert named.headers["access-control-allow-origin"] == "https://a.example"
    assert "access-control-allow-origin" not in other.headers
    assert preflight.status == 200


def test_another_address_needs_a_token_or_public(reqs2ttl, data):
    done = reqs2ttl("serve", "--data", data, "--host", "0.0.0.0", "--port", "0")
    assert done.returncode == 2
    assert "--public" in done.stderr and "REQS2TTL_TOKEN" in done.stderr


def test_a_token_guards_every_path(data):
    with serving(data, REQS2TTL_TOKEN="s3cret") as server:
        for path in ("/", "/health", "/sparql?query=ASK%7B%7D", "/requirement/req0001"):
            assert server.request(path).status == 401
        for wrong in ("Bearer s3cre", "Bearer ü", "Basic s3cret", "Other s3cret"):
            assert server.get("ASK {}", authorization=wrong).status == 401
        for right in ("Bearer s3cret", "Basic " + base64.b64encode(b"anyone:s3cret").decode()):
            assert server.get("ASK {}", authorization=right).status == 200


def test_the_python_call_serves_until_ctrl_c(data):
    program = "import converter, sys; converter.serve(sys.argv[1], port=0, token='t', on_ready=print)"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen([sys.executable, "-u", "-c", program, data], **pipes) as process:
        server = Server(process, urlsplit(process.stdout.readline()).port, data)
        try:
            statuses = [server.get("ASK {}", authorization=f"Bearer {token}").status for token in "tx"]
        finally:
            process.send_signal(signal.SIGINT)
    assert statuses == [200, 401]


def test_mistakes_at_the_start_get_a_message(reqs2ttl, server):
    taken = reqs2ttl("serve", "--data", server.data, "--port", server.port)
    assert (taken.returncode, "--port" in taken.stderr) == (3, True)
    unbuilt = reqs2ttl("serve", "--port", "0")
    assert (unbuilt.returncode, "reqs2ttl build" in unbuilt.stderr) == (2, True)
    assert reqs2ttl("serve", "--data", server.data, "--timeout", "0").returncode == 2


def test_a_public_server_answers_to_any_name(data):
    with serving(data, "--host", "0.0.0.0", "--public") as server:
        assert server.get("ASK {}", host="build-server.example").status == 200
