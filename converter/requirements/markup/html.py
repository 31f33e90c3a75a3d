"""HTML and MDX components within Markdown: which tags are tags, and which elements a reader does not see."""

import re
from collections import defaultdict
from html import unescape

from converter.model.superscripts import subscript, superscript
from converter.requirements.markup.edits import in_place_of, literal, shown_for
from converter.requirements.markup.templates import shown_arguments

_BREAKING = (
    "br|hr|p|div|li|ul|ol|dl|dt|dd|tr|table|h[1-6]|pre|blockquote|details|summary|figure|figcaption|aside"
)
_INLINE = (
    "a|abbr|b|big|caption|center|cite|code|col|colgroup|del|em|font|i|iframe|img|ins|kbd|mark|picture|q|s|samp|"
    "section|small|span|strike|strong|sub|sup|tbody|td|tfoot|th|thead|tt|u|var|video|wbr"
)
_ATTRIBUTES = r"(?:\s[^<>=]*+=[^<>]*+|\s++(?:open|nowrap|controls|markdown))?\s*+/?>"
# HTML's own tags. Any other is text unless it is closed: "<user name>" and "<table name>" are placeholders.
HTML_TAG = re.compile(rf"</?(?i:({_BREAKING})|{_INLINE}){_ATTRIBUTES}")
HTML_BLOCK_START = re.compile(rf"(?i)<!--|<(?:script|style)\b|</?(?:{_BREAKING}|{_INLINE}){_ATTRIBUTES}")
HTML_UNCLOSED = re.compile(r"(?is)<(?:!--|script\b|style\b).*")
HTML_HREF = re.compile(r"""(?i)<a\s[^<>]*?\bhref\s*=\s*["']([^"'<>]*)""")
HTML_CELL_END = re.compile(r"(?i)</t[dh]>")

_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_ANY_TAG = re.compile(
    r"<(?P<closes>/)?(?P<name>[a-zA-Z][\w.-]*+)"
    rf"""(?P<attributes>\s(?:=\s*+(?:"[^"]*+"|'[^'<]*+'|{_BRACES})|[^<>])*+|/)?>"""
)
_UNSEEN_NAME = re.compile(r"(?i:del|s|strike|script|style|template|noscript|svg|rp|rt)|Head|head")
_QUOTED = re.compile(r""""[^"]*"|'[^']*'""")
_HIDDEN = re.compile(r"(?i)\shidden(?![\w-])")
_HOLDS_MARKDOWN = re.compile(r"""\smarkdown(?:=["']?(?:1|block|span)|\s|$)""")
_UNSEEN_BY_STYLE = re.compile(
    r"""(?i)\sstyle\s*=[^=]*?(?:display\s*:\s*["']?none|visibility\s*:\s*["']?hidden|line-through)"""
    r"""|\sclass(?:name)?\s*=\s*["'](?:[^"']*\s)?(?:hidden|d-none|sr-only|visually-hidden)["']"""
)
_RAISED_OR_LOWERED = re.compile(r"(?i)<(su[pb])(?:\s[^<>]*)?>([^<\n]{1,40})</\1>")
_EMPHASIS = "*_ "


def without_hidden_elements(text: str) -> str:
    """Also without the tags that Markdown would leave as text, and with sup and sub written out."""
    if "<" not in text:
        return text
    text = _RAISED_OR_LOWERED.sub(_written_out, text)
    tags = list(_ANY_TAG.finditer(text))
    ends = _element_ends(tags)
    closed = {tag["name"] for tag in tags if tag["closes"]}
    around_markdown: set[int] = set()  # the ends of elements with markdown="1"
    pieces, position = [], 0
    for tag in tags:
        if tag.start() < position:
            continue
        name, attributes = tag["name"], tag["attributes"] or ""
        pieces.append(text[position : tag.start()])
        position = tag.end()
        if tag.start() in ends and _is_unseen(name, attributes):
            position = ends[tag.start()]
            pieces.append(in_place_of(text, tag.start(), position))
        elif tag.end() in around_markdown or (tag.start() in ends and _HOLDS_MARKDOWN.search(attributes)):
            around_markdown.add(ends.get(tag.start(), 0))
            pieces.append(shown_for(tag))
        elif _is_component(tag, closed):
            shown = shown_arguments(re.sub(_BRACES, '""', attributes)) if name[0].isupper() else ""
            pieces.append(shown_for(tag, shown + " " if shown and name in closed else shown))
        else:
            pieces.append(re.sub(rf"(?<==){_BRACES}", lambda value: shown_for(value, '""'), tag[0]))
    return "".join([*pieces, text[position:]])


def hidden_elements(text: str) -> list[tuple[int, int]]:
    """Where each starts and ends."""
    tags = list(_ANY_TAG.finditer(text))
    ends, spans = _element_ends(tags), [(0, 0)]
    for tag in tags:
        is_outermost = tag.start() in ends and tag.start() >= spans[-1][1]
        if is_outermost and _is_unseen(tag["name"], tag["attributes"] or ""):
            spans.append((tag.start(), ends[tag.start()]))
    return spans[1:]


def _written_out(element: re.Match[str]) -> str:
    """Links, code and whole remarks are set in small print like this too, and stay as they are."""
    text = unescape(element[2]).strip(_EMPHASIS) or element[2]
    if not re.fullmatch(r"[\w+−=()/.,*-]+", text):
        return f" {element[0]}" if text[0].isalnum() else element[0]
    return literal((superscript if element[1].lower() == "sup" else subscript)(text))


def _element_ends(tags: list[re.Match[str]]) -> dict[int, int]:
    """Where an element starts → where it ends, for those that are closed."""
    ends = {}
    opened: dict[str, list[int]] = defaultdict(list)
    for tag in tags:
        starts = opened[tag["name"].lower()]
        if tag["closes"] and starts:
            ends[starts.pop()] = tag.end()
        elif not tag["closes"] and not tag[0].endswith("/>"):
            starts.append(tag.start())
    return ends


def _is_unseen(name: str, attributes: str) -> bool:
    if _UNSEEN_NAME.fullmatch(name):
        return True
    return bool(_HIDDEN.search(_QUOTED.sub("", attributes)) or _UNSEEN_BY_STYLE.search(attributes[:2000]))


def _is_component(tag: re.Match[str], closed: set[str]) -> bool:
    """Or a rarer element of HTML."""
    if HTML_TAG.fullmatch(tag[0]):
        return False
    is_never_closed = tag["name"][0].isupper() or tag["name"] in ("source", "input", "link", "meta", "track")
    return tag["name"] in closed or tag[0].endswith("/>") or (is_never_closed and "=" in tag[0])
