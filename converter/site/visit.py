"""What a page is asked for, and what it gives."""

from functools import lru_cache
from typing import NamedTuple
from urllib.parse import parse_qsl

from converter.model.languages import normal_tag

# The parameters that last from page to page.
LANGUAGE, COMPARE = "lang", "compare"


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
        """The reader's. Until one is chosen, it is the one that a list is filtered by, or empty."""
        parameters = _parameters(self.query_string)
        return normal_tag(parameters.get(LANGUAGE) or parameters.get("language", ""))

    @property
    def compared(self) -> list[str]:
        """The languages that the reader has chosen to see beside that one."""
        return list(filter(None, self.parameters().get(COMPARE, "").split(",")))

    def parameters(self) -> dict[str, str]:
        return dict(_parameters(self.query_string))


class View(NamedTuple):
    html: str
    status: int = 200


class HttpError(Exception):
    def __init__(self, status: int, message: str, *headers: tuple[str, str]) -> None:
        super().__init__(message)
        self.status = status
        self.headers = headers


@lru_cache(maxsize=8)  # every link of a page asks
def _parameters(query_string: bytes) -> dict[str, str]:
    """A form sends each ticked language by itself."""
    pairs = decode_form(query_string)
    compared = ",".join(value for name, value in pairs if name == COMPARE)
    return dict(pairs) | ({COMPARE: compared} if compared else {})


def decode_form(encoded: bytes) -> list[tuple[str, str]]:
    try:
        return parse_qsl(encoded.decode(), keep_blank_values=True, errors="strict")
    except UnicodeDecodeError:
        raise HttpError(400, "The request's parameters are not valid UTF-8.") from None
