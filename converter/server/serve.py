"""Listening on a port until the process is told to stop."""

import asyncio
import socket
from collections.abc import Callable, Generator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import uvicorn
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp

from converter.graph.build import open_build
from converter.model.errors import EnvironmentFailure, UsageError
from converter.model.iris import is_loopback
from converter.server.app import Application
from converter.server.connection import Connection
from converter.server.options import TOKEN_VARIABLE, ServerOptions
from converter.store.directory import DataDirectory, DataPath

_GRACE_SECONDS = 2


def serve(data: DataPath = None, *, on_ready: Callable[[str], object] | None = None, **options: Any) -> None:
    """Serves the newest build until SIGINT or SIGTERM. `options` are the fields of `ServerOptions`.

    `on_ready` is called with the server's address once it listens.
    """
    settings = ServerOptions(**options)
    directory = DataDirectory.at(data)
    family, address = _resolve(settings)
    on_loopback = is_loopback(address[0])
    if not (on_loopback or settings.public or settings.token):
        raise UsageError(
            f"on {settings.host}, other machines could read the whole graph. "
            f"Set a token in {TOKEN_VARIABLE}, or allow that with --public."
        )
    with open_build(directory):
        pass  # a mistyped --data should fail now, not at the first request
    with _listen(family, address) as listener:
        application = Application(directory, settings, on_loopback=on_loopback)
        config = uvicorn.Config(
            _with_cors(application, settings),
            http=Connection,
            interface="asgi3",
            lifespan="off",
            ws="none",
            log_config=None,
            log_level="error",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=2 * _GRACE_SECONDS,
        )
        server = _Server(config, application)
        with server.holding_signals():
            if on_ready:
                on_ready(_url(settings.host, listener.getsockname()[1]))
            server.run([listener])


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, application: Application) -> None:
        super().__init__(config)
        self._application = application

    def holding_signals(self) -> AbstractContextManager[None]:
        """To go around the event loop: a handler that raises while that is made or closed would break it."""
        return super().capture_signals()

    @contextmanager
    def capture_signals(self) -> Generator[None]:
        yield  # uvicorn calls this inside the loop; `holding_signals` has done it already

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        self._application.start()
        await super().startup(sockets)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        asyncio.get_running_loop().call_later(_GRACE_SECONDS, self._application.close)
        await super().shutdown(sockets)
        self._application.close()


def _resolve(settings: ServerOptions) -> tuple[socket.AddressFamily, tuple[Any, ...]]:
    try:
        found = socket.getaddrinfo(settings.host, settings.port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise UsageError(f"--host {settings.host!r} is no known name or address: {error}") from None
    family, *_, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
    return family, address


def _listen(family: socket.AddressFamily, address: tuple[Any, ...]) -> socket.socket:
    try:
        return socket.create_server(address, family=family, backlog=2048)
    except OSError as error:
        raise EnvironmentFailure(f"cannot listen: {error.strerror}. Try another --port or --host.") from None


def _with_cors(application: Application, settings: ServerOptions) -> ASGIApp:
    if not settings.cors:
        return application
    return CORSMiddleware(
        application,
        allow_origins=[origin.rstrip("/").lower() for origin in settings.cors],
        allow_methods=["GET", "HEAD", "POST"],
        allow_headers=["Authorization", "If-None-Match"],
        expose_headers=["ETag"],
    )


def _url(host: str, port: int) -> str:
    name = "localhost" if host == ServerOptions.host else f"[{host}]" if ":" in host else host
    return f"http://{name}:{port}/"
