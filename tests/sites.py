"""A web server on loopback whose answers a test writes."""

import sys
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Answer:
    status: int = 200
    body: bytes | list[bytes] = b""  # a list is sent without a length
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    method: str
    path: str
    headers: object
    body: bytes
    time: float


def redirect(location):
    return Answer(302, headers={"Location": location})


class Site(ThreadingHTTPServer):
    """`pages` maps a path to bytes, an Answer, None to hang up, a function of the request that gives one
    of these, or a list of them to give in turn."""

    request_queue_size = 128

    def __init__(self, host):
        super().__init__((host, 0), _Handler)
        self.url = f"http://{host}:{self.server_port}"
        self.pages, self.requests = {}, []
        self.otherwise = Answer(404)

    def server_bind(self):
        self.socket.bind(self.server_address)  # without the base class's look-up of the host's name
        self.server_port = self.socket.getsockname()[1]

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)

    def asked(self):
        return [request.path for request in self.requests if request.path != "/robots.txt"]

    def answer(self, request):
        self.requests.append(request)
        answer = self.pages.get(request.path, self.otherwise)
        if isinstance(answer, list):
            answer = answer.pop(0) if len(answer) > 1 else answer[0]
        if callable(answer):
            answer = answer(request)
        return Answer(body=answer) if isinstance(answer, bytes) else answer


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        length = int(self.headers.get("Content-Length", 0))
        body = self.rfile.read(length)
        request = Request(self.command, self.path, self.headers, body, time.monotonic())
        answer = self.server.answer(request) if len(body) == length else None
        if answer is None:
            self.close_connection = True
            return
        chunks = answer.body if isinstance(answer.body, list) else [answer.body]
        end = {"Connection": "close"} if chunks is answer.body else {"Content-Length": len(answer.body)}
        self.send_response(answer.status)
        for name, value in {"Content-Type": "text/html", **end, **answer.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        for chunk in chunks if self.command != "HEAD" else ():
            self.wfile.write(chunk)

    do_HEAD = do_PUT = do_POST = do_GET

    def log_message(self, *_):
        pass


@contextmanager
def running_site(host="127.0.0.1"):
    with Site(host) as site:
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield site
        finally:
            site.shutdown()
