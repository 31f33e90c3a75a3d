"""The plainest shape: a Markdown file is one item, and its front matter holds the attributes."""

import re
from unicodedata import normalize

from converter.model.errors import InputError
from converter.model.findings import Finding
from converter.requirements.front_matter import FrontMatter, Properties, read_properties, split_front_matter
from converter.requirements.identifiers import folded, stem
from converter.requirements.item import Item, first_value
from converter.requirements.shapes.excerpt import StatedLink
from converter.requirements.text import NUMBERED, opens_with_link, read_markdown, read_text, refuse_conflict

_LINK_KEYS = (
    "links",
    "references",
    "parent",
    "parents",
    "depends_on",
    "related",
    "covers",
    "satisfies",
    "refines",
    "derived_from",
    "depends",
    "depends-on",
)
_WORD = re.compile(r"""[^\s,:="'\[\]{}]+""")
_UNCLOSED_FRONT_MATTER = re.compile(r"(?:---|\+\+\+)[ \t]*\n[a-z][\w-]* ?[:=]")


def read_file(data: bytes, path: str, own_id: str | None) -> Item:
    """Without `own_id`, the self-link stays in the text."""
    markdown = read_markdown(data, path)
    front = split_front_matter(normalize("NFC", markdown))
    properties: Properties = {}
    findings = []
    if not front.syntax and _UNCLOSED_FRONT_MATTER.match(markdown):
        findings.append(Finding("front-matter", "error", path, 1, "the front matter has no closing line"))
    elif front.syntax:
        try:
            properties = read_properties(front)
        except InputError as error:
            message = f"the front matter cannot be read: {error.message}"
            findings.append(Finding("front-matter", "error", path, error.line, message))
    refuse_conflict(front.source, [], path, front.line)
    own_names = {folded(stem(own_id, suffix=False)), folded(stem(path))} if own_id else set()
    variables = {key: first_value(properties, key) for key in properties} if "{{" in front.body else None
    text = read_text(
        front.body, path, front.body_line, own_names, first_value(properties, "title"), variables
    )
    links = _stated_links(front, properties) if properties else []
    return Item(own_id or "", markdown, *text, properties, links, findings)


def _stated_links(front: FrontMatter, properties: Properties) -> list[StatedLink]:
    """Each at the line by which all its words have occurred."""
    stated = [(key, str(value)) for key in _LINK_KEYS for value in properties.get(key, ())]
    first_lines: dict[str, int] = {}
    for number, line in enumerate(front.source.split("\n") if stated else (), front.line):
        for word in _WORD.findall(line):
            first_lines.setdefault(word, number)

    def line_of(value: str) -> int:
        return max((first_lines.get(word, 1) for word in _WORD.findall(value)), default=1)

    # Doorstop, whose items are known by `normative`, calls an item's parents its links.
    kinds = {"links": "parent"} if "normative" in properties else {}
    return [StatedLink(kinds.get(key, key), value, line_of(value)) for key, value in stated]


def stated_id(text: Item) -> str | None:
    """The ID that a file gives itself: in its front matter, or as the label of the link that opens it."""
    if stated := text.first("id") or text.first("uid"):
        return stated
    block = next((block for block in text.blocks if block.text.strip() or block.links), None)
    label = block.text[: block.links[0].end].strip() if block and opens_with_link(block) else ""
    return label if NUMBERED.fullmatch(label) else None
