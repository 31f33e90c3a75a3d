"""Finding the pages of a static site by following the views' links, and making each a file."""

import re
from collections import deque
from collections.abc import Iterator
from html import unescape
from importlib import import_module, resources
from io import BytesIO
from urllib.parse import quote

from converter.graph.build import Build
from converter.graph.formats import write_result
from converter.jobs.site.folder import ReadyFile, SiteFolder
from converter.jobs.site.layout import SiteFile, SiteLayout
from converter.jobs.workers import Workers, map_batches
from converter.site import static_search
from converter.site.paths import ASSETS, PAGES, SEARCH, SEARCH_INDEX
from converter.site.rendering import error_page
from converter.site.visit import HttpError, Visit

_BATCH = 64
# Users' text cannot match: the views escape its angle brackets, and its quotes within attributes.
_LINK = re.compile(r'(<(?:a|form|img|link|script)\b[^<>]*? (?:href|src|action)=")([.?][^"#]*)')
# Without it, GitHub Pages leaves out every name that starts with an underscore.
_NO_JEKYLL = ".nojekyll"


class Crawler:
    def __init__(self, build: Build, layout: SiteLayout, folder: SiteFolder) -> None:
        self._build = build
        self._layout = layout
        self._folder = folder
        self._links: dict[str, str] = {}  # address to quoted file name
        self._found: list[SiteFile] = []

    def stage_all(self, workers: Workers) -> list[ReadyFile]:
        for address in ("", *self._layout.unit_addresses):
            self._link_to(address)
        pending: deque[SiteFile] = deque()
        seen: set[str] = set()

        def add(found: list[SiteFile]) -> None:
            for file in found:
                if file.name not in seen:
                    seen.add(file.name)
                    pending.append(file)

        def batches() -> Iterator[list[SiteFile]]:
            while pending:
                yield [pending.popleft() for _ in range(min(_BATCH, len(pending)))]

        ready = [self._folder.stage(_NO_JEKYLL, b"")]
        add(self._found)
        while pending:
            for staged, found in map_batches(Crawler._stage, self, batches(), workers):
                ready += staged
                add(found)
        return ready

    def _stage(self, files: list[SiteFile]) -> tuple[list[ReadyFile], list[SiteFile]]:
        """Also gives the files that these link to, unless this process has given them before."""
        self._found = []
        return [self._folder.stage(file.name, self._content(file)) for file in files], self._found

    def _content(self, file: SiteFile) -> bytes:
        build, visit = self._build, file.visit
        if visit.path in ASSETS:
            return (resources.files("converter.site") / visit.path).read_bytes()
        if visit.path == SEARCH_INDEX:
            return static_search.index_script(build, self._layout.folder_of).encode()
        name = "static_search" if visit.path == SEARCH else PAGES.get(visit.path, "resource")
        view = import_module(f"converter.site.{name}")
        try:
            if file.name.endswith(".ttl"):
                write_result(view.triples(build, visit), turtle := BytesIO(), "ttl")
                return turtle.getvalue()
            html = view.show(build, visit).html
        except HttpError as error:
            html = error_page(visit, error).html
        return self._with_links_to_files(html, file).encode(errors="replace")

    def _with_links_to_files(self, html: str, page: SiteFile) -> str:
        way_up = "../" * page.name.count("/") or "./"
        return _LINK.sub(lambda link: link[1] + way_up + self._link_to(_address(link[2], page.visit)), html)

    def _link_to(self, address: str) -> str:
        if address not in self._links:
            file = self._layout.file_at(address)
            self._found.append(file)
            self._links[address] = quote(file.name)
        return self._links[address]


def _address(attribute: str, visit: Visit) -> str:
    """A view's link is a query for its own path, or goes by way of the start page."""
    link = unescape(attribute)
    return visit.path + link if link.startswith("?") else link.removeprefix(visit.root)
