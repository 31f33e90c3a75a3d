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
BARE_URL = re.compile(r"https?://[^\s<>\"]*[^\s<>\".,;:!?)\]']")
_DIGIT = re.compile("[0-9]")
_NUMBERED_ID = re.compile(r"[^\W\d_][\w-]*[0-9]")
_HAS_SUFFIX = re.compile(r"\.[a-zA-Z]\w{0,7}$")


class Target(NamedTuple):
    href: str  # as written
    line: int
    requirement: str | None = None  # its ID
    path: str | None = None  # in its source
    url: str | None = None  # anywhere else
    kind: str = ""  # the key, column or keyword under which it stands
    revision: int | None = None
    holder: Conventions | None = None  # the source that the requirement or path is in


def link_targets(item: Item, path: str, conventions: Conventions) -> Iterator[Target]:
    for kind, value, line, revision in item.links:
        if item.end_line and kind != "url":  # a ReqIF export lists its URLs among the links
            is_local = conventions.scope and not _holder(value, conventions).shape.in_series(value)
            has_scope = value.rpartition("/")[0] in conventions.scopes
            name = f"{conventions.scope}/{value}" if is_local and not has_scope else value
            yield _named(name, line, conventions)._replace(href=value, kind=kind, revision=revision)
        elif _ABSOLUTE.match(value) or _HAS_SUFFIX.search(value):
            yield _link_target(value, line, path, conventions)._replace(kind=kind)
        elif kind == "links" or _NUMBERED_ID.fullmatch(value):
            yield _named(value, line, conventions)._replace(kind=kind)
    for column, cells in item.attributes.items() if item.end_line else ():
        for target in _mentions(" ".join(map(str, cells)), item.line, conventions):
            yield target._replace(line=item.line, kind=column)
    for block in item.blocks:
        for link in block.links:
            if link.href and not link.href.startswith("#"):
                yield _link_target(link.href, link.line, path, conventions)
            if "#" in link.href and not _ABSOLUTE.match(link.href):
                yield from _anchored(link.href, link.line, conventions)
        if block.is_code:
            continue
        yield from _mentions(block.text, block.line, conventions)
        for url, line in _with_lines(BARE_URL, block.text, block.line) if "://" in block.text else ():
            yield _link_target(url, line, path, conventions)


def include_targets(item: Item, path: str, conventions: Conventions) -> Iterator[Target]:
    for block in item.blocks:
        for include in block.includes:
            href, line = include.href.strip(), include.line
            # GitBook starts an absolute path at the book's root, which is the language's folder.
            top = path.partition("/")[0]
            root = top if "/" in path and language_tag(top) in conventions.known_languages else ""
            targets = [
                Target(redact(include.href), line, requirement_at(file, holder), file, holder=holder)
                for holder, file in _files(href, path, conventions, root)
            ]
            outside = Target(redact(include.href), line, url=redact(href))
            yield min(targets, key=_uncertainty, default=outside)


def _anchored(href: str, line: int, conventions: Conventions) -> Iterator[Target]:
    """Where files hold many requirements, `srs.md#req-001-sign-in` leads to one of them."""
    if conventions.has_items and (name := conventions.shape.mention.match(unquote(href.partition("#")[2]))):
        yield _named(name[0], line, conventions)._replace(href=href)


def _uncertainty(target: Target) -> tuple[bool, bool]:
    return not target.requirement, str(target.path).startswith("../")


def _mentions(text: str, line: int, conventions: Conventions) -> Iterator[Target]:
    if _DIGIT.search(text):
        for source in (conventions, *(other.conventions for other in conventions.others)):
            for name, number in _with_lines(source.shape.mention, text, line):
                yield _named(name, number, conventions)


def _with_lines(regex: re.Pattern[str], text: str, line: int) -> Iterator[tuple[str, int]]:
    counted = 0
    for match in regex.finditer(text):
        line += text.count("\n", counted, match.start())
        counted = match.start()
        yield match[0], line


def _named(name: str, line: int, conventions: Conventions) -> Target:
    for other in conventions.others:
        if identifier := other.ambiguous.get(folded(name)):
            return Target(name, line, identifier, holder=other.conventions)
    holder = _holder(name, conventions)
    return Target(name, line, holder.shape.spelling(name), holder=holder)


def _holder(name: str, conventions: Conventions) -> Conventions:
    """The source in whose series an ID stands. Its own comes first."""
    if not conventions.others or conventions.shape.in_series(name):
        return conventions
    others = (other.conventions for other in conventions.others)
    return next((other for other in others if other.shape.in_series(name)), conventions)


def _link_target(href: str, line: int, path: str, conventions: Conventions) -> Target:
    shown, target = redact(href), None
    for holder, file in _files(href, path, conventions, ""):
        requirement = requirement_at(file, holder)
        if holder is conventions:
            target = file
            if not requirement and (requirement := _requirement_of_page(href, file, path, holder)):
                target = conventions.pages.get(folded(requirement), file)
                requirement = None if folded(requirement) in conventions.pages else requirement
        if requirement:
            return Target(shown, line, requirement, holder=holder)
    if _ABSOLUTE.match(shown):
        return Target(shown, line, url="https:" + shown if shown.startswith("//") else shown)
    files = conventions.address.url_of("") or conventions.base_iri + "file/"
    fragment = shown.partition("#")[2]
    return Target(shown, line, url=urljoin(files, "./" + quote(target or "")) + (fragment and "#" + fragment))


def _files(href: str, origin: str, conventions: Conventions, root: str) -> Iterator[tuple[Conventions, str]]:
    """Each source that an address may point into, its own first, with the path there."""
    own = _repository_path(href, origin, conventions, root)
    if own is not None:
        yield conventions, own
    for other, folder, _ in conventions.others:
        if _ABSOLUTE.match(href):
            if path := _repository_path(href, "", other, ""):
                yield other, path
        elif own and folder is not None and own.startswith(folder):
            yield other, own.removeprefix(folder)


def _repository_path(href: str, origin: str, conventions: Conventions, root: str) -> str | None:
    if _ABSOLUTE.match(href):
        path = conventions.address.path_of(href)
    else:
        written = unquote(re.split("[?#]", href)[0]).replace("\\", "/")
        start = root if written.startswith("/") else posixpath.dirname(origin)
        path = posixpath.join(start, written.lstrip("/")) if written else origin
    return path and normalize("NFC", posixpath.normpath(path))


def _requirement_of_page(href: str, path: str, origin: str, conventions: Conventions) -> str | None:
    """Sites link to pages: without .md or a language suffix, and from the page's or the site's root."""
    page = re.sub(r"\.(?:html|md)$", "", path)
    if _HAS_SUFFIX.search(page) or _ABSOLUTE.match(href) or conventions.excluded.match(path):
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
