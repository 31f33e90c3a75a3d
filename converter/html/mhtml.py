"""A page packed as a MIME message, as browsers save it and as wikis export it under the name .doc."""

import re
from codecs import BOM_UTF8

from converter.model.documents import Document
from converter.model.errors import InputError

MHTML_SUFFIXES = (".mht", ".mhtml")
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
