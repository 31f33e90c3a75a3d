"""The patterns with {id} that so clearly fit a tree that nobody need give them."""

import posixpath
import re
from collections import Counter, defaultdict
from typing import NamedTuple

from converter.model.revisions import Files
from converter.requirements.identifiers import stem
from converter.requirements.layout.file_names import (
    NAMES_REQUIREMENTS,
    doorstop_items,
    is_current,
    is_named_by_id,
)
from converter.requirements.layout.patterns import PatternLayout, fitting_patterns, glob_matcher, is_markdown
from converter.requirements.shapes.wording import reads_as_one_requirement

# What lies among requirements and is none.
_SCAFFOLDING = ("README*", "readme*", "SUMMARY*", "LICENSE*", "CHANGELOG*", "CONTRIBUTING*", "_*.md")
_TEMPLATES = ("template.md", "TEMPLATE.md", "adr-template*")
_INDEX = "index.*"
_RECORD_NAME = re.compile(r"(?i)(?:^|/)(?:adr[-_]?)?0\d{3}(?!\d)[^/]*$")
_FEWEST_FILES = 3
_SAMPLES = 20


class EvidentPatterns(NamedTuple):
    patterns: tuple[str, ...]
    exclude: tuple[str, ...]


def evident_patterns(tree: Files, paths: list[str], default_language: str) -> EvidentPatterns | None:
    of_doorstop = doorstop_items(paths)
    paths = [path for path in paths if is_markdown(path) and not re.search(r"(?:^|/)\.", path)]
    # Where each page has a folder, its index file is the page.
    has_page_folders = 2 * sum(stem(path).startswith("index") for path in paths) > len(paths)
    globs = (*_SCAFFOLDING, *_TEMPLATES, *([] if has_page_folders else [_INDEX]))
    is_scaffolding = glob_matcher(globs).match
    paths = [path for path in paths if not is_scaffolding(path)]
    current = [path for path in paths if is_current(posixpath.dirname(path))]
    patterns = (
        _translated(paths, default_language)
        or _of_doorstop(paths, of_doorstop)
        + _named_by_ids([path for path in current if path not in of_doorstop])
        or _in_requirements_folder(current)
        or _worded_as_requirements(tree, current)
        or _numbered(paths)
    )
    return EvidentPatterns(patterns, globs) if patterns else None


def _translated(paths: list[str], default_language: str) -> tuple[str, ...]:
    """Most of the tree is laid out by language."""
    pattern = next((each for each, _ in fitting_patterns(paths) if "{lang}" in each), None)
    if not pattern:
        return ()
    places = list(filter(None, map(PatternLayout((pattern,), default_language, ()).place, paths)))
    patterns = [pattern]
    # Beside rule.de.md or de/rule.md, the original may be rule.md.
    if all(language != default_language for _, language, _ in places):
        bare = re.sub(r"[._-]\{lang\}|\{lang\}/", "", pattern)
        originals = map(PatternLayout((bare,), default_language, ()).place, paths)
        if {place[0] for place in originals if place} & {place[0] for place in places}:
            patterns.append(bare)
    languages: dict[str, set[str]] = defaultdict(set)
    layout = PatternLayout(tuple(patterns), default_language, ())
    for identifier, language, _ in filter(None, map(layout.place, paths)):
        languages[identifier].add(language)
    if NAMES_REQUIREMENTS.search(pattern):
        return tuple(patterns)
    translated = sum(len(own) > 1 for own in languages.values())
    is_most = _are_most(sum(map(len, languages.values())), paths)
    is_numbered = len(languages) >= _FEWEST_FILES and all(is_named_by_id(f"{name}.md") for name in languages)
    return tuple(patterns) if is_most and (is_numbered or 10 * translated >= len(languages) > 1) else ()


def _of_doorstop(paths: list[str], items: set[str]) -> tuple[str, ...]:
    """Its items in Markdown, where they make up most of their folders."""
    folders = defaultdict(list)
    for path in paths:
        folders[path[: path.rfind("/") + 1]].append(path)
    return tuple(
        pattern
        for folder, files in sorted(folders.items())
        if _are_most(len(own := [path for path in files if path in items]), files)
        for pattern in _patterns(folder, own)
    )


def _named_by_ids(paths: list[str]) -> tuple[str, ...]:
    """Such files make up most of a folder. A few elsewhere, such as reports, may be named after them."""
    named = [path for path in paths if is_named_by_id(path) and not stem(path).lower().startswith("adr")]
    if len(named) < _FEWEST_FILES:
        return ()
    ((fullest, _),) = Counter(path[: path.rfind("/") + 1] for path in named).most_common(1)
    for start in (_common_folder(named), fullest):
        own, all_there = ([path for path in each if path.startswith(start)] for each in (named, paths))
        if len(own) >= 0.8 * len(named) and _are_most(len(own), all_there):
            # Folders that only sort the files are no part of their IDs.
            is_sorted = any("/" in path[len(start) :] for path in own) and len(set(map(stem, own))) == len(
                own
            )
            return _patterns(start + ("**/" if is_sorted else ""), own)
    return ()


def _numbered(paths: list[str]) -> tuple[str, ...]:
    """Most of the tree is one folder of numbered records, whatever that is called."""
    folders = defaultdict(list)
    for path in filter(_RECORD_NAME.search, paths):
        folders[posixpath.dirname(path)].append(path)
    records = max(folders.values(), key=len, default=[])
    is_clear = len(records) >= _FEWEST_FILES and _are_most(len(records), paths)
    return _patterns(_common_folder(records), records) if is_clear else ()


def _are_most(count: int, paths: list[str]) -> bool:
    return 3 * count >= 2 * len(paths)


def _in_requirements_folder(paths: list[str]) -> tuple[str, ...]:
    folders = defaultdict(list)
    for path in paths:
        if start := re.match(r"(?i)(?:.*?/)??(?:requirements|reqs|anforderungen)/", path):
            folders[start[0]].append(path)
    if len(folders) != 1:
        return ()
    ((folder, files),) = folders.items()
    return _patterns(folder, files) if len(files) >= _FEWEST_FILES else ()


def _worded_as_requirements(tree: Files, paths: list[str]) -> tuple[str, ...]:
    """All the files lie in one folder, are short, and open with "shall" or "must"."""
    folders = set(map(posixpath.dirname, paths))
    if len(paths) < _FEWEST_FILES or len(folders) > 1 or folders & {"doc", "docs"}:
        return ()
    contents = tree.read(map(tree.blob, paths[:: len(paths) // _SAMPLES + 1])).values()
    texts = [each.decode(errors="replace") for each in contents if isinstance(each, bytes)]
    is_most = 2 * sum(map(reads_as_one_requirement, texts)) > len(texts)
    return _patterns(_common_folder(paths), paths) if is_most else ()


def _common_folder(paths: list[str]) -> str:
    """With its slash."""
    folder = posixpath.commonpath([posixpath.dirname(path) for path in paths])
    return folder and folder + "/"


def _patterns(start: str, paths: list[str]) -> tuple[str, ...]:
    return tuple(sorted({f"{start}{{id}}.{path.rpartition('.')[2].lower()}" for path in paths}))
