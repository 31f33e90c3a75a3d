"""Markdown with any generator's syntax → plain Markdown that shows the same, line for line."""

from collections.abc import Mapping

from converter.requirements.markup.code_and_comments import CodeAndComments
from converter.requirements.markup.edits import MARKERS
from converter.requirements.markup.extensions import without_extensions
from converter.requirements.markup.html import without_hidden_elements
from converter.requirements.markup.templates import without_templates

# A text with none of these is plain Markdown already, as most are.
_MARKS = (
    *("{", "<", "~", "^", "%", "==", "++", ":::", "!!!", "???", "///", "[[", "[!", "]:", ")=", "[TOC]"),
    *("import ", "export ", ":material-", ":octicons-", ":fontawesome-", ":simple-"),
)


def visible_markdown(markdown: str, variables: Mapping[str, str] | None = None) -> str:
    """Include tags stay. `variables` are those of the front matter. Lines end in LF."""
    if not markdown.isascii():
        markdown = MARKERS.sub("", markdown)
    if not any(map(markdown.__contains__, _MARKS)):
        return markdown
    scan = CodeAndComments(markdown)
    text = without_templates(scan.prose(), variables or {})
    return scan.with_code(without_extensions(without_hidden_elements(text)))
