"""An item: what one file says about one requirement, whatever its shape."""

import re
from typing import NamedTuple

from converter.model.findings import Finding
from converter.model.text import one_line
from converter.requirements.front_matter import Properties
from converter.requirements.markdown import Block
from converter.requirements.shapes.excerpt import StatedLink

_PLACEHOLDER = re.compile(r"(?i)\W*(?:(?:to ?-?do|tbd|t\.b\.d|tbc|fixme|wip)\W*)*")


class Section(NamedTuple):
    heading: str
    text: str


class Item(NamedTuple):
    id: str
    markdown: str  # its own lines
    title: str
    content: str
    blocks: list[Block]
    attributes: Properties
    links: list[StatedLink]
    findings: list[Finding]
    line: int = 1
    end_line: int | None = None  # None where it fills its file
    cells: tuple[tuple[str, str], ...] = ()  # of a table row: the header and text of each further column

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
        return first_value(self.attributes, key)

    def sections(self) -> list[Section]:
        """Each heading below the title, with the text up to the next of its rank."""
        lines: list[tuple[Block, list[str]]] = []
        open_sections: list[tuple[Block, list[str]]] = []
        for block in self.blocks:
            if block.rank and block.text:
                open_sections = [section for section in open_sections if section[0].rank < block.rank]
            for _, below in open_sections:
                below.append(block.text)
            if block.rank and block.text and (lines or one_line(block.text) != self.title):
                lines.append((block, []))
                open_sections.append(lines[-1])
        return [Section(one_line(head.text), joined_lines(below)) for head, below in lines]


def first_value(properties: Properties, key: str) -> str:
    return one_line(str(properties[key][0])) if key in properties else ""


def joined_lines(texts: list[str]) -> str:
    return "\n".join(filter(None, map(one_line, texts)))
