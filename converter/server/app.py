"""The ASGI application: it admits a request, hands it to a worker and sends the answer."""

import asyncio
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote, urlsplit

from starlette.types import Receive, Scope, Send

from converter.graph.build import open_build
from converter.graph.sparql import MAX_QUERY_BYTES
from converter.model.errors import Reqs2ttlError
from converter.server.access import check_host, check_token
from converter.server.health import health
from converter.server.messages import Request, Response, error_response, redirect
from converter.server.options import ServerOptions
from converter.server.pool import LimitPassed, WorkerPool
from converter.server.sending import Sender
from converter.site.paths import ASSETS, ENDPOINT, HEALTH, RESERVED, WHOLE_OVERVIEW
from converter.site.visit import HttpError
from converter.store.catalog import CATALOG_FILES
from converter.store.directory import DataDirectory, current_generation

# Percent-encoding makes up to three bytes of one.
_MAX_BODY_BYTES = 3 * MAX_QUERY_BYTES + 1000
_INDEXING_SECONDS = 600
_LARGE_CATALOG_BYTES = 2_000_000  # some 20,000 requirements


class Application:
    def __init__(self, directory: DataDirectory, options: ServerOptions, *, on_loopback: bool) -> None:
        self._directory = directory
        self._options = options
        self._on_loopback = on_loopback
        self._sender = Sender(options.max_result)
        self._base_of: tuple[str | None, list[str]] = (None, [])
        size = options.workers or max(8, 2 * (os.cpu_count() or 1))
        self._queries = WorkerPool(directory, options.limits, size=size, queue=options.queue)
        # These pages read the whole graph once for each build. With a worker of their own, that is done
        # only once, and neither waits for users' queries nor holds them up.
        indexing = replace(options.limits, seconds=_INDEXING_SECONDS, memory_megabytes=4 * options.max_memory)
        summary, lists = (WorkerPool(directory, indexing, size=1, queue=options.queue) for _ in range(2))
        self._pool_of = dict.fromkeys((WHOLE_OVERVIEW, "findings", "trace"), summary)
        self._pool_of |= dict.fromkeys(
            ("", "requirements", "documents", "pages", "records", "translate"), lists
        )

    def start(self) -> None:
        self._queries.grow()
        self._preparing = asyncio.create_task(self._prepare_search())

    async def _prepare_search(self) -> None:
        """For a large graph, so that its first visitor does not also wait for a worker to start."""
        with suppress(OSError, HttpError):
            if (self._directory.store / CATALOG_FILES[0]).stat().st_size > _LARGE_CATALOG_BYTES:
                await self._pool_of["requirements"].ask(Request("GET", "/", "requirements", b"q=req1", {}))

    def close(self) -> None:
        for pool in (self._queries, *self._pool_of.values()):
            pool.close()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            response = await self._respond(scope, receive)
        except HttpError as error:
            response = error_response(error)
        await self._sender.send(response, send)

    async def _respond(self, scope: Scope, receive: Receive) -> Response:
        headers = _headers(scope)
        if self._on_loopback:
            check_host(headers.get("host", ""), self._own_addresses)
        if self._options.token:
            check_token(headers.get("authorization", ""), self._options.token)
        full_path = scope["raw_path"].decode("latin-1")
        mount = self._mount_of(full_path)
        if len(mount) > len(full_path):
            return redirect(f"./{full_path.rpartition('/')[2]}/")
        method, path = scope["method"], full_path[len(mount) :]
        allowed = ("GET", "HEAD", "POST") if path in ENDPOINT else ("GET", "HEAD")
        if method not in allowed:
            raise HttpError(405, "This server is read-only.", ("allow", ", ".join(allowed)))
        if path == HEALTH:
            return health(self._directory)
        if path in ASSETS:
            content = (Path(__file__).parents[1] / "site" / path).read_bytes()
            return Response(200, ASSETS[path], content, (("cache-control", "max-age=3600"),))
        body = await _read_body(receive) if method == "POST" else b""
        request = Request(method, mount, path, scope["query_string"], headers, body, self._options.url)
        if pool := self._pool_of.get(path):
            return await pool.ask(request)
        with _ended_when_client_leaves(receive):
            return await self._ask(request)

    async def _ask(self, request: Request) -> Response:
        try:
            return await self._queries.ask(request)
        except LimitPassed as error:
            if request.path in ENDPOINT:
                raise
            return await self._queries.ask(request._replace(failure=(error.status, str(error))))

    def _mount_of(self, path: str) -> str:
        """A proxy may or may not take its prefix off, so the server answers with and without it."""
        if path[1:] not in RESERVED:
            for address in self._own_addresses():
                prefix = quote(urlsplit(address).path.rstrip("/"), safe="%/:@!$&'()*+,;=") + "/"
                if len(prefix) > 1 and f"{path}/".startswith(prefix):
                    return prefix
        return "/"

    def _own_addresses(self) -> list[str]:
        generation = current_generation(self._directory)
        if generation != self._base_of[0]:
            try:
                with open_build(self._directory) as build:
                    self._base_of = (generation, [build.base_iri])
            except (Reqs2ttlError, OSError):
                pass  # the worker reports it
        return ([self._options.url] if self._options.url else []) + self._base_of[1]


def _headers(scope: Scope) -> dict[str, str]:
    headers: dict[str, str] = {}
    for raw_name, raw_value in scope["headers"]:
        name, value = raw_name.decode("latin-1"), raw_value.decode("latin-1")
        headers[name] = f"{headers[name]}, {value}" if name in headers else value
    return headers


async def _read_body(receive: Receive) -> bytes:
    body = bytearray()
    while True:
        message = await receive()
        body += message.get("body", b"")
        if len(body) > _MAX_BODY_BYTES:
            raise HttpError(413, f"The query is larger than the limit of {MAX_QUERY_BYTES:,} bytes.")
        if not message.get("more_body"):
            return bytes(body)


@contextmanager
def _ended_when_client_leaves(receive: Receive) -> Iterator[None]:
    """Frees the worker of a slow query that nobody waits for. Quick ones are not worth watching."""
    answering = asyncio.current_task()
    assert answering
    watchers: list[asyncio.Task[None]] = []

    async def watch() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        answering.cancel()

    delay = answering.get_loop().call_later(0.5, lambda: watchers.append(asyncio.create_task(watch())))
    try:
        yield
    except asyncio.CancelledError:
        raise HttpError(503, "The request was cancelled.") from None
    finally:
        delay.cancel()
        for watcher in watchers:
            watcher.cancel()
