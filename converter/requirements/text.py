"""One Markdown file, read: its title, content, sections and front matter."""

import re
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import unquote

from converter.model.errors import InputError
from converter.model.findings import Finding
from converter.model.text import decode
from converter.requirements.foreign_markup import HUGO_LINK, LINE_MARKUP
from converter.requirements.front_matter import Properties, read_properties, split_front_matter
from converter.requirements.identifiers import folded, stem
from converter.requirements.markdown import Block, MarkdownLink, read_blocks
from converter.requirements.pointers import refuse_pointer

_PLACEHOLDER = re.compile(r"(?i)\W*(?:(?:to ?-?do|tbd|t\.b\.d|tbc|fixme|wip)\W*)*")
_NUMBERED = re.compile(r"\S*\d\S*")
_AFTER_SELF_LINK = re.compile(r"\s*(?:[:–—-]\s+)?")
_UNCLOSED_FRONT_MATTER = re.compile(r"(?:---|\+\+\+)[ \t]*\n[a-z][\w-]* ?[:=]")
_CONFLICT_MARKER = re.compile(r"(?m)^(?:<{7,}(?: .*)?|[>|]{7,} [^\s|].*)$")
_LINE_START = re.compile(r"(?m)^[ \t\xa0]*(?:[-*+#]+\xa0)?")
_UNTIDY_START = re.compile(r"\s*+(#{1,6})(?=[^\W\d_]|\[)|\s+")
# Text wrapped by an editor fills its lines; a title typed above its body does not.
_WRAPPED_WIDTH = 60


class Section(NamedTuple):
    heading: str
    text: str


class Text(NamedTuple):
    markdown: str
    title: str
    content: str
    blocks: list[Block]
    properties: Properties
    findings: list[Finding]

    @property
    def is_placeholder(self) -> bool:
        return bool(_PLACEHOLDER.fullmatch(self.content))

    @property
    def prose(self) -> str:
        """What tells the language: the content less its code."""
        if not any(block.is_code for block in self.blocks):
            return self.content
        return "\n".join([self.title, *(block.text for block in self.blocks if not block.is_code)])

    def first(self, key: str) -> str:
        return _first(self.properties, key)

    def sections(self) -> list[Section]:
        """Each heading below the title, with the text up to the next of its rank."""
        lines: list[tuple[Block, list[str]]] = []
        open_sections: list[tuple[Block, list[str]]] = []
        for block in self.blocks:
            if block.rank and block.text:
                open_sections = [section for section in open_sections if section[0].rank < block.rank]
            for _, below in open_sections:
                below.append(block.text)
            if block.rank and block.text and (lines or _one_line(block.text) != self.title):
                lines.append((block, []))
                open_sections.append(lines[-1])
        return [Section(_one_line(head.text), _joined_lines(below)) for head, below in lines]


def read_text(data: bytes, path: str, own_id: str | None) -> Text:
    """Without `own_id`, the self-link stays in the text."""
    refuse_pointer(data, path)
    markdown = decode(data, path).text.replace("\r\n", "\n").replace("\r", "\n")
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
    try:
        blocks = read_blocks(_as_meant(front.body), front.body_line)
    except InputError as error:
        raise InputError(error.message, path=path, line=error.line) from None
    _refuse_conflict(markdown, blocks, path)
    own_names = {folded(stem(own_id, suffix=False)), folded(stem(path))} if own_id else set()
    _set_off_title(blocks, own_names)
    for block in blocks:
        if not block.is_code:
            block.text = LINE_MARKUP.sub("", block.text)
    content = _joined_lines([block.text for block in blocks])
    title = first_line = content.partition("\n")[0]
    if properties and (title := _first(properties, "title") or first_line) != first_line:
        content = f"{title}\n{content}".rstrip()
    return Text(markdown, title, content, blocks, properties, findings)


def stated_id(text: Text) -> str | None:
    """The ID that a file gives itself: in its front matter, or as the label of the link that opens it."""
    if stated := text.first("id") or text.first("uid"):
        return stated
    block = next((block for block in text.blocks if block.text.strip() or block.links), None)
    label = block.text[: block.links[0].end].strip() if block and _opens_with_link(block) else ""
    return label if _NUMBERED.fullmatch(label) else None


def _refuse_conflict(markdown: str, blocks: list[Block], path: str) -> None:
    """Markers inside a fence are an example."""
    if not any(character * 7 in markdown for character in "<>|"):
        return
    fenced = {
        block.line + offset
        for block in blocks
        if block.is_code
        for offset in range(block.text.count("\n") + 2)
    }
    for number, line in enumerate(markdown.split("\n"), 1):
        if number not in fenced and _CONFLICT_MARKER.match(line):
            raise InputError("a merge conflict is not resolved: remove its markers", path=path, line=number)


def _first(properties: Properties, key: str) -> str:
    return _one_line(str(properties[key][0])) if key in properties else ""


def _as_meant(body: str) -> str:
    """Mends what hides a marker or link: an indented first line, "##Title", no-break spaces, Hugo refs."""
    if "{{" in body:
        body = HUGO_LINK.sub(r"\1", body)
    if "\xa0" in body:
        body = _LINE_START.sub(lambda start: start[0].replace("\xa0", " "), body)
    if start := _UNTIDY_START.match(body):
        body = "\n" * start[0].count("\n") + (start[1] + " " if start[1] else "") + body[start.end() :]
    return body


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _joined_lines(texts: list[str]) -> str:
    return "\n".join(filter(None, map(_one_line, texts)))


def _opens_with_link(block: Block) -> bool:
    return bool(block.links) and block.links[0].end >= 0 and not block.text[: block.links[0].start].strip()


def _set_off_title(blocks: list[Block], own_names: set[str]) -> None:
    """Drops the self-link and gives the first line a block of its own, as it would have as a heading."""
    for index, block in enumerate(blocks):
        if _opens_with_link(block) and _is_self_link(block, block.links[0], own_names):
            cut = _AFTER_SELF_LINK.match(block.text, block.links.pop(0).end)
            assert cut
            block.line += block.text.count("\n", 0, cut.end())
            block.text = block.text[cut.end() :]
        # A badge or logo above the title is not the title.
        block.text = (
            "" if block.is_picture and index + 1 < len(blocks) else LINE_MARKUP.sub("", block.text).strip()
        )
        if block.text:
            first, _, rest = block.text.partition("\n")
            if rest and not block.rank and not _runs_on(first.strip(), rest.strip()):
                block.text = first
                blocks.insert(index + 1, Block(block.line + 1, rest))
            return


def _is_self_link(block: Block, link: MarkdownLink, own_names: set[str]) -> bool:
    label = block.text[link.start : link.end].strip()
    names_itself = folded(label) in own_names
    if names_itself and _NUMBERED.fullmatch(label):
        return True
    points_at_itself = folded(stem(unquote(link.href.partition("#")[0]))) in own_names
    if _NUMBERED.fullmatch(label):
        return points_at_itself
    # In "[Logs](logs.md) are streams" the label is a word of the sentence.
    following = block.text[link.end :].lstrip(" :–—-")[:1]
    return names_itself and points_at_itself and following.isupper()


def _runs_on(line: str, following: str) -> bool:
    if line.endswith((".", "!", "?", ":", "。")):
        return False
    return following[:1].islower() or line.endswith(",") or len(line) >= _WRAPPED_WIDTH
