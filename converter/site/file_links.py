"""Where the links of a source file lead. What the graph holds is shown here, and the rest on the web."""

import posixpath
from collections.abc import Iterator, Sequence
from functools import cached_property
from unicodedata import normalize
from urllib.parse import SplitResult, unquote, urljoin, urlsplit

from converter.graph.build import Build
from converter.graph.documents import document_at
from converter.graph.places import Place, place_at, place_at_address, source_of
from converter.graph.subjects import Subject
from converter.model.vocabulary import RQ
from converter.site.addresses import page_address
from converter.site.lines import line_of_fragment, place_address
from converter.site.markdown import ShownLink
from converter.site.visit import Visit

# A site's links name its pages, not their files.
_ENDINGS = ("", ".md", "/README.md", "/index.md", "/_index.md")


class FileLinks:
    def __init__(self, build: Build, visit: Visit, place: Place, items: Sequence[Place]) -> None:
        """The references of a file of many are kept with its `items`."""
        self._build, self._visit = build, visit
        self._owner, self._file = place.owner, place.file
        files = (place.file, *(item.file for item in items))
        self.references = {
            unquote(reference.value(RQ.href)): reference.value(RQ.target)
            for file in files
            for reference in file.linked(RQ.hasReference)
            if file is place.file or "#" not in reference.value(RQ.href)  # those lead to their line
        }

    def link_of(self, href: str) -> ShownLink:
        try:
            parts = urlsplit(href)
        except ValueError:
            return ShownLink(None)
        if target := self.references.get(unquote(href)):
            if not self._build.has_subject(target):
                return ShownLink(None, is_dangling=True)
            return ShownLink(page_address(self._build, self._visit, target, lang=self._language_for(target)))
        if place := self._place_of(href, parts):
            return ShownLink(self._address(place, parts.fragment))
        address = urljoin(self._base_of(parts.path).value(RQ.url), href)
        return ShownLink(address if address.lower().startswith(("http://", "https://", "mailto:")) else None)

    @cached_property
    def _bases(self) -> list[Subject]:
        """This file and those that include it: GitBook reads an included file's links from there."""
        language = self._file.value(RQ.language)
        files = (file for includer in self._owner.linked_from(RQ.includes) for file in includer.sources())
        return [self._file, *(file for file in files if file.value(RQ.language) == language)]

    def _base_of(self, path: str) -> Subject:
        """The includer, for a path that leads from there into this file's own folder."""
        own = posixpath.dirname(self._file.value(RQ.path)) + "/"
        return next((base for base in self._bases[1:] if _beside(base, path).startswith(own)), self._file)

    def _place_of(self, href: str, parts: SplitResult) -> Place | None:
        if parts.scheme or parts.netloc:
            return place_at_address(self._build, href) if parts.scheme in ("http", "https") else None
        if not parts.path:  # an item's fragment names a place in its whole file
            whole = document_at(self._build, self._owner, self._file.value(RQ.path))
            return (whole or Place(self._owner, self._file)) if parts.fragment else None
        source = source_of(self._owner)
        places = (place_at(self._build, path, 0, source) for path in self._paths(parts.path))
        if place := next((each for each in places if each and each.file is not each.owner), None):
            return place
        url = self._file.value(RQ.url)  # the file may belong to another source in the same repository
        return place_at_address(self._build, urljoin(url, href)) if url else None

    def _paths(self, written: str) -> Iterator[str]:
        if written.startswith("/"):
            folders = self._file.value(RQ.path).split("/")[:-1]
            pages = ["/".join([*folders[:depth], unquote(written[1:])]) for depth in range(len(folders) + 1)]
        else:
            pages = [_beside(base, written) for base in self._bases]
        for page in pages:
            stem = normalize("NFC", posixpath.normpath(page)).removesuffix(".html")
            yield from (posixpath.normpath(stem + ending) for ending in _ENDINGS)

    def _address(self, place: Place, fragment: str) -> str:
        """A link within one language keeps the reader's, unless it names a line."""
        line = line_of_fragment(self._build, place.file, fragment)
        if (
            not line
            and self._visit.language
            and place.file.value(RQ.language) == self._file.value(RQ.language)
        ):
            return page_address(self._build, self._visit, place.owner.iri)
        return place_address(self._build, self._visit, place._replace(line=line))

    def _language_for(self, target: str) -> str:
        """A reader who has chosen no language follows a link in the one that it is written in."""
        if self._visit.language:
            return self._visit.language
        languages = [file.value(RQ.language) for file in self._build.subject(target).sources()]
        return own if (own := self._file.value(RQ.language)) in languages[1:] else ""


def _beside(file: Subject, path: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(file.value(RQ.path)), unquote(path)))
