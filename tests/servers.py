"""A real server on a real repository, for the tests."""

import http.client
import json
import os
import re
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

import psutil

import converter
from tests.conftest import PROGRAM
from tests.repositories import Repository

RUNAWAY = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l . ?m ?o ?p }"


def eventually(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class Reply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    text: str


@dataclass
class Server:
    process: subprocess.Popen
    port: int
    data: Path

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}/"

    def request(self, path, method="GET", body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        try:
            connection.request(method, path, body, {k.replace("_", "-"): v for k, v in headers.items()})
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read().decode())
        finally:
            connection.close()

    def get(self, query, **headers):
        return self.request(f"/sparql?{urlencode({'query': query})}", **headers)

    def post(self, query, **headers):
        return self.request(
            "/sparql", "POST", query.encode(), content_type="application/sparql-query", **headers
        )

    def column(self, query):
        reply = self.get(query)
        assert reply.status == 200, reply.text
        return [
            cell["value"] for row in json.loads(reply.text)["results"]["bindings"] for cell in row.values()
        ]

    def workers(self):
        return psutil.Process(self.process.pid).children()


@contextmanager
def serving(data, *options, **environment):
    command = [PROGRAM, "serve", "--data", data, "--port", "0", *map(str, options)]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, env=os.environ | environment
    ) as process:
        try:
            greeting = process.stderr.readline()
            assert greeting.startswith("Serving"), greeting
            yield Server(process, int(re.search(r":(\d+)/", greeting)[1]), Path(data))
        finally:
            process.terminate()
            log = process.stderr.read()
    assert "Traceback" not in log, log


class Project:
    """A repository and its data directory."""

    def __init__(self, folder):
        self.folder = folder / "repository"
        self.data = folder / "data"
        self._repository = Repository(self.folder)
        self._repository.git("remote", "add", "origin", "https://github.com/example/specs.git")

    def commit(self, files):
        self._repository.commit(files)
        return self

    def build(self):
        converter.build(str(self.folder), data=self.data)
        return self.data

    def build_with(self, settings):
        file = self.folder.parent / "reqs2ttl.toml"
        file.write_text(settings, "utf-8")
        converter.build(config=file, data=self.data)
        return self.data
