"""Markdown with any generator's syntax → plain Markdown that shows the same, line for line."""

from collections.abc import Mapping

from converter.requirements.markup.code_and_comments import CodeAndComments
from converter.requirements.markup.edits import MARKERS, has_own_lines
from converter.requirements.markup.extensions import without_extensions
from converter.requirements.markup.html import hidden_elements, without_hidden_elements
from converter.requirements.markup.templates import without_templates

# A text with none of these is plain Markdown already, as most are.
_MARKS = (
    *("{", "<", "~", "^", "%", "==", "++", ":::", "!!!", "???", "///", "[[", "[!", "]:", ")=", "[TOC]"),
    *("import ", "export ", ":material-", ":octicons-", ":fontawesome-", ":simple-"),
)


def unseen_lines(markdown: str) -> set[int]:
    """The indexes of the lines that lie wholly within a comment, or a hidden or struck element."""
    scan = CodeAndComments(markdown)
    prose = scan.prose()
    return _lines_within(markdown, scan.comments) | _lines_within(prose, hidden_elements(prose))


def _lines_within(text: str, spans: list[tuple[int, int]]) -> set[int]:
    found: set[int] = set()
    index = counted = 0
    for start, end in spans:
        index += text.count("\n", counted, start)
        counted, last = start, index + text.count("\n", start, end)
        found.update(range(index, last + 1) if has_own_lines(text, start, end) else range(index + 1, last))
    return found


def visible_markdown(markdown: str, variables: Mapping[str, str] | None = None) -> str:
    """Include tags stay. `variables` are those of the front matter. Lines end in LF."""
    if not markdown.isascii():
        markdown = MARKERS.sub("", markdown)
    if not any(map(markdown.__contains__, _MARKS)):
        return markdown
    scan = CodeAndComments(markdown)
    text = without_templates(scan.prose(), variables or {})
    return scan.with_code(without_extensions(without_hidden_elements(text)))
