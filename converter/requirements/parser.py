"""The one Markdown parser, set up so that no text that an author typed goes missing."""

import re
from collections.abc import Callable
from functools import lru_cache

from markdown_it import MarkdownIt, rules_block, rules_inline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from converter.requirements.markup.html import HTML_BLOCK_START
from converter.requirements.markup.templates import INCLUDE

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
    "{": ["include"],
}
# "[Priority]: High" and footnotes look like link definitions, which would vanish.
_LINK_DEFINITION = re.compile(r"\[(?!\^)[^\]]*\]:[ \t]*(?:\n|\S*[./#:<]\S)")
# Brackets that close, with up to three levels inside. From any other "[", the parser would go 100 deep.
_LABEL = re.compile("!?" + r"\[(?:\\.|`[^`]*+`|[^\[\]]|" * 4 + "(?!)" + r")*+\]" * 4, re.DOTALL)

InlineRule = Callable[[StateInline, bool], bool]
BlockRule = Callable[[StateBlock, int, int, bool], bool]


def new_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING})
    parser.block.ruler.at("reference", _only_at(_LINK_DEFINITION, rules_block.reference))
    interrupts = ["paragraph", "reference", "blockquote"]
    parser.block.ruler.at(
        "html_block", _only_at(HTML_BLOCK_START, rules_block.html_block), {"alt": interrupts}
    )
    parser.inline.ruler.at("link", _only_at_label("[", rules_inline.link))
    parser.inline.ruler.at("image", _only_at_label("!", rules_inline.image))
    # Without indented code, a line that is indented by mistake reads like any other.
    return parser.enable(["table", "strikethrough"]).disable("code")


def text_tokens(markdown: str) -> list[Token]:
    """Tokens to take plain text from, not to render. Lines end in LF."""
    return _text_parser(tuple([mark in markdown for mark in _RULES_BY_MARK])).parse(markdown)


def _only_at(start: re.Pattern[str], rule: BlockRule) -> BlockRule:
    def guarded(state: StateBlock, line: int, end: int, silent: bool) -> bool:
        fits = start.match(state.src, state.bMarks[line] + state.tShift[line])
        return bool(fits) and rule(state, line, end, silent)

    return guarded


def _only_at_label(first: str, rule: InlineRule) -> InlineRule:
    def guarded(state: StateInline, silent: bool) -> bool:
        fits = state.src[state.pos] == first and _LABEL.match(state.src, state.pos, state.posMax)
        return bool(fits) and rule(state, silent)

    return guarded


@lru_cache(maxsize=512)
def _text_parser(marks: tuple[bool, ...]) -> MarkdownIt:
    """For a text with these of the marks: it does not try, on every line, the rules that cannot match."""
    parser = new_parser()
    parser.inline.ruler.push("include", include_tag)
    needed = {
        rule for has, rules in zip(marks, _RULES_BY_MARK.values(), strict=True) if has for rule in rules
    }
    idle = {rule for rules in _RULES_BY_MARK.values() for rule in rules} - needed
    parser.disable([*idle, "linkify", "normalize", "text_join", "fragments_join"])
    parser.normalizeLink = parser.normalizeLinkText = str  # type: ignore[method-assign,assignment]
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    return parser


def include_tag(state: StateInline, silent: bool) -> bool:
    tag = INCLUDE.match(state.src, state.pos, state.posMax)
    if tag and not silent:
        state.push("include", "", 0).content = tag[0]
    if tag:
        state.pos = tag.end()
    return bool(tag)
