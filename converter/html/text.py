"""The main content of a page as Markdown."""

import re
import warnings

from converter.html.markdown import to_markdown
from converter.html.markup import markup_of
from converter.html.tree import Element, Tree, mark_breaks, one_line, parse, parse_text
from converter.model.documents import Document
from converter.model.errors import InputError

# Below this many characters a page has too little text for statistics to tell its main part.
_SHORT_PAGE = 600
_MOSTLY_LINKS = 0.8
_EMPTY_LEVELS = 3

_UNREAD = (
    "script:not([type='application/ld+json']), style, svg, template, link, iframe, select, button, textarea"
)
_FURNITURE = (
    "nav, dialog, [role=navigation], [role=dialog], [role=alertdialog], [role=search], "
    ".ad, .ads, .advert, .advertisement, .adsbygoogle, .ad-banner, .cookie-banner"
)
# In a post, these hold quotations and their sources.
_PAGE_FURNITURE = "aside, footer:not(blockquote *), [role=banner], [role=contentinfo], [role=complementary]"
_SHORT_PAGE_FURNITURE = (
    "body > header:not(:only-child), #header, #footer, #nav, #menu, #sidebar, .navbar, .nav, .menu, "
    ".sidebar, .footer, .breadcrumb, .breadcrumbs, [hidden], [style*='display:none' i], "
    "[style*='display: none' i]"
)
_CONTENT = "html, body, main, [role=main], :has(main, [role=main], article h1)"
_PAGE_TAG = re.compile(r"<(?:!doctype|html|head|body|main|nav)[\s>]", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_NO_LETTERS = re.compile(r"[\W_]+")
_BLANK_LINE = re.compile(r"\r?\n\s*\n")


def main_text(document: Document, links: bool = False) -> str:
    """Empty if there is none. A post keeps its links and pictures; a long page only with `links`."""
    source = document.content if isinstance(document.content, str) else markup_of(document).text
    if not _TAG.search(source):
        return to_markdown(parse_text(_as_paragraphs(source)), None)
    tree = parse(document).remove(_UNREAD)
    _remove_furniture(tree, _FURNITURE)
    if not is_page(source):
        return to_markdown(tree, document.url)
    _remove_furniture(tree, _PAGE_FURNITURE)
    body = tree.select_one("body")
    if body is None:
        return ""
    if _length(body) > _SHORT_PAGE:
        return _extracted(tree, document.url, links)
    _remove_furniture(tree, _SHORT_PAGE_FURNITURE)
    content = body.remove("script, noscript").select_one("main, [role=main]") or body
    linked = content.select("a[href]")
    is_menu = len(linked) > 1 and sum(map(_length, linked)) > _MOSTLY_LINKS * _length(content)
    return "" if is_menu or not _length(content) else to_markdown(tree, document.url, content)


def is_page(source: str) -> bool:
    """False for a fragment, such as a forum post."""
    return bool(_PAGE_TAG.search(source))


def has_tags(text: str) -> bool:
    return bool(_TAG.search(text))


def _as_paragraphs(text: str) -> str:
    return _BLANK_LINE.sub("<p>", text.removeprefix("\ufeff").strip()).replace("\n", "<br>")


def _remove_furniture(tree: Tree, selector: str) -> None:
    for element in tree.select(selector):
        # An unclosed or misnamed element may hold the whole page.
        if not element.matches(_CONTENT):
            element.extract()


def _length(element: Element) -> int:
    return len(one_line(element.text))


def _extracted(tree: Tree, url: str | None, links: bool) -> str:
    with warnings.catch_warnings(action="ignore"):  # urllib3 misses PySocks, which only downloads need
        from trafilatura import extract  # slow to import, and posts do not need it

    # Its time goes by the number of elements.
    tree.remove("meta, input" if links else "meta, input, img, picture, source")
    for _ in range(_EMPTY_LEVELS):
        tree.strip_tags(":is(div, span, i, a, li, ul, figure, section):empty")  # keeps their white space
    try:
        text = extract(
            tree.html,
            url,
            output_format="markdown",
            favor_recall=True,  # the furniture is gone already
            include_comments=False,
            include_links=links,
            include_images=links,
        )
    except RecursionError:
        raise InputError("the page is nested too deeply") from None
    return _with_heading(tree, text) if text else ""


def _with_heading(tree: Tree, text: str) -> str:
    """trafilatura drops the page's heading where it stands in a header of its own."""
    heading = tree.select_one("main h1, article h1") or tree.select_one("h1")
    if heading is None or _letters(heading.text) in _letters(text):
        return text
    mark_breaks(heading)
    heading.text = one_line(heading.text)
    return f"{heading.to_markdown()}\n\n{text}"


def _letters(text: str) -> str:
    return _NO_LETTERS.sub("", text)
