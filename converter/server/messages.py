"""Requests and responses, as they pass between the server and its workers."""

import pickle
import struct
from typing import NamedTuple

from converter.site.visit import HttpError, Visit

FRAME_LENGTH = struct.Struct("!Q")
BATCH_SECONDS = 0.005  # after these, a worker begins no further request of a batch


class Request(NamedTuple):
    method: str
    mount: str  # the prefix that the path came with: "/" or "/reqs/"
    path: str  # the rest, still percent-encoded
    query_string: bytes
    headers: dict[str, str]
    body: bytes = b""
    public_url: str | None = None
    failure: tuple[int, str] | None = None  # what ended the first attempt, for a page to show

    @property
    def visit(self) -> Visit:
        return Visit(self.path, self.query_string, self.mount, self.failure)


class Response(NamedTuple):
    status: int
    content_type: str | None = None
    body: bytes = b""
    headers: tuple[tuple[str, str], ...] = ()


def error_response(error: HttpError) -> Response:
    body = f"{error}\n".encode(errors="replace")
    return Response(error.status, "text/plain; charset=utf-8", body, error.headers)


def redirect(location: str) -> Response:
    return Response(303, headers=(("location", location),))


def frame(message: list[object]) -> bytes:
    """Give it requests and responses as plain tuples, which pickle several times faster than named ones."""
    payload = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return FRAME_LENGTH.pack(len(payload)) + payload
