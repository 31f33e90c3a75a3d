"""Sending a response, with the headers that keep untrusted content harmless."""

from starlette.types import Send

from converter.server.messages import Response, error_response
from converter.server.pool import busy

_CHUNK_BYTES = 1 << 20
_SAFETY_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'none'; style-src 'self'; img-src 'self'; script-src 'self'; connect-src 'self'; "
        b"form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
]


class Sender:
    """Large results wait in memory for slow clients, so only a few may do so at once."""

    def __init__(self, result_megabytes: int) -> None:
        self._room = 5 * result_megabytes * 1_000_000

    async def send(self, response: Response, send: Send) -> None:
        if len(response.body) > max(self._room, _CHUNK_BYTES):
            response = error_response(busy())
        body = response.body
        headers = [(name.encode(), value.encode("latin-1")) for name, value in response.headers]
        if response.content_type:
            headers.append((b"content-type", response.content_type.encode()))
        if response.status != 304:
            headers.append((b"content-length", b"%d" % len(body)))
        self._room -= len(body)
        try:
            await send(
                {
                    "type": "http.response.start",
                    "status": response.status,
                    "headers": headers + _SAFETY_HEADERS,
                }
            )
            for start in range(0, len(body) or 1, _CHUNK_BYTES):
                end = start + _CHUNK_BYTES
                await send(
                    {"type": "http.response.body", "body": body[start:end], "more_body": end < len(body)}
                )
        finally:
            self._room += len(body)
