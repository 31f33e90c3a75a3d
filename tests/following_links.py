"""Following every link of a site as a reader would, over HTTP or on disk."""

import http.client
import threading
from collections import deque
from contextlib import closing, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser

_LINKING = ("href", "src", "action")


def read_file(url):
    """The HTML, "" for any other file, and None where there is nothing."""
    path = Path(unquote(urlsplit(url).path))
    if not path.is_file():
        return None
    return path.read_text("utf-8") if path.suffix == ".html" else ""


@contextmanager
def reading_from(port):
    """The same over HTTP."""

    def read(url):
        connection.request("GET", "/" + url.split("/", 3)[3], headers={"Accept": "text/html, */*;q=0.1"})
        response = connection.getresponse()
        body = response.read()
        if response.status != 200:
            return None
        return body.decode() if response.headers["content-type"].startswith("text/html") else ""

    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=120)) as connection:
        yield read


def follow_links(start, read):
    """Gives the addresses reached, and a line for each link that is broken. Other hosts are not asked."""
    prefix = urljoin(start, ".")
    anchors, links, pending = {start: None}, {}, deque([start])
    while pending:
        url = pending.popleft()
        if (html := read(url)) is None:
            continue
        page = LexborHTMLParser(html)
        # A static site has the server's error page where the server has an error.
        if not page.css_first("main > .problem + p > a"):
            anchors[url] = {"", *(element.id for element in page.css("[id]"))}
        for written in {each.attrs.get(name) for name in _LINKING for each in page.css(f"[{name}]")}:
            if written and not urlsplit(written).scheme:
                target, anchor = urldefrag(urljoin(url, written))
                links.setdefault((target, unquote(anchor)), url)
                if target not in anchors and target.startswith(prefix):
                    anchors[target] = None
                    pending.append(target)
    broken = [
        f"{page} → {target}#{anchor}".replace(prefix, "")
        for (target, anchor), page in links.items()
        if anchor not in (anchors.get(target) or ())
    ]
    return {url.removeprefix(prefix) for url, found in anchors.items() if found}, broken


class _QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def static_host(folder):
    """The port of a host that knows nothing but files."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietFiles, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server.server_port
        finally:
            server.shutdown()
