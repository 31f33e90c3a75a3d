"""A page packed as a MIME message, as browsers save it and as wikis export it under the name .doc."""

import re
from codecs import BOM_UTF8

from converter.model.documents import Document
from converter.model.errors import InputError

MHTML_SUFFIXES = (".mht", ".mhtml")
# The mail parser's time grows with the square of both.
MAX_MULTIPARTS = 20
MAX_TYPE_BYTES = 10_000
_CONTENT_TYPE = re.compile(rb"(?i)\ncontent-type:(.*(?:\n[ \t].*)*+)")
_MIME_START = re.compile(
    rb"(?=[\w-]+:)(?:.+\n){0,50}?content-type:\s*(?:multipart/|text/html)", re.IGNORECASE
)


def page_in_mhtml(document: Document) -> Document | None:
    """None for any other document."""
    content = document.content or b""
    data = content if isinstance(content, bytes) else content.encode(errors="replace")
    data = data.removeprefix(BOM_UTF8).lstrip()
    if not _MIME_START.match(data[:10_000]):
        return None
    from email import message_from_bytes
    from email.errors import CloseBoundaryNotFoundDefect

    _check_limits(data)
    try:
        message = message_from_bytes(data)
        page = next((part for part in message.walk() if part.get_content_type() == "text/html"), None)
    except RecursionError:
        raise InputError("this MHTML file is nested too deeply") from None
    if page is None:
        raise InputError("this MHTML file is damaged: it holds no HTML")
    is_cut_off = any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in message.defects)
    html = page.get_payload(decode=True)
    assert isinstance(html, bytes)
    if is_cut_off and page is list(message.walk())[-1] and b"</html>" not in html.lower():
        raise InputError("this MHTML file is damaged: it ends in the middle of its page")
    location = str(page.get("Content-Location", ""))
    url = location if location.startswith(("http://", "https://")) else document.url
    return document._replace(content=html, charset=page.get_content_charset(), url=url)


def _check_limits(data: bytes) -> None:
    types = _CONTENT_TYPE.findall(b"\n" + data)
    if max(map(len, types), default=0) > MAX_TYPE_BYTES:
        raise InputError(f"this MHTML file has a Content-Type of more than {MAX_TYPE_BYTES:,} bytes")
    if sum(each.lstrip().lower().startswith(b"multipart/") for each in types) > MAX_MULTIPARTS:
        raise InputError(
            f"this MHTML file is nested too deeply: more than {MAX_MULTIPARTS} parts hold others"
        )
