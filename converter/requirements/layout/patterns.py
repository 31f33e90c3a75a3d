"""Layouts that the user describes: patterns with {lang} and {id}, and globs."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple
from unicodedata import normalize

from converter.model.languages import CODE, normal_tag
from converter.model.revisions import MARKDOWN_SUFFIXES
from converter.requirements.identifiers import NUMBERED_PREFIX, without_title

_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
_TOKEN = re.compile(r"(\{id\}|\{scope\}|\{lang\}|\*\*/|\*\*|\*|\?|\.md$)")

# (ID, language, whether the path itself tells the language)
Place = tuple[str, str, bool]


class UnknownCode(NamedTuple):
    """It stands for a language in paths, but is no language's code."""

    code: str
    example: str  # a path
    likely: str  # the language that it may mean


def is_markdown(path: str) -> bool:
    return path[-9:].lower().endswith(MARKDOWN_SUFFIXES)


def pattern_regex(pattern: str, fields: dict[str, str]) -> str:
    tidy = normalize("NFC", pattern).replace("\\", "/").removeprefix("./").strip("/")
    meaning = _WILDCARDS | fields | {".md": r"\.(?i:md)"}
    return "".join(meaning.get(token) or re.escape(token) for token in _TOKEN.split(tidy))


def glob_matcher(globs: Iterable[str]) -> re.Pattern[str]:
    """As in .gitignore: a glob without a slash matches at any depth, and a folder stands for its files."""
    forms = [("" if "/" in glob.rstrip("/") else "(?:.*/)?") + pattern_regex(glob, {}) for glob in globs]
    return re.compile(f"(?s)(?:{'|'.join(forms) or '(?!)'})(?:/|\\Z)")


@dataclass(frozen=True)
class PatternLayout:
    patterns: tuple[str, ...]
    default_language: str
    named_languages: tuple[str, ...]
    passed_over: tuple[str, ...] = ()  # names that only look like languages
    codes: dict[str, str] = field(default_factory=dict)  # as in paths → tag, or "" for none
    unknown_codes: tuple[UnknownCode, ...] = ()
    cuts_titles: bool = False  # of REQ-001-sign-in, the ID is REQ-001

    @cached_property
    def _regexes(self) -> list[re.Pattern[str]]:
        tags = (*self.named_languages, *self._meanings)
        named = "".join(f"|(?i:{'[-_]'.join(map(re.escape, tag.split('-')))})" for tag in tags)
        # Under {id}-*.md, REQ-001-sign-in.md is REQ-001 and not REQ.
        is_followed = any(re.search(r"\{id\}[-_. ]*\*", pattern) for pattern in self.patterns)
        numbered = f"(?:.*/)?{NUMBERED_PREFIX}|" if is_followed else ""
        fields = {"{id}": f"(?P<id>{numbered}.+?)", "{lang}": f"(?P<lang>{CODE}{named})"}
        with_language_first = sorted(self.patterns, key=lambda pattern: "{lang}" not in pattern)
        return [re.compile(pattern_regex(pattern, fields), re.DOTALL) for pattern in with_language_first]

    @cached_property
    def _meanings(self) -> dict[str, str | None]:
        return {**self.codes, **dict.fromkeys(each.code for each in self.unknown_codes)}

    def place(self, path: str) -> Place | None:
        for regex in self._regexes:
            if match := regex.fullmatch(path):
                identifier = without_title(match["id"]) if self.cuts_titles else match["id"]
                if "lang" not in regex.groupindex:
                    return identifier, self.default_language, False
                code = normal_tag(match["lang"])
                if (language := self._meanings.get(code, code)) is None:
                    return None
                if language and language not in self.passed_over:
                    return identifier, language, True
        return None

    def without(self, languages: set[str]) -> "PatternLayout":
        return replace(self, passed_over=tuple(sorted(languages)))

    def certain_languages(self) -> set[str]:
        return set()

    def fits_without_language(self, path: str) -> bool:
        return any(regex.fullmatch(path) for regex in self._regexes if "lang" not in regex.groupindex)

    def examples_in(self, folder: str) -> list[str]:
        """Paths in that folder, of which one fits if any can."""
        examples = [
            re.sub(r"\{id\}|\*+|\?", "x", each).replace("{lang}", self.default_language)
            for each in self.patterns
        ]
        names = [example.split("/") for example in examples]
        return ["/".join([folder, *each[start:]]) for each in names for start in range(len(each))]

    def pattern_without_id(self, path: str) -> str:
        """The pattern that would read the IDs inside this file."""
        own = (each for each in self.patterns if replace(self, patterns=(each,)).place(path))
        place = self.place(path)
        return next(own, path).replace("{id}", "{scope}" if place and "/" in place[0] else "*")

    def subfolders(self, path: str) -> list[str]:
        """Every matching file is a requirement, so none is a part."""
        return []


def fitting_patterns(paths: Iterable[str]) -> list[tuple[str, int]]:
    """The patterns that would find the most Markdown files, with their counts."""
    before_id = re.compile(rf"(?:^|(?<=[/._-])){CODE}(?=/)")
    after_id = re.compile(rf"([._-]){CODE}(\.\w+)$")
    with_language: Counter[str] = Counter()
    without: Counter[str] = Counter()
    for path in filter(is_markdown, paths):
        top = path.partition("/")[0] + "/" if "/" in path else ""
        suffix = "." + path.rpartition(".")[2]
        if code := before_id.search(path):
            below = "/requirements" if path.startswith("/requirements/", code.end()) else ""
            with_language[f"{path[: code.start()]}{{lang}}{below}/{{id}}{suffix}"] += 1
        elif code := after_id.search(path):
            with_language[f"{top}{{id}}{code[1]}{{lang}}{suffix}"] += 1
        else:
            without[f"{top}{{id}}{suffix}"] += 1
    return with_language.most_common(3) + without.most_common(2)
