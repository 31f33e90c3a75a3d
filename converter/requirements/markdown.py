"""Markdown → blocks of plain text, with their links and include tags."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from html import unescape

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from converter.model.errors import InputError
from converter.requirements.includes import INCLUDE

MAX_NESTING = 100

# A rule can match only in a text that has one of its marks.
_RULES_BY_MARK = {
    "|": ["table"],
    "`": ["fence", "backticks"],
    "~": ["fence", "strikethrough", "balance_pairs"],
    ">": ["blockquote"],
    "<": ["html_block", "html_inline", "autolink"],
    "#": ["heading"],
    "=": ["lheading"],
    "-": ["lheading", "hr"],
    "*": ["hr", "emphasis", "balance_pairs"],
    "_": ["hr", "emphasis", "balance_pairs"],
    "]:": ["reference"],
    "![": ["image"],
    "&": ["entity"],
    "\\": ["escape"],
    "{": ["template"],
}
_TEMPLATE_TAG = re.compile(r"\{%[^\n]{0,2000}?%\}|\{\{[<%][^\n]{0,2000}?[>%]\}\}")
_BREAKING = "br|hr|p|div|li|ul|ol|dl|dt|dd|tr|table|h[1-6]|pre|blockquote|details|summary|figure|figcaption"
_INLINE = (
    "a|abbr|b|big|caption|center|cite|code|col|colgroup|del|em|font|i|iframe|img|ins|kbd|mark|picture|q|s|samp|"
    "section|small|span|strike|strong|sub|sup|tbody|td|tfoot|th|thead|tt|u|var|video|wbr"
)
# Any other tag is text: "<user name> logs in" names a placeholder.
_HTML_TAG = re.compile(rf"(?i)</?(?:({_BREAKING})|{_INLINE})(?:\s[^<>]*)?/?>")
_HTML_HIDDEN = re.compile(r"(?is)<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)")
_HTML_HREF = re.compile(r"""(?i)<a\s[^<>]*?\bhref\s*=\s*["']([^"'<>]*)""")
_CELL_END = re.compile(r"(?i)</t[dh]>")


@dataclass(slots=True)
class Link:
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
    links: list[Link] = field(default_factory=list)
    includes: list[Link] = field(default_factory=list)


def new_parser() -> MarkdownIt:
    # Without indented code, a line that is indented by mistake reads like any other.
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING})
    return parser.enable(["table", "strikethrough"]).disable("code")


@lru_cache(maxsize=512)
def _text_parser(marks: tuple[bool, ...]) -> MarkdownIt:
    """For a text that has these of the marks. The rules that it cannot need would take a third of the time."""
    parser = new_parser()
    parser.inline.ruler.push("template", _template_tag)
    needed = {
        rule for has, rules in zip(marks, _RULES_BY_MARK.values(), strict=True) if has for rule in rules
    }
    idle = {rule for rules in _RULES_BY_MARK.values() for rule in rules} - needed
    parser.disable([*idle, "linkify", "normalize", "text_join", "fragments_join"])
    # Nothing is rendered from these tokens, and percent-encoding each target is slow.
    parser.normalizeLink = parser.normalizeLinkText = str  # type: ignore[method-assign,assignment]
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    return parser


def _template_tag(state: StateInline, silent: bool) -> bool:
    tag = _TEMPLATE_TAG.match(state.src, state.pos, state.posMax)
    if tag and not silent:
        state.push("template", "", 0).content = tag[0]
    if tag:
        state.pos = tag.end()
    return bool(tag)


def read_blocks(markdown: str, first_line: int = 1) -> list[Block]:
    """A block for each paragraph, heading, list item, table row and line of code. Lines end in LF."""
    blocks: list[Block] = []
    rank, in_row, line = 0, False, first_line
    for token in _text_parser(tuple([mark in markdown for mark in _RULES_BY_MARK])).parse(markdown):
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
            raise InputError(f"lists and quotes nest deeper than the limit of {MAX_NESTING // 2}", line=line)
    return blocks


def _add_inline(block: Block, tokens: list[Token], line: int) -> None:
    text = block.text
    link = None
    for token in tokens:
        kind = token.type
        if kind in ("text", "text_special", "code_inline"):
            text += token.content
        elif kind == "link_open":
            block.links.append(link := Link(str(token.attrs["href"]), line, len(text)))
        elif kind == "link_close" and link:
            link.end = len(text)
        elif kind in ("softbreak", "hardbreak"):
            text += "\n"
            line += 1
        elif kind == "image":
            text += "".join(child.content for child in token.children or [])
        elif kind == "template":
            block.includes += [Link(tag["href"], line) for tag in INCLUDE.finditer(token.content)]
        elif kind == "html_inline":
            if tag := _HTML_TAG.fullmatch(token.content):
                text += " " if tag[1] else ""
                block.links += [Link(unescape(href), line) for href in _HTML_HREF.findall(token.content)]
            elif not token.content.startswith("<!--"):
                text += token.content
            line += token.content.count("\n")
    block.text = text


def _html_blocks(html: str, first_line: int) -> list[Block]:
    visible = _HTML_HIDDEN.sub(lambda hidden: "\n" * hidden[0].count("\n"), html)
    blocks = []
    for line, markup in enumerate(visible.split("\n"), first_line):
        text = _HTML_TAG.sub(lambda tag: " " if tag[1] else "", _CELL_END.sub(" ", markup))
        links = [Link(unescape(href), line) for href in _HTML_HREF.findall(markup)]
        includes = [Link(tag["href"], line) for tag in INCLUDE.finditer(markup)]
        blocks.append(Block(line, unescape(_TEMPLATE_TAG.sub("", text)), links=links, includes=includes))
    return blocks
