"""A file of code → its tags."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from converter.code.files import FileTraits, is_data, is_read_by_openfasttrace, is_test, says_generated
from converter.code.forms import IMPLEMENTATION, TEST, TagDefinition, TagForm

# How a comment names the feature that its file, or the rest of it, is about.
_FEATURE = re.compile(
    r"[*#/\"] ?Feature\**:\** *([a-z0-9][\w.-]*+)(?= *(?:[,*()\"]|- |$))"
    r"|Feature: ([a-z0-9][\w.-]*+)(?=, Property|$)"
    r"|\.kiro/specs/([\w.-]++)"
    r"|specs/([0-9]+-[\w-]++|[\w.-]++(?=/(?:spec|requirements|design|plan|tasks)\.md))",
    re.MULTILINE,
)
# A feature's number says too little to reach further than the tags that follow it on its line.
_FEATURE_NUMBER = re.compile(r"(?i)\b(?:feature|spec)[ :#-]{0,3}([0-9]{3})\b|(?<![\w-])([0-9]{3}):(?=[A-Z])")
_NUMBER_REACH = 200  # characters
_PLAIN_FILE = FileTraits()


class CodeTag(NamedTuple):
    line: int
    identifier: str  # without a scope
    scope: str | None
    role: str
    revision: int | None = None
    defines: TagDefinition | None = None


def find_tags(
    path: str, text: str, forms: Iterable[TagForm], traits: FileTraits = _PLAIN_FILE
) -> list[CodeTag]:
    """In order of their lines."""
    text = with_plain_line_ends(text)
    lowered = _lowered(text)
    found = [
        (mention, form.is_bare)
        for form in forms
        if not (form.is_bare and is_data(path))
        for start, end in _worth_searching(form, lowered)
        for match in form.pattern.finditer(text, start, end)
        for mention in form.read(match)
    ]
    if traits.is_generated:
        # OpenFastTrace knows no .gitattributes, so its users rely on their tags in such files.
        found = [each for each in found if each[0].revision is not None and is_read_by_openfasttrace(path)]
    if not found or says_generated(text):
        return []
    line_starts = [0, *(match.end() for match in re.finditer("\n", text))]
    features = _features(text) if not path.endswith(".feature") or "specs/" in text else []
    # Rust keeps a file's tests at its end.
    tests_from = 0 if is_test(path) else text.find("#[cfg(test)]")
    tags: dict[CodeTag, None] = {}
    taken = set()
    for (offset, written, role, revision, defines), is_bare in found:
        line = bisect_right(line_starts, offset)
        scope, identifier, revision = split_id(written, revision)
        if is_bare and (line, identifier) in taken:
            continue
        taken.add((line, identifier))
        role = role or (TEST if 0 <= tests_from <= offset else IMPLEMENTATION)
        if not scope and revision is None:
            end_of_line = line_starts[line] if line < len(line_starts) else len(text)
            before = text[max(line_starts[line - 1], offset - _NUMBER_REACH) : offset + 1]
            scope = _feature_number(before) or _feature_at(features, end_of_line) or traits.scope
        tags[CodeTag(line, identifier, scope or None, role, revision, defines)] = None
    return sorted(tags, key=lambda tag: tag.line)


def _lowered(text: str) -> bytes:
    """A byte for each character, so that offsets stay the same."""
    return text.encode("ascii", "replace").lower()


def _worth_searching(form: TagForm, lowered: bytes) -> list[tuple[int, int]]:
    """From where to where. A pattern takes far longer over a text than finding a word does."""
    words = [word for word in map(_lowered, form.words) if word in lowered]
    if not form.is_on_word_lines:
        return [(0, len(lowered))] if words else []
    lines = set()
    for word in words:
        end = 0
        while (offset := lowered.find(word, end)) >= 0:
            end = lowered.find(b"\n", offset) + 1 or len(lowered)
            lines.add((lowered.rfind(b"\n", 0, offset) + 1, end))
    return sorted(lines)


def split_id(written: str, revision: int | None = None) -> tuple[str, str, int | None]:
    """The scope, the ID itself and the revision, of such as cart/3.2 and dsn~import~1."""
    scope, _, name = written.rpartition("/")
    revised = re.fullmatch(r"(.+~.+)~([0-9]{1,9})", name) if "~" in name else None
    return (scope, revised[1], int(revised[2])) if revised else (scope, name, revision)


def with_plain_line_ends(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text) if "\r" in text else text


def _features(text: str) -> list[tuple[int, str]]:
    if "Feature" not in text and "specs/" not in text:
        return []
    return [(match.start(), match[match.lastindex or 0].rstrip(".")) for match in _FEATURE.finditer(text)]


def _feature_number(before_tag: str) -> str:
    numbers = _FEATURE_NUMBER.findall(before_tag)
    return "".join(numbers[-1]) if numbers else ""


def _feature_at(features: list[tuple[int, str]], end_of_line: int) -> str:
    """The one last named. Above the first, only where the file names no other."""
    if before := bisect_right(features, (end_of_line, "")):
        return features[before - 1][1]
    names = {name for _, name in features}
    return names.pop() if len(names) == 1 else ""
