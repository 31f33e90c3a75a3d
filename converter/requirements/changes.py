"""The words that differ between two texts."""

import re
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

_WORD = re.compile(r"\S+\s*")


class WordChange(NamedTuple):
    kind: Literal["same", "removed", "added"]
    text: str  # with the white space that follows it


def word_changes(old: str, new: str) -> list[WordChange]:
    before, after = _WORD.findall(old), _WORD.findall(new)
    matcher = SequenceMatcher(None, [word.strip() for word in before], [word.strip() for word in after])
    changes = []
    for operation, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if operation in ("delete", "replace"):
            changes.append(WordChange("removed", "".join(before[old_start:old_end])))
        if operation != "delete":
            changes.append(
                WordChange("same" if operation == "equal" else "added", "".join(after[new_start:new_end]))
            )
    return changes


def marked_changes(changes: list[WordChange], context: int = 8) -> str:
    """One line in the manner of `git diff --word-diff`, with long unchanged stretches cut."""
    pieces = []
    for kind, text in changes:
        words = text.split()
        if kind == "same" and len(words) > 2 * context + 1:
            words = [*words[:context], "…", *words[-context:]]
        pieces.append({"same": "%s", "removed": "[-%s-]", "added": "{+%s+}"}[kind] % " ".join(words))
    return " ".join(pieces)
