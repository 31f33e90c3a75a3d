"""What a link, a mention or an include tag points at."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import quote, unquote, urljoin

from converter.model.credentials import redact
from converter.model.languages import language_tag
from converter.requirements.conventions import Conventions
from converter.requirements.identifiers import folded, stem
from converter.requirements.item import Item

_ABSOLUTE = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:|//")
_BARE_URL = re.compile(r"https?://[^\s<>\"]*[^\s<>\".,;:!?)\]']")
_DIGIT = re.compile("[0-9]")
_NUMBERED_ID = re.compile(r"[^\W\d_][\w-]*[0-9]")
_HAS_SUFFIX = re.compile(r"\.[a-zA-Z]\w{0,7}$")


class Target(NamedTuple):
    href: str  # as written
    line: int
    requirement: str | None = None  # its ID
    path: str | None = None  # in this repository
    url: str | None = None  # anywhere else
    kind: str = ""  # the key, column or keyword under which it stands
    revision: int | None = None


def link_targets(item: Item, path: str, conventions: Conventions) -> Iterator[Target]:
    shape = conventions.shape
    for kind, value, line, revision in item.links:
        if item.end_line and kind != "url":
            scope = conventions.scope and conventions.scope + "/"
            identifier = shape.spelling(value if shape.in_series(value) else scope + value)
            yield Target(value, line, identifier, kind=kind, revision=revision)
        elif _ABSOLUTE.match(value) or _HAS_SUFFIX.search(value):
            yield _link_target(value, line, path, conventions)._replace(kind=kind)
        elif kind == "links" or _NUMBERED_ID.fullmatch(value):
            yield Target(value, line, shape.spelling(value), kind=kind)
    for column, cells in item.attributes.items() if item.end_line else ():
        for name in shape.mention.findall(" ".join(map(str, cells))):
            yield Target(name, item.line, shape.spelling(name), kind=column)
    for block in item.blocks:
        for link in block.links:
            if link.href and not link.href.startswith("#"):
                yield _link_target(link.href, link.line, path, conventions)
        if block.is_code:
            continue
        for match in shape.mention.finditer(block.text) if _DIGIT.search(block.text) else ():
            yield Target(
                match[0], block.line + block.text.count("\n", 0, match.start()), shape.spelling(match[0])
            )
        for match in _BARE_URL.finditer(block.text) if "://" in block.text else ():
            yield _link_target(
                match[0], block.line + block.text.count("\n", 0, match.start()), path, conventions
            )


def include_targets(item: Item, path: str, conventions: Conventions) -> Iterator[Target]:
    for block in item.blocks:
        for include in block.includes:
            href = include.href.strip()
            # GitBook starts an absolute path at the book's root, which is the language's folder.
            top = path.partition("/")[0]
            root = top if "/" in path and language_tag(top) in conventions.known_languages else ""
            target = _repository_path(href, path, conventions, root)
            if target is None:
                yield Target(redact(include.href), include.line, url=redact(href))
            else:
                yield Target(redact(include.href), include.line, requirement_at(target, conventions), target)


def _link_target(href: str, line: int, path: str, conventions: Conventions) -> Target:
    target = _repository_path(href, path, conventions, "")
    href = redact(href)
    if target is not None and (requirement := _linked_requirement(href, target, path, conventions)):
        return Target(href, line, requirement)
    if _ABSOLUTE.match(href):
        return Target(href, line, url="https:" + href if href.startswith("//") else href)
    files = conventions.address.url_of("") or conventions.base_iri + "file/"
    fragment = href.partition("#")[2]
    return Target(href, line, url=urljoin(files, "./" + quote(target or "")) + (fragment and "#" + fragment))


def _repository_path(href: str, origin: str, conventions: Conventions, root: str) -> str | None:
    if _ABSOLUTE.match(href):
        path = conventions.address.path_of(href)
    else:
        written = unquote(re.split("[?#]", href)[0]).replace("\\", "/")
        start = root if written.startswith("/") else posixpath.dirname(origin)
        path = posixpath.join(start, written.lstrip("/")) if written else origin
    return path and normalize("NFC", posixpath.normpath(path))


def _linked_requirement(href: str, path: str, origin: str, conventions: Conventions) -> str | None:
    if requirement := requirement_at(path, conventions):
        return requirement
    # Site generators link to pages: without .md or a language suffix, and from the page's or the site's root.
    page = re.sub(r"\.(?:html|md)$", "", path)
    if _HAS_SUFFIX.search(page) or _ABSOLUTE.match(href):
        return None
    language = (conventions.layout.place(origin) or ("", conventions.default_language))[1]
    pages = [page]
    if href.startswith("/") and page != ".":
        folders = origin.split("/")[:-1]
        depth = next((n for n, folder in enumerate(folders, 1) if language_tag(folder) == language), 1)
        pages += ["/".join([*folders[:n], page]) for n in range(1, depth + 1)]
    elif href.startswith("../") and not path.endswith(".md"):
        pages.append(str(_repository_path(href, origin.rpartition(".")[0] + "/", conventions, "")))
    files = (
        f"{page}{suffix}.md" for page in pages for suffix in ("", f".{language}") if not page.endswith(".")
    )
    return next(filter(None, (requirement_at(file, conventions) for file in files)), None)


def requirement_at(path: str, conventions: Conventions) -> str | None:
    shape = conventions.shape
    if conventions.excluded.match(path) or path.startswith("../"):
        return None
    for folder in conventions.layout.subfolders(path):
        if folded(folder) in conventions.part_owners or (
            shape.in_series(folder) and not shape.in_series(stem(path))
        ):
            return shape.spelling(folder)
    place = conventions.layout.place(path)
    return shape.spelling(place[0]) if place else None
