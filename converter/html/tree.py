"""A document as a tree, parsed as a browser would. No other module imports the parser."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from contextlib import suppress

import turbohtml
from turbohtml import Document as Tree
from turbohtml import Element, Markdown, Node, SelectorSyntaxError, Text

from converter.model.documents import Document
from converter.model.errors import InputError, UsageError
from converter.model.text import one_line

__all__ = ["Element", "Markdown", "Node", "Text", "Tree"]  # for the modules that walk a tree

# The elements that part the words on either side of them.
_BLOCKS = (
    "br, p, div, li, dt, dd, h1, h2, h3, h4, h5, h6, hr, pre, blockquote, section, article, header, footer, "
    "figcaption, address, center, table"
)
# Word and Excel, old and new; PDF; RTF; gzip; pictures.
_BINARY_STARTS = (
    b"\xd0\xcf\x11\xe0",
    b"PK\3\4",
    b"%PDF-",
    b"{\\rtf",
    b"\x1f\x8b",
    b"\x89PNG",
    b"\xff\xd8\xff",
)
_XML_DECLARATION = re.compile(rb"""\s*<\?xml\s[^>]*?encoding\s*=\s*["']([\w.-]+)""")
_XHTML = "http://www.w3.org/1999/xhtml"
_EMPTY_FOR = {"script": "link", "style": "meta", "title": "meta", "iframe": "embed", "textarea": "input"}
# Within the first three, such a tag closes itself anyway, or is text.
_CLOSING_ITSELF = re.compile(
    r"<(?P<kept>svg|xmp|textarea)(?:\s[^<>]*)?(?<!/)>.*?(?:</(?P=kept)|\Z)"
    rf"|<(?P<name>{'|'.join(_EMPTY_FOR)})(?P<rest>(?:\s[^<>]*)?/>)",
    re.DOTALL,
)
_BREAK = "\N{PARAGRAPH SEPARATOR}"


def parse(document: Document) -> Tree:
    """Bytes are decoded by their byte order mark, the server's charset, <meta> or <?xml?>, in that order."""
    content = document.content or ""
    if isinstance(content, str):
        return parse_text(content.removeprefix("\ufeff"))
    _refuse_binary(content, document.charset)
    tree = _parse_bytes(content, document.charset)
    if tree.encoding_confidence != "certain" and (declaration := _XML_DECLARATION.match(content)):
        declared = declaration[1].decode()
        # What could be read as ASCII is not UTF-16.
        return _parse_bytes(content, "utf-8" if declared.lower().startswith("utf-16") else declared)
    return tree


def _parse_bytes(content: bytes, charset: str | None) -> Tree:
    with suppress(LookupError):  # browsers too ignore a charset that they do not know
        return parse_text(content, charset)
    return parse_text(content)


def _refuse_binary(content: bytes, charset: str | None) -> None:
    is_utf16 = content.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) or "16" in (charset or "")
    if content.startswith(_BINARY_STARTS) or (not is_utf16 and content.count(0, 0, 1024) > 2):
        raise InputError("this is a binary file, not HTML; save it as a web page first")


def parse_text(markup: str | bytes, charset: str | None = None) -> Tree:
    if isinstance(markup, str):
        markup = _as_html(markup) if _XHTML in markup else markup
    elif _XHTML.encode() in markup:
        markup = _as_html(markup.decode("latin-1")).encode("latin-1")
    # A shadow root would hide its content from selectors.
    return turbohtml.parse(
        markup, encoding=charset, source_locations=True, allow_declarative_shadow_roots=False
    )


def _as_html(xhtml: str) -> str:
    """HTML would take all after <script/> for its text. An empty element stands in, at the same offsets."""

    def stand_in(tag: re.Match[str]) -> str:
        if not (name := tag["name"]):
            return tag[0]
        following = re.compile(rf"</?{name}(?!\w)").search(xhtml, tag.end())
        if following and following[0][1] == "/":  # it has an end tag all the same
            return tag[0]
        return "<" + _EMPTY_FOR[name].ljust(len(name)) + tag["rest"]

    return _CLOSING_ITSELF.sub(stand_in, xhtml)


def mark_breaks(element: Element) -> None:
    """Changes the element so that its text is what a reader sees, with blocks and lines kept apart."""
    for block in element.remove("script, style, template").select(_BLOCKS):
        block.insert_before(Text(_BREAK))
        block.insert_after(Text(_BREAK))
        if block.tag == "pre":
            for text in [node for node in block.descendants if isinstance(node, Text)]:
                text.data = text.data.replace("\n", _BREAK)


def lines(text: str) -> str:
    """Text with a newline at each marked break, and all other white space collapsed."""
    return "\n".join(filter(None, map(one_line, text.split(_BREAK)))) if _BREAK in text else one_line(text)


def described_picture(element: Element) -> Element | None:
    """The first picture with an alternative text. Further ones mostly repeat it for other screens."""
    return next((img for img in element.iter_elements("img") if (img.attr("alt") or "").strip()), None)


def alternative_text(element: Element) -> str:
    picture = described_picture(element)
    return one_line(picture.attr("alt") or "") if picture else ""


def check_selector(selector: str) -> None:
    try:
        parse_text("").select(selector)
    except SelectorSyntaxError as error:
        raise UsageError(f"{selector!r} is not a CSS selector: {error}") from None
