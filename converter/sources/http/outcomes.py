"""What asking for a URL can end in."""

import zlib
from typing import Literal, NamedTuple

from converter.model.credentials import redact

# "unavailable" may pass by itself; the others stay until someone acts.
Cause = Literal["not-found", "refused", "disallowed", "unavailable"]

NOT_FOUND = (404, 410)


class Download(NamedTuple):
    status: int
    url: str  # after redirects, without credentials
    body: bytes
    media_type: str
    charset: str | None
    etag: str | None
    last_modified: str | None

    @property
    def checksum(self) -> int:
        return zlib.crc32(self.body)


class Redirect(NamedTuple):
    location: str


class FetchFailure(Exception):
    def __init__(self, cause: Cause, message: str, status: int | None = None) -> None:
        super().__init__(redact(message).encode(errors="replace").decode())
        self.cause = cause
        self.status = status
