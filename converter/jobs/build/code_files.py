"""Which files of one revision are searched for tags, and their text."""

import posixpath
from bisect import bisect_left
from contextlib import suppress
from typing import NamedTuple

from converter.code.files import COMMON_NOT_CODE, FileTraits, is_code, linguist_rules
from converter.code.series import IdForms
from converter.model.errors import InputError
from converter.model.settings.code import CodeScan
from converter.model.text import decode
from converter.requirements.layout.patterns import glob_matcher
from converter.sources.git.search import files_holding, is_tracked
from converter.sources.git.trees import CommitTree, Tree

MOST_NAMED = 300  # paths on a command line
_MOST_WORDS = 100
_LAST_CHARACTER = "\U0010ffff"
# Files that say which others are no code, and a word that each of them holds.
_MARKERS = {".gitattributes": "linguist-", ".doorstop.yml": "digits:"}


class CodeFiles(NamedTuple):
    paths: dict[str, FileTraits]  # those that may hold a tag
    markers: dict[str, bytes]  # the contents of the marker files


def is_marker(path: str) -> bool:
    return posixpath.basename(path) in _MARKERS


def find_code(tree: Tree, scan: CodeScan, ids: IdForms) -> CodeFiles:
    found = _holding_words(tree, scan, ids, None)
    markers = {path: tree.content(path) for path in found if is_marker(path)}
    return _chosen(found, scan, markers)


def find_code_among(
    paths: list[str], tree: Tree, scan: CodeScan, ids: IdForms, markers: dict[str, bytes]
) -> CodeFiles:
    return _chosen(_holding_words(tree, scan, ids, paths), scan, markers) if paths else CodeFiles({}, markers)


def _holding_words(tree: Tree, scan: CodeScan, ids: IdForms, only: list[str] | None) -> list[str]:
    from converter.code.forms import tag_forms

    words = _few({word.lower() for form in tag_forms(ids, scan.tag_forms) for word in form.words})
    words = {word for word in words if not any(other in word for other in words - {word})}
    found = files_holding(tree, sorted({*words, *_MARKERS.values()}), only, COMMON_NOT_CODE)
    found = [path for path in found if is_code(path) and "\ufffd" not in path]
    # A commit's tree is listed whole where a command line could not hold the paths.
    is_listed_whole = len(found) > MOST_NAMED if isinstance(tree, CommitTree) else not is_tracked(tree)
    present = set(tree.paths(None if is_listed_whole else found)) if found else set()
    return [path for path in found if path in present]


def _few(words: set[str]) -> set[str]:
    """Git reads each file once for each word. Their starts are fewer, and miss no file."""
    length = max(map(len, words), default=0)
    while len(words) > _MOST_WORDS and length > 1:
        length -= 1
        words = {word[:length] for word in words}
    return words


def _chosen(paths: list[str], scan: CodeScan, markers: dict[str, bytes]) -> CodeFiles:
    included, excluded = glob_matcher(scan.include).match, glob_matcher(scan.exclude).match
    paths = [path for path in paths if (included(path) or not scan.include) and not excluded(path)]
    marks = _marks(paths, markers)
    scopes = [(glob_matcher([glob]).match, scope) for glob, scope in scan.scopes.items()]
    return CodeFiles(
        {
            path: FileTraits(
                (path, "generated") in marks, next((scope for fits, scope in scopes if fits(path)), "")
            )
            for path in paths
            if not (path in markers or (path, "vendored") in marks or (path, "item") in marks)
        },
        markers,
    )


def _marks(paths: list[str], markers: dict[str, bytes]) -> set[tuple[str, str]]:
    """A path with `generated` or `vendored` from a .gitattributes file, or with `item` from Doorstop."""
    verdicts: dict[tuple[str, str], bool] = {}
    paths = sorted(paths)
    for marker in sorted(markers, key=lambda path: path.count("/")):
        start = marker.removesuffix(name := posixpath.basename(marker))
        text = markers[marker].decode(errors="replace")
        rules = linguist_rules(text) if name == ".gitattributes" else [("*.yml", "item", True)]
        below = paths[bisect_left(paths, start) : bisect_left(paths, start + _LAST_CHARACTER)]
        for glob, kind, is_set in rules:
            matches = glob_matcher([glob]).match
            verdicts |= {(path, kind): is_set for path in below if matches(path[len(start) :])}
    return {mark for mark, is_set in verdicts.items() if is_set}


def code_text(content: bytes | InputError) -> str:
    """Empty for a binary file, and for one past the size limit, which nobody wrote by hand."""
    with suppress(InputError):
        return decode(content).text if isinstance(content, bytes) else ""
    return ""
