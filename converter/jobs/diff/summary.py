"""Changes as Markdown, for a comment on a pull request."""

import re
from collections import Counter
from collections.abc import Sequence

from converter.jobs.diff.compare import Change

_MOST_CHARACTERS = 60_000  # GitHub takes 65,536 in a comment
_LONGEST_TEXT = 1000
_LONGEST_LIST = 10


def diff_summary(changes: Sequence[Change]) -> str:
    if not changes:
        return "No requirement has changed.\n"
    tally = Counter(change.change for change in changes)
    counts = [f"{tally[kind]:,} {kind}" for kind in ("added", "changed", "removed") if tally[kind]]
    summary = f"### Requirements\n\nTexts: {', '.join(counts)}."
    if outdated := sum(len(change.outdated) for change in changes):
        summary += f" Translations that this makes outdated: {outdated:,}."
    summary += "\n\n"
    # What leaves work for a translator must not be what is cut off.
    for shown, change in enumerate(sorted(changes, key=lambda change: not change.outdated)):
        entry = _entry(change)
        if len(summary) + len(entry) > _MOST_CHARACTERS:
            return f"{summary}\nAnd {len(changes) - shown:,} more, which `reqs2ttl diff` lists.\n"
        summary += entry
    return summary


def _entry(change: Change) -> str:
    place = _as_text(f"{change.path}:{change.line}")
    lines = [f"- {_as_text(change.id)} ({change.language}) {change.change} at {place}"]
    lines += [f"  - {_as_text(change.words)}"] * bool(change.words)
    lists = {
        "**Now outdated**": change.outdated,
        "In documents": change.documents,
        "Referred to by": change.requirements,
        "Code": change.code,
        "Tests": change.tests,
    }
    for label, names in lists.items():
        if names:
            more = f" and {len(names) - _LONGEST_LIST:,} more" if len(names) > _LONGEST_LIST else ""
            lines.append(f"  - {label}: {', '.join(map(_as_text, names[:_LONGEST_LIST]))}{more}")
    return "\n".join(lines) + "\n"


def _as_text(text: str) -> str:
    """A code span. Backslashes would stop markup, but not @mentions, #references or bare links."""
    text = " ".join(text.split())
    text = text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "…"
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " * ("`" in text)
    return f"{fence}{padding}{text}{padding}{fence}"
