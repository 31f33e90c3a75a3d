"""Markdown → blocks of plain text, with their links and include tags."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from html import unescape

from markdown_it.token import Token

from converter.model.errors import InputError
from converter.requirements.markup.edits import FILLER, OWN_LINE
from converter.requirements.markup.html import HTML_CELL_END, HTML_HREF, HTML_TAG, HTML_UNCLOSED
from converter.requirements.markup.templates import INCLUDE
from converter.requirements.markup.visible import visible_markdown
from converter.requirements.parser import MAX_NESTING, text_tokens

_CELL_END = Token("cell_end", "", 0)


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
    opens_list_item: bool = False
    cells: list[str] = field(default_factory=list)  # of a table row
    links: list[MarkdownLink] = field(default_factory=list)
    includes: list[MarkdownLink] = field(default_factory=list)


def read_blocks(
    markdown: str, first_line: int = 1, variables: Mapping[str, str] | None = None
) -> list[Block]:
    """What is seen of each paragraph, heading, list item, table row and line of code. Lines end in LF."""
    blocks: list[Block] = []
    row: list[Token] = []
    list_items: list[int] = []  # the index of each one's first block
    rank, in_row, line = 0, False, first_line
    for token in text_tokens(visible_markdown(markdown, variables)):
        kind = token.type
        if token.map:
            line = token.map[0] + first_line
        if kind == "inline":
            if in_row:
                row += [*(token.children or []), _CELL_END]
            else:
                blocks += _inline_blocks(token.children or [], line, rank)
            rank = 0
        elif kind == "heading_open":
            rank = int(token.tag[1])
        elif kind == "list_item_open":
            list_items.append(len(blocks))
        elif kind == "tr_open":
            in_row, row = True, []
        elif kind == "tr_close":
            blocks += _inline_blocks(row, line, 0)
            in_row = False
        elif kind == "fence":
            lines = enumerate(_unmarked(token.content).split("\n"), line + 1)
            blocks += [Block(number, text, is_code=True) for number, text in lines]
        elif kind == "html_block":
            blocks += _html_blocks(token.content, line)
        elif token.level >= MAX_NESTING - 1:  # where the parser would drop the rest without a word
            raise InputError("lists and quotes nest deeper than the limit of 49", line=line)
    for index in list_items:
        if index < len(blocks) and blocks[index].text.strip():
            blocks[index].opens_list_item = True
    return blocks


def _inline_blocks(tokens: list[Token], line: int, rank: int) -> list[Block]:
    """More than one where a caption, such as a call-out's title, stands right above a text."""
    blocks = [block := Block(line, rank=rank)]
    text, pictures, link, follows_caption = "", "", None, False
    cell_start = 0
    for token in _unstruck(tokens):
        kind = token.type
        if kind in ("text", "text_special", "code_inline"):
            text += _unmarked(token.content)
            follows_caption = follows_caption or OWN_LINE in token.content
        elif kind == "cell_end":
            block.cells.append(text[cell_start:].strip())
            text += " "
            cell_start = len(text)
        elif kind == "link_open":
            block.links.append(link := MarkdownLink(_unmarked(str(token.attrs["href"])), line, len(text)))
        elif kind == "link_close" and link:
            link.end = len(text)
        elif kind in ("softbreak", "hardbreak"):
            line += 1
            if follows_caption:
                block.text = text
                blocks.append(block := Block(line))
                text, follows_caption = "", False
            else:
                text += "\n"
        elif kind == "image":
            description = _unmarked("".join(child.content for child in _unstruck(token.children or [])))
            text += description
            pictures += description
        elif kind == "include":
            block.includes += [MarkdownLink(tag["href"], line) for tag in INCLUDE.finditer(token.content)]
        elif kind == "html_inline":
            if tag := HTML_TAG.fullmatch(token.content):
                text += " " if tag[1] else ""
                block.links += [
                    MarkdownLink(unescape(href), line) for href in HTML_HREF.findall(token.content)
                ]
            elif not token.content.startswith("<!--"):
                text += _unmarked(token.content)
            line += token.content.count("\n")
    block.text = text
    block.is_picture = bool(pictures) and "".join(text.split()) == "".join(pictures.split())
    return blocks


def _unstruck(tokens: list[Token]) -> Iterator[Token]:
    """Of struck text, only the line breaks, which keep the count of lines."""
    depth = 0
    for token in tokens:
        if token.tag == "s":
            depth += token.nesting
        elif not depth or token.tag == "br":
            yield token


def _unmarked(text: str) -> str:
    return text if text.isascii() else text.replace(FILLER, "").replace(OWN_LINE, "")


def _html_blocks(html: str, first_line: int) -> list[Block]:
    # Each tag is put on the line where it starts.
    visible = HTML_TAG.sub(lambda tag: tag[0].replace("\n", " ") + "\n" * tag[0].count("\n"), html)
    blocks = []
    for line, markup in enumerate(HTML_UNCLOSED.sub("", visible).split("\n"), first_line):
        text = HTML_TAG.sub(lambda tag: " " if tag[1] else "", HTML_CELL_END.sub(" ", markup))
        links = [MarkdownLink(unescape(href), line) for href in HTML_HREF.findall(markup)]
        includes = [MarkdownLink(tag["href"], line) for tag in INCLUDE.finditer(markup)]
        blocks.append(Block(line, _unmarked(unescape(INCLUDE.sub("", text))), links=links, includes=includes))
        blocks[-1].opens_list_item = markup.lstrip().lower().startswith(("<li>", "<li "))
    return blocks
