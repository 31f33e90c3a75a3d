"""What the path of a file of many requirements says: their scope and language, and the file's document."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from operator import ne
from typing import NamedTuple
from unicodedata import normalize

from converter.model.languages import LANGUAGE_OF_COUNTRY, language_tag
from converter.model.settings.requirements import RequirementSettings
from converter.requirements.layout.patterns import pattern_regex

_VERSION = re.compile(r"(?:[vV]?\d+(?:\.(?:\d+|x))+|[vV]\d+)(?:-(?:dev|draft|alpha|beta|rc)\d*)?")
_SPECIFICATION = r"/(?:spec|requirements)(?:[._-][a-z_-]{2,5})?\.md$"
_FEATURE = re.compile(
    rf"(?i)(?:^|/)(?:(?:specs|features)/|(?=\d{{3}}-[^/]+/[^/]+$))(?P<scope>.+){_SPECIFICATION}"
)
# In a monorepo, each package names its features by itself.
_IN_PACKAGE = re.compile(r"(?!\.|docs?/).+/(?:(?:\.kiro|openspec)/specs/|(?<!openspec/)specs/\d{3}-)")
# Where the source is Kiro's or OpenSpec's folder `specs` itself.
_FEATURE_OF_TOOL = re.compile(rf"(?i)(?!(?:docs?|specs?|requirements)/)(?P<scope>[^/]+){_SPECIFICATION}")
# Where their syntax is used with a file for each feature.
_FEATURE_FILE = re.compile(
    r"(?i)(?:.*/)?(?!(?:spec|requirements|srs|readme)(?:\.|[_-]\w\w\.))(?P<scope>[^/]+)\.md$"
)
_CODE = r"[a-zA-Z]{2,3}(?:[-_]?[a-zA-Z]{2}|[-_][a-zA-Z]{4})?"
_CODES_IN_PATH = [
    re.compile(rf"(?:^|(?<=/))({_CODE})(?=/)"),
    re.compile(rf"(?<=[^/][._-])(?=({_CODE})(?:/|\.\w+$))"),
]

# Within a path.
Span = tuple[int, int]


class FilePlace(NamedTuple):
    pattern: str  # one that fits the file
    scope: str
    language: str | None  # None where the path names none
    document: str  # the path without its language: translations of a file have the same

    @property
    def has_own_languages(self) -> bool:
        """Each version in `{scope}/{lang}/` has the translations that it has."""
        return 0 <= self.pattern.find("{scope}") < self.pattern.find("{lang}")


def places_by_pattern(paths: list[str], settings: RequirementSettings) -> dict[str, FilePlace]:
    """For the paths that fit a pattern without {id}."""
    patterns, named = settings.item_patterns, _named_languages(settings)
    return {path: place for path in paths if patterns and (place := _place_by_pattern(path, patterns, named))}


def _named_languages(settings: RequirementSettings) -> dict[str, str]:
    """By their names in paths."""
    tags = settings.default_language, *settings.languages, *filter(None, [settings.source_language])
    return {tag: tag for tag in tags} | settings.language_codes


def _place_by_pattern(path: str, patterns: tuple[str, ...], named: Mapping[str, str]) -> FilePlace | None:
    path = normalize("NFC", path)
    # {scope} may span folders, so the pattern that names more of them comes first.
    for pattern in sorted(patterns, key=lambda pattern: ("{lang}" not in pattern, -pattern.count("/"))):
        if match := _regex(pattern).fullmatch(path):
            scope = match.groupdict().get("scope", "")
            if "{lang}" not in pattern:
                return FilePlace(pattern, scope, None, _document(path, None))
            if language := _language(match["lang"], named):
                return FilePlace(pattern, scope, language, _document(path, match.span("lang")))
    return None


def inferred_places(
    ids: Mapping[str, frozenset[str]], of_features: Collection[str], settings: RequirementSettings
) -> dict[str, FilePlace]:
    """A code in a path is a language if the settings name it, or if IDs recur where only it differs.

    `of_features` has the files in the syntax of a tool that keeps a folder for each feature.
    """
    named = _named_languages(settings)
    # The path's folder without the code → the code, or "" → the IDs found there.
    by_code: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for path, own in ids.items():
        by_code[_folder(path)][""] |= own
        for span, language in _codes(path, named):
            by_code[_twins(path, span)][language] |= own
        by_code[_document(path, None)][""] |= own

    def is_language(path: str, span: Span, language: str) -> bool:
        twins = by_code[_twins(path, span)]
        return language in named.values() or any(
            not found.isdisjoint(twins[language]) for code, found in twins.items() if code != language
        )

    places = {}
    for path in ids:
        codes = (each for each in _codes(path, named) if is_language(path, *each))
        places[path] = _place(path, _scope(path, path in of_features), *next(codes, (None, None)))
    return places


def _place(path: str, scope: Span | None, code: Span | None, language: str | None) -> FilePlace:
    if scope and code and scope[0] < code[1] and code[0] < scope[1]:
        scope = (scope[0], code[0] - 1) if scope[0] < code[0] else (code[1] + 1, scope[1])
        scope = scope if scope[0] < scope[1] else None
    fields = [(span, name) for span, name in ((code, "{lang}"), (scope, "{scope}")) if span]
    pattern = path
    for (start, end), name in sorted(fields, reverse=True):
        pattern = pattern[:start] + name + pattern[end:]
    scope_name = normalize("NFC", path[scope[0] : scope[1]]) if scope else ""
    return FilePlace(pattern, scope_name, language, _document(path, code))


def documents_at(path: str) -> list[str]:
    """The IDs that this file's document may have."""
    return [_document(path, None), *(_document(path, span) for span, _ in _codes(path, {}))]


def scope_pattern(path: str, other: str) -> str:
    """A pattern that fits both paths, and gives each a scope of its own."""
    names, others = (re.split(r"(/|\.\w+$)", each) for each in (path, other))
    if len(names) == len(others) and sum(map(ne, names, others)) == 1 and not feature_folder(path):
        return "".join(name if name == twin else "{scope}" for name, twin in zip(names, others, strict=True))
    folder = posixpath.commonpath([_folder(path), _folder(other)])
    name = posixpath.basename(path)
    have_own_folders = name == posixpath.basename(other) and folder not in (_folder(path), _folder(other))
    return posixpath.join(
        folder, "{scope}" + (f"/{name}" if have_own_folders else posixpath.splitext(name)[1])
    )


def feature_folder(path: str) -> str | None:
    """The folder of Kiro's, spec-kit's or OpenSpec's feature, if this file is its specification."""
    return _folder(path) + "/" if _FEATURE.search(path) else None


@cache
def _regex(pattern: str) -> re.Pattern[str]:
    return re.compile(
        pattern_regex(pattern, {"{scope}": "(?P<scope>.+?)", "{lang}": f"(?P<lang>{_CODE})"}), re.S
    )


def _language(code: str, named: Mapping[str, str]) -> str | None:
    code = code.lower().replace("_", "-")
    if code in named:
        return named[code] or None
    # ptbr and zhcn, but not the words "user" and "test".
    joined = (
        f"{code[:2]}-{code[2:]}" if re.fullmatch("pt(?:br|pt)|zh(?:cn|tw|hk)|en(?:us|gb)", code) else code
    )
    return language_tag(joined) or LANGUAGE_OF_COUNTRY.get(code)


def _codes(path: str, named: Mapping[str, str]) -> Iterator[tuple[Span, str]]:
    for regex in _CODES_IN_PATH:
        for match in regex.finditer(path):
            if language := _language(match[1], named):
                yield match.span(1), language


def _folder(path: str) -> str:
    return path.rpartition("/")[0]


def _twins(path: str, span: Span) -> str:
    """The files in a language's folder may have translated names."""
    return _folder(_document(path, span)) if "/" in path[span[1] :] else _document(path, span)


def _document(path: str, language: Span | None) -> str:
    if language:
        before, after = path[: language[0]], path[language[1] :]
        path = before + after[1:] if before[-1:] in ("", "/") and after[:1] in "/._-" else before[:-1] + after
    return normalize("NFC", re.sub(r"(?<=[^/])\.\w+$", "", path))


def _scope(path: str, is_of_feature: bool) -> Span | None:
    feature = _FEATURE.search(path)
    if feature and _IN_PACKAGE.match(path):
        return 0, feature.end("scope")
    if not feature and is_of_feature:
        feature = _FEATURE_OF_TOOL.match(path) or _FEATURE_FILE.match(path)
    if feature:
        return feature.span("scope")
    folders = re.finditer(r"[^/]+(?=/)", path)
    return next((folder.span() for folder in folders if _VERSION.fullmatch(folder[0])), None)
