"""The patterns with {id} that so clearly fit a tree that nobody need give them."""

import re
from collections import Counter, defaultdict

from converter.requirements.definitions import is_current, is_named_by_id
from converter.requirements.identifiers import stem
from converter.requirements.patterns import PatternLayout, fitting_patterns, glob_matcher, is_markdown

# What lies among requirements and is none. It is excluded along with such a pattern.
SCAFFOLDING = (
    "README*",
    "readme*",
    "index.*",
    "_*.md",
    "SUMMARY*",
    "LICENSE*",
    "CHANGELOG*",
    "CONTRIBUTING*",
)

_FEWEST_FILES = 3


def evident_patterns(paths: list[str], default_language: str) -> tuple[str, ...]:
    """Translated files that make up most of the tree, or else its one folder of files named by IDs."""
    is_scaffolding = glob_matcher((*SCAFFOLDING, ".*")).match
    paths = [path for path in paths if is_markdown(path) and not is_scaffolding(path)]
    return _translated(paths, default_language) or _numbered(paths)


def _translated(paths: list[str], default_language: str) -> tuple[str, ...]:
    pattern = next((each for each, _ in fitting_patterns(paths) if "{lang}" in each), None)
    if not pattern:
        return ()
    # Beside rule.de.md, the original may be rule.md.
    bare = re.sub(r"(?<=\{id\})[._-]\{lang\}", "", pattern)
    has_originals = bare != pattern and not any(
        (place := PatternLayout((pattern,), "", ()).place(path)) and place[1] == default_language
        for path in paths
    )
    patterns = (pattern, bare) if has_originals else (pattern,)
    layout = PatternLayout(patterns, default_language, ())
    languages: dict[str, set[str]] = defaultdict(set)
    for identifier, language, _ in filter(None, map(layout.place, paths)):
        languages[identifier].add(language)
    translated = sum(len(own) > 1 for own in languages.values())
    is_most = 3 * sum(map(len, languages.values())) >= 2 * len(paths)
    is_numbered = len(languages) >= _FEWEST_FILES and all(map(is_named_by_id, languages))
    return patterns if is_most and (is_numbered or 10 * translated >= len(languages) > 1) else ()


def _numbered(paths: list[str]) -> tuple[str, ...]:
    named = [path for path in paths if is_named_by_id(path) and is_current(path)]
    named = [path for path in named if not stem(path).lower().startswith(("adr", "rfc"))]
    folders = Counter(path.rpartition("/")[0] for path in named)
    if len(folders) != 1 or len(named) < _FEWEST_FILES:
        return ()
    start = next(iter(folders)) + "/" if "/" in named[0] else ""
    is_most = 3 * len(named) >= 2 * sum(path.startswith(start) for path in paths)
    return (f"{start}{{id}}.{named[0].rpartition('.')[2]}",) if is_most else ()
