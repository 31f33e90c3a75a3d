"""Which file of a static site stands for which address of the server."""

import re
from hashlib import blake2b
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit

from converter.graph.build import Build
from converter.graph.catalog import Catalog
from converter.graph.lookups import members
from converter.model.findings import Finding
from converter.model.vocabulary import OSLC_RM, RQ, SCHEMA
from converter.site.addresses import page_address
from converter.site.paths import ASSETS, PAGES, RESERVED, SEARCH, SEARCH_INDEX
from converter.site.visit import LANGUAGE, Visit

# Where two want one folder, the earlier kind gets it.
_KINDS_AT_THEIR_IRI = (OSLC_RM.Requirement, RQ.Part, RQ.Document, SCHEMA.WebPage, RQ.Record)

_INDEX = "index.html"
_TURTLE = ".ttl"
_LONGEST_NAME = 240  # bytes; file systems take 255
_LONGEST_PATH = 700  # macOS takes 1,024, with the site's own folder
_PLAIN_PARAMETERS = re.compile(r"(?:[a-z]+=[a-z0-9-]{1,30}&?){1,4}")


class SiteFile(NamedTuple):
    name: str  # below the site's folder
    visit: Visit  # what the server would be asked


class SiteLayout:
    """A page is a folder: `index.html`, and a file for each set of parameters. Its Turtle lies beside it."""

    def __init__(self, build: Build) -> None:
        self.findings: list[Finding] = []
        self.unit_addresses: list[str] = []
        self._build = build
        self._first_language = next(iter(build.derived(Catalog).languages), "")
        self._folders = {(path, ""): path for path in (*PAGES, SEARCH) if path != "resource"}
        self._taken = {*ASSETS, SEARCH_INDEX}
        for folder in self._folders.values():
            self._taken.update(_own_files(folder))
        for kind in _KINDS_AT_THEIR_IRI:
            # In this order, `a` has its files before `a/index.html` or `a.ttl` would be a folder.
            for iri in sorted(members(build, kind.value)):
                if not self._place_at_iri(iri) and kind == OSLC_RM.Requirement:
                    message = f"no file can stand at this IRI, so its page is {self.folder_of(iri)}/"
                    self.findings.append(Finding("iri-not-resolved", "warning", iri, None, message))

    def file_at(self, address: str) -> SiteFile:
        """`address` starts at the start page, and has no fragment."""
        path, iri, parameters = _split(address)
        if path in ASSETS or path == SEARCH_INDEX:
            return SiteFile(path, Visit(path, static=True))
        folder = self._folder(path, iri)
        if parameters.get("format") == "ttl":
            name, parameters = folder + _TURTLE, {"format": "ttl"}
        else:
            parameters = self._without_defaults(parameters)
            name = _within(folder, _page_name(parameters))
        query = urlencode(sorted((parameters | {"iri": iri} if iri else parameters).items()))
        return SiteFile(name, Visit(path, query.encode(), static=True))

    def folder_of(self, iri: str) -> str:
        path, named, _ = _split(self._address_of(iri))
        return self._folder(path, named)

    def _without_defaults(self, parameters: dict[str, str]) -> dict[str, str]:
        """A reader who has chosen no language gets the one that a list is filtered by, or else the first."""
        defaults = {"page": "1", LANGUAGE: parameters.get("language", self._first_language)}
        return {name: value for name, value in parameters.items() if value != defaults.get(name)}

    def _folder(self, path: str, iri: str) -> str:
        folder = self._folders.get((path, iri))
        return f"resource/{_digest(iri or path)}" if folder is None else folder

    def _address_of(self, iri: str) -> str:
        return page_address(self._build, Visit(""), iri).removeprefix("./")

    def _place_at_iri(self, iri: str) -> bool:
        address = self._address_of(iri)
        self.unit_addresses.append(address)
        folder = _folder_at_iri(iri, self._build.base_iri)
        if folder is None or folder in RESERVED:
            return False
        names = folder.split("/")
        enclosing = ("/".join(names[:depth]) for depth in range(1, len(names) + 1))
        if not self._taken.isdisjoint([*enclosing, *_own_files(folder)]):
            return False
        self._taken.update(_own_files(folder))
        self._folders[_split(address)[:2]] = folder
        return True


def _split(address: str) -> tuple[str, str, dict[str, str]]:
    """The path, the IRI that /resource is asked for, and the other parameters."""
    path, _, query = address.partition("?")
    parameters = dict(parse_qsl(query)) if query else {}
    return path, parameters.pop("iri", "") if path == "resource" else "", parameters


def _folder_at_iri(iri: str, base_iri: str) -> str | None:
    """Where a static host looks for it, when the site stands at the base IRI or, failing that, the host."""
    address = iri.partition("#")[0]
    if "?" in address or not address.startswith(("http://", "https://")):
        return None
    is_under_base = base_iri.endswith("/") and address.startswith(base_iri)
    path = address.removeprefix(base_iri) if is_under_base else urlsplit(address).path[1:]
    folder = unquote(path).removesuffix("/")
    names = folder.split("/")
    # Hosts keep names with a leading dot to themselves, and `..` would lead out of the site.
    if any(not name or name.startswith(".") or len(name.encode()) > _LONGEST_NAME for name in names):
        return None
    return None if re.search("[\0-\x1f\ufffd]", folder) or len(folder.encode()) > _LONGEST_PATH else folder


def _own_files(folder: str) -> tuple[str, str]:
    return _within(folder, _INDEX), folder + _TURTLE


def _within(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def _page_name(parameters: dict[str, str]) -> str:
    """Such as `lang-de.page-2.html`. Any other name is a digest, which every file system and host takes."""
    if not parameters:
        return _INDEX
    query = urlencode(sorted(parameters.items()))
    is_plain = _PLAIN_PARAMETERS.fullmatch(query)
    return f"{query.replace('=', '-').replace('&', '.') if is_plain else _digest(query)}.html"


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=10).hexdigest()
