"""Requests and responses, as they pass between the server and its workers."""

import pickle
import struct
from typing import NamedTuple
from urllib.parse import parse_qsl

FRAME_LENGTH = struct.Struct("!Q")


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
    def root(self) -> str:
        """The way up to the start page. Links are relative, so that they hold under any proxy's prefix."""
        return "../" * self.path.count("/") or "./"

    def parameters(self) -> dict[str, str]:
        return dict(decode_form(self.query_string))


class Response(NamedTuple):
    status: int
    content_type: str | None = None
    body: bytes = b""
    headers: tuple[tuple[str, str], ...] = ()


class HttpError(Exception):
    def __init__(self, status: int, message: str, *headers: tuple[str, str]) -> None:
        super().__init__(message)
        self.status = status
        self.headers = headers

    def response(self) -> Response:
        body = f"{self}\n".encode(errors="replace")
        return Response(self.status, "text/plain; charset=utf-8", body, self.headers)


def redirect(location: str) -> Response:
    return Response(303, headers=(("location", location),))


def decode_form(encoded: bytes) -> list[tuple[str, str]]:
    try:
        return parse_qsl(encoded.decode(), keep_blank_values=True, errors="strict")
    except UnicodeDecodeError:
        raise HttpError(400, "The request's parameters are not valid UTF-8.") from None


def frame(message: tuple[object, ...]) -> bytes:
    # A plain tuple pickles several times faster than a named one.
    payload = pickle.dumps(tuple(message), pickle.HIGHEST_PROTOCOL)
    return FRAME_LENGTH.pack(len(payload)) + payload
