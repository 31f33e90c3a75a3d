"""Text as forums and blogs store it: some tags, blank lines between paragraphs, and now and then a bare <."""

import re
from html import escape

from converter.html.confluence import make_plain_html
from converter.html.shortcodes import with_shortcodes_as_html
from converter.html.tree import Element, Node, Text, Tree, parse_text

# A post may well mention <body>; in a page, such a tag comes first, is closed, or has a tag after it.
_PAGE_TAG = re.compile(
    r"<(?:!doctype\s|/(?:html|head|body|main|nav)\s*>|(?:html|body)(?:\s[^<>]*)?>\s*<)", re.IGNORECASE
)
_PAGE_START = re.compile(r"\W*<(?:html|head|body|main|nav)[\s>]", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_END_TAG = re.compile(r"</([a-zA-Z][\w:-]*)\s*>")
_OPENING = re.compile(
    r"""<(?![!?]|/[a-zA-Z][\w:-]*\s*>)(?:([a-zA-Z][\w:-]*)(/?|\s(?:=\s*"[^"]*"|=\s*'[^']*'|[^<>])*+)>)?"""
)
_OFTEN_UNCLOSED = frozenset(
    ("b", "i", "u", "em", "strong", "center", "pre", "blockquote", "div", "span", "font", "h1", "h2", "h3")
) | {"p", "br", "hr", "wbr", "ul", "ol", "li", "dl", "dt", "dd", "table", "thead", "tbody", "tr", "td", "th"}
_CDATA = re.compile(r"<(script|style)\b.*?(?:</\1|\Z)|<!\[CDATA\[(?P<text>.*?)(?:\]\]>|\Z)", re.DOTALL | re.I)
_CODE_IN_CDATA = re.compile(r"<(?:pre|code|ac:plain-text-body)\b[^<>]*>\s*<!\[CDATA\[", re.IGNORECASE)
_LINE_END = re.compile(r"(\n\s*\n|\n)")
# In these, as in a browser, a line end is only a space.
_FLOWING = "p, pre, code, table, ul, ol, dl, h1, h2, h3, h4, h5, h6"


def is_page(source: str) -> bool:
    """False for a fragment, such as a forum post."""
    return bool(_PAGE_START.match(source) or _PAGE_TAG.search(source))


def has_tags(text: str) -> bool:
    return bool(_TAG.search(text))


def parse_fragment(source: str) -> Tree:
    source = with_shortcodes_as_html(source)
    closed = {name.lower() for name in _END_TAG.findall(source)}

    def tag_or_text(found: re.Match[str]) -> str:
        if not (found[1] and _is_tag(found, closed)):
            return f"&lt;{found[0][1:]}"
        # HTML would leave XML's <ri:page /> open, and put the text after it inside.
        is_empty = found[2].endswith("/") and (":" in found[1] or found[1] == "time")
        return f"{found[0]}</{found[1]}>" if is_empty else found[0]

    tree = parse_text(f"<body>{_OPENING.sub(tag_or_text, source)}")
    if "<ac:" in source or "<time" in source:
        make_plain_html(tree)
    _mark_code_blocks(tree)
    if "\n" in source or "\r" in source:
        _keep_line_ends(tree)
    return tree


def has_code_in_cdata(source: str) -> bool:
    return "<![CDATA[" in source and bool(_CODE_IN_CDATA.search(source))


def with_cdata_as_text(source: str) -> str:
    """HTML has no CDATA, and would take it for a comment. If it wraps everything, it holds the HTML."""

    def as_text(found: re.Match[str]) -> str:
        text, before = found["text"], source[max(found.start() - 200, 0) : found.start()]
        if text is None:
            return found[0]
        if len(found[0]) == length:
            return text
        is_block = "\n" in text.strip() and not _CODE_IN_CDATA.search(f"{before}<![CDATA[")
        return f"<pre>{escape(text)}</pre>" if is_block else escape(text)

    length = len(source.strip())
    return _CDATA.sub(as_text, source) if "<![CDATA[" in source else source


def _is_tag(opening: re.Match[str], closed: set[str]) -> bool:
    """Not so in List<String>, Set<U>, Desk <desk@example.org> or a<b and c>d."""
    name, attributes = opening.groups()
    if name.lower() in closed or "=" in attributes or attributes.endswith("/"):
        return True
    follows_word = opening.string[opening.start() - 1 : opening.start()].isalpha()
    is_type_name = (len(name) > 2 and name.istitle()) or (name in ("B", "I", "U") and follows_word)
    return name.lower() in _OFTEN_UNCLOSED and not is_type_name and attributes.strip() in ("", "noshade")


def _mark_code_blocks(tree: Tree) -> None:
    """Editors put them in <textarea>, or in a loose <code> of several lines."""
    for code in tree.select("textarea, code"):
        is_loose = isinstance(code.parent, Element) and not code.parent.closest(_FLOWING)
        if code.tag != "code" or (is_loose and "\n" in code.text.strip()):
            code.tag = "pre"


def _keep_line_ends(tree: Tree) -> None:
    """A blank line in loose text parts paragraphs. A single line end counts where no tags do that job."""
    has_breaks = tree.select_one("br, p, div") is not None
    for node in [node for node in tree.descendants if isinstance(node, Text) and "\n" in node.data]:
        if isinstance(node.parent, Element) and not node.parent.closest(_FLOWING):
            nodes: list[Node] = []
            for number, part in enumerate(_LINE_END.split(node.data)):
                breaks = 0 if number % 2 == 0 else 2 if len(part) > 1 else int(not has_breaks)
                nodes += [Element("br") for _ in range(breaks)] or [Text(part)]
            node.replace_with(*nodes)
