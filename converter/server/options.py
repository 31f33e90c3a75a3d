"""How a server is set up."""

import os
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from converter.model.errors import UsageError

TOKEN_VARIABLE = "REQS2TTL_TOKEN"


@dataclass(frozen=True)
class Limits:
    """What one request may use."""

    seconds: float
    memory_megabytes: int
    result_megabytes: int


@dataclass(frozen=True)
class ServerOptions:
    host: str = "127.0.0.1"
    port: int = 7878
    timeout: float = 30
    max_memory: int = 1024  # MB
    max_result: int = 200  # MB
    workers: int | None = None
    queue: int = 128
    url: str | None = None  # where a reverse proxy shows the server
    cors: tuple[str, ...] | list[str] = ()
    public: bool = False
    token: str | None = field(default_factory=lambda: os.environ.get(TOKEN_VARIABLE), repr=False)

    def __post_init__(self) -> None:
        if self.token is not None:
            # As after `export REQS2TTL_TOKEN=$(cat missing-file)`: someone meant to protect this server.
            if not self.token.strip():
                raise UsageError(f"{TOKEN_VARIABLE} is empty. Give it a token, or unset it to serve without.")
            object.__setattr__(self, "token", self.token.strip())
        # To the system's timer, 0 would mean no limit.
        if not 0 < self.timeout <= 86_400:
            raise UsageError("--timeout must be above 0 and at most 86400 seconds")
        if self.url and not _is_web_address(self.url):
            raise UsageError(f"--url needs an address such as https://example.org/reqs/, not {self.url!r}")
        for origin in self.cors:
            if origin != "*" and not (_is_web_address(origin) and urlsplit(origin).path in ("", "/")):
                raise UsageError(f"--cors needs an origin such as https://example.org, not {origin!r}")

    @property
    def limits(self) -> Limits:
        return Limits(self.timeout, self.max_memory, self.max_result)


def _is_web_address(text: str) -> bool:
    try:
        parts = urlsplit(text)
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and bool(parts.hostname) and not parts.username
