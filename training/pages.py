"""Web pages with their true main text, and the score of a result."""

import json
import re
import tarfile
from collections import Counter
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from converter.html.tree import parse_text

CORPORA = ("wcxb-dev", "news-dev")


@dataclass(frozen=True)
class TruePage:
    corpus: str
    name: str
    host: str
    html: str
    text: str


def read_pages(folder):
    for corpus in CORPORA:
        with tarfile.open(folder / f"{corpus}.tar.xz") as archive:
            files = {PurePosixPath(m.name).name: archive.extractfile(m).read() for m in archive if m.isfile()}
        for name, truth in sorted(json.loads(files["truth.json"]).items()):
            html = files[f"{name}.html"].decode(errors="replace")
            url, text = (
                (_own_url(html), truth) if isinstance(truth, str) else (truth["url"], truth["main_content"])
            )
            host = (urlsplit(url or "").hostname or name).removeprefix("www.")
            yield TruePage(corpus, name, host, html, text or "")


def _own_url(html):
    """As the page states it; failing that, an address on the host that most of its links name."""
    tree = parse_text(html)
    stated = tree.select_one("link[rel=canonical][href^=http], meta[property='og:url'][content^=http]")
    if stated:
        return stated.attr("href") or stated.attr("content")
    hosts = Counter(re.findall(r'href="(https?://[\w.-]+)', html))
    return max(hosts, key=hosts.get, default=None)


def words(text):
    return re.findall(r"\w+", text.lower())


def f1(found, true):
    found, true = Counter(words(found)), Counter(words(true))
    return 2 * (found & true).total() / (found.total() + true.total()) if found or true else 1
