"""Markdown → blocks of plain text, with their links and include tags."""

from dataclasses import dataclass, field
from html import unescape

from markdown_it.token import Token

from converter.model.errors import InputError
from converter.requirements.foreign_markup import (
    HTML_CELL_END,
    HTML_HIDDEN,
    HTML_HREF,
    HTML_TAG,
    INCLUDE,
    TEMPLATE_TAG,
)
from converter.requirements.parser import MAX_NESTING, text_tokens


@dataclass(slots=True)
class MarkdownLink:
    href: str
    line: int
    start: int = -1  # its label is block.text[start:end]
    end: int = -1


@dataclass(slots=True)
class Block:
    line: int
    text: str = ""  # with \n where the source wraps
    rank: int = 0  # of a heading
    is_code: bool = False
    is_picture: bool = False  # all its text describes images
    links: list[MarkdownLink] = field(default_factory=list)
    includes: list[MarkdownLink] = field(default_factory=list)


def read_blocks(markdown: str, first_line: int = 1) -> list[Block]:
    """A block for each paragraph, heading, list item, table row and line of code. Lines end in LF."""
    blocks: list[Block] = []
    rank, in_row, line = 0, False, first_line
    for token in text_tokens(markdown):
        kind = token.type
        if token.map:
            line = token.map[0] + first_line
        if kind == "inline":
            if in_row:
                blocks[-1].text += " "
            else:
                blocks.append(Block(line, rank=rank))
            _add_inline(blocks[-1], token.children or [], line)
            rank = 0
        elif kind == "heading_open":
            rank = int(token.tag[1])
        elif kind == "tr_open":
            blocks.append(Block(line))
            in_row = True
        elif kind == "tr_close":
            in_row = False
        elif kind == "fence":
            lines = enumerate(token.content.split("\n"), line + 1)
            blocks += [Block(number, text, is_code=True) for number, text in lines]
        elif kind == "html_block":
            blocks += _html_blocks(token.content, line)
        elif token.level >= MAX_NESTING - 1:  # where the parser would drop the rest without a word
            raise InputError("lists and quotes nest deeper than the limit of 49", line=line)
    return blocks


def _add_inline(block: Block, tokens: list[Token], line: int) -> None:
    text, pictures = block.text, ""
    link = None
    for token in tokens:
        kind = token.type
        if kind in ("text", "text_special", "code_inline"):
            text += token.content
        elif kind == "link_open":
            block.links.append(link := MarkdownLink(str(token.attrs["href"]), line, len(text)))
        elif kind == "link_close" and link:
            link.end = len(text)
        elif kind in ("softbreak", "hardbreak"):
            text += "\n"
            line += 1
        elif kind == "image":
            description = "".join(child.content for child in token.children or [])
            text, pictures = text + description, pictures + description
        elif kind == "template":
            block.includes += [MarkdownLink(tag["href"], line) for tag in INCLUDE.finditer(token.content)]
        elif kind == "html_inline":
            if tag := HTML_TAG.fullmatch(token.content):
                text += " " if tag[1] else ""
                block.links += [
                    MarkdownLink(unescape(href), line) for href in HTML_HREF.findall(token.content)
                ]
            elif not token.content.startswith("<!--"):
                text += token.content
            line += token.content.count("\n")
    block.text = text
    block.is_picture = bool(pictures) and "".join(text.split()) == "".join(pictures.split())


def _html_blocks(html: str, first_line: int) -> list[Block]:
    visible = HTML_HIDDEN.sub(lambda hidden: "\n" * hidden[0].count("\n"), html)
    blocks = []
    for line, markup in enumerate(visible.split("\n"), first_line):
        text = HTML_TAG.sub(lambda tag: " " if tag[1] else "", HTML_CELL_END.sub(" ", markup))
        links = [MarkdownLink(unescape(href), line) for href in HTML_HREF.findall(markup)]
        includes = [MarkdownLink(tag["href"], line) for tag in INCLUDE.finditer(markup)]
        blocks.append(Block(line, unescape(TEMPLATE_TAG.sub("", text)), links=links, includes=includes))
    return blocks
