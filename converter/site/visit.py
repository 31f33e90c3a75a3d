"""What a page is asked for, and what it gives."""

from typing import NamedTuple
from urllib.parse import parse_qsl

LANGUAGE = "lang"  # the parameter that lasts from page to page


class Visit(NamedTuple):
    path: str  # below the start page, still percent-encoded
    query_string: bytes = b""
    mount: str = "/"  # the prefix that the path came with, such as "/reqs/"
    failure: tuple[int, str] | None = None  # what ended the first attempt, for the page to show
    static: bool = False  # the page becomes a file, so nothing will answer its forms

    @property
    def root(self) -> str:
        """The way up to the start page. Links are relative, so that they hold under any prefix."""
        return "../" * self.path.count("/") or "./"

    @property
    def language(self) -> str:
        """The reader's. Empty until one is chosen."""
        return self.parameters().get(LANGUAGE, "") if self.query_string else ""

    def parameters(self) -> dict[str, str]:
        return dict(decode_form(self.query_string))


class View(NamedTuple):
    html: str
    status: int = 200


class HttpError(Exception):
    def __init__(self, status: int, message: str, *headers: tuple[str, str]) -> None:
        super().__init__(message)
        self.status = status
        self.headers = headers


def decode_form(encoded: bytes) -> list[tuple[str, str]]:
    try:
        return parse_qsl(encoded.decode(), keep_blank_values=True, errors="strict")
    except UnicodeDecodeError:
        raise HttpError(400, "The request's parameters are not valid UTF-8.") from None
