"""uvicorn's quick HTTP protocol, with two gaps closed."""

import re

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

MAX_HEAD_BYTES = 64_000

_HTTP2_OFFER = re.compile(rb"(?i)\r\nupgrade: *h2c(?=\r\n)")


class Connection(HttpToolsProtocol):
    _head_bytes: int | None = 0  # None while a body arrives

    def data_received(self, data: bytes) -> None:
        if self._head_bytes is not None:
            head, blank_line, body = data.partition(b"\r\n\r\n")
            # httptools would collect headers without end.
            self._head_bytes += len(head)
            if self._head_bytes > MAX_HEAD_BYTES:
                self.send_400_response(
                    f"The address and headers are larger than the limit of {MAX_HEAD_BYTES:,} bytes. "
                    "Send a long query by POST."
                )
                return
            # It also drops the body of a request that offers HTTP/2, as Java's client does by default.
            if b"h2c" in head:
                data = _HTTP2_OFFER.sub(b"", head + blank_line) + body
        super().data_received(data)

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._head_bytes = 0
        super().on_message_complete()
