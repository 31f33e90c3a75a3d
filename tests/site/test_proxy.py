"""The pages behind a real nginx, which passes its prefix on or takes it off."""

import shutil
import socket
import subprocess
from contextlib import contextmanager

import pytest

from tests.servers import Project, Server, eventually, serving
from tests.site.reading import links, page, texts

CONFIGURATION = """
daemon off; master_process off; pid {folder}/pid; events {{}}
http {{
    access_log off;
    {temporary_paths}
    server {{
        listen 127.0.0.1:{port};
        location /reqs/ {{
            proxy_pass {upstream};
            proxy_set_header Host example.org;
        }}
    }}
}}
"""
SETTINGS = """
base_iri = "https://example.org/reqs/"
requirements = [{ source = "repository/specs" }]
[[xml]]
name = "reqs"
source = "repository/users"
fields = { theme = "//theme" }
[[xml]]
name = "preferences"
source = "repository/users"
iri_template = "people/{key}#me"
fields = { theme = "//theme" }
"""


@pytest.fixture(scope="module")
def upstream(tmp_path_factory):
    files = {
        "specs/en/requirements/req0001.md": "The system starts.\n",
        "users/ann.xml": "<theme>dark</theme>",
    }
    with serving(Project(tmp_path_factory.mktemp("proxied")).commit(files).build_with(SETTINGS)) as server:
        yield server


@contextmanager
def nginx(program, folder, upstream):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    paths = " ".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    file = folder / "nginx.conf"
    file.write_text(CONFIGURATION.format(folder=folder, temporary_paths=paths, port=port, upstream=upstream))
    with subprocess.Popen([program, "-p", folder, "-e", "stderr", "-c", file]) as process:
        try:
            eventually((folder / "pid").exists)  # written once it listens
            yield Server(process, port, folder)
        finally:
            process.terminate()


@pytest.mark.parametrize("ending", ["", "/"], ids=["prefix passed on", "prefix taken off"])
def test_every_kind_of_iri_opens_behind_nginx(upstream, missing_program, tmp_path, ending):
    program = shutil.which("nginx") or shutil.which("/usr/sbin/nginx") or missing_program("nginx")
    with nginx(program, tmp_path, upstream.url.rstrip("/") + ending) as proxy:
        assert texts(page(proxy, "/reqs/requirement/req0001"), "h1") == ["The system starts."]
        for path in ("reqs/ann.xml", "people/ann.xml", "preferences"):
            assert "dark" in texts(page(proxy, f"/reqs/{path}"), "main")[0]
            found = links(proxy, f"/reqs/{path}", "link, .bar a, .properties a[href^='.']")
            assert found["Records"] == "/reqs/records"
            assert {proxy.request(address.partition("#")[0]).status for address in found.values()} == {200}
