"""An HTTP response as a page, a redirect or a failure."""

import zlib
from gzip import BadGzipFile, GzipFile
from io import BytesIO

from aiohttp import ClientResponse

from converter.sources.http.outcomes import NOT_FOUND, Download, FetchFailure, Redirect

_REDIRECTS = (301, 302, 303, 307, 308)
_PASSING = (202, 408, 429)  # with 202, the page is not ready, or a firewall is asking
_NOT_THE_PAGE = (202, 206)


async def read_response(response: ClientResponse, name: str, limit: int, cut: bool) -> Download | Redirect:
    """A body past the limit is a failure, or with `cut` is read that far."""
    status = response.status
    if status in _REDIRECTS and "Location" in response.headers:
        return Redirect(response.headers["Location"])
    if status in _NOT_THE_PAGE or (status >= 300 and not (status == 304 and _was_conditional(response))):
        message = f"the server answered {status} {response.reason or ''}".strip()
        if status in _PASSING or status >= 500:
            raise FetchFailure("unavailable", message, status)
        raise FetchFailure("not-found" if status in NOT_FOUND else "refused", message, status)
    size, chunks = 0, []
    declared = 0 if cut else response.content_length or 0
    # The declared length may be missing, or be that of the compressed body.
    while max(size, declared) <= limit and (chunk := await response.content.readany()):
        chunks.append(chunk)
        size += len(chunk)
    body = b"".join(chunks)
    if body and (cut or size <= limit) and "Content-Encoding" in response.headers:
        body = _unpacked(body, response, limit + 1)
    if max(len(body), declared) > limit and not cut:
        raise FetchFailure("refused", f"the page is larger than {limit:,} bytes; see --max-size", status)
    etag, modified = response.headers.get("ETag"), response.headers.get("Last-Modified")
    charset = _plain(response.charset)
    return Download(status, name, body, response.content_type, charset, _plain(etag), _plain(modified))


def _unpacked(body: bytes, response: ClientResponse, most: int) -> bytes:
    coding = response.headers["Content-Encoding"].strip().lower()
    if coding in ("br", "zstd"):
        raise FetchFailure(
            "refused", f"the page is packed with {coding}, which was not asked for", response.status
        )
    try:
        if coding in ("gzip", "x-gzip"):
            return GzipFile(fileobj=BytesIO(body)).read(most)
        if coding == "deflate":
            # Servers send it with and without zlib's header.
            stream = zlib.decompressobj(zlib.MAX_WBITS if body[0] & 0xF == zlib.DEFLATED else -zlib.MAX_WBITS)
            body = stream.decompress(body, most)
            if len(body) < most and not stream.eof:
                raise EOFError
    except (EOFError, BadGzipFile, zlib.error):
        raise FetchFailure(
            "unavailable", f"the page's {coding} data is cut short or damaged", response.status
        ) from None
    return body


def _was_conditional(response: ClientResponse) -> bool:
    sent = response.request_info.headers
    return "If-None-Match" in sent or "If-Modified-Since" in sent


def _plain(value: str | None) -> str | None:
    """A header with stray bytes could be neither logged nor sent back."""
    return value if value and value.isprintable() else None
