"""The main part as a page's own marks tell it, which in manuals and wikis can be trusted."""

from functools import cache

from converter.html.layout import HEADINGS
from converter.html.main_part.furniture import remove_furniture
from converter.html.tree import Element, Tree
from converter.model.text import one_line

_GENERATORS = (
    *("sphinx", "docutils", "mkdocs", "docbook", "asciidoc", "publican", "antora", "docusaurus"),
    *("texi2any", "makeinfo", "doxygen", "javadoc"),
)
_MANUAL_OR_WIKI = ", ".join(
    [
        *(f"meta[name=generator i][content*={tool} i]" for tool in _GENERATORS),
        "a.headerlink, .sphinxsidebar, .rst-content, .md-content",
        "#mkdocs-search-query, .titlepage, .sectionbody",
        ".contentContainer ul.blockList",  # older Javadoc
        "#content.mw-body",  # MediaWiki
        "#main-content.wiki-content",  # Confluence
    ]
)
_DECLARED = "main, [role=main], #doc-content, #content.mw-body"
_OUTSIDE_SECTIONS = (
    f":not(section, .section, .sect1 *, section *, .section *, .chapter *, :has(pre, h1), {HEADINGS})"
)
_AROUND_A_TEXT = (
    "aside:not(section *, .section *, :is(main, article) :has(> p)), "
    "footer:not(blockquote *), [role=banner], [role=contentinfo], "
    "[role=complementary], .navheader, .navfooter, .docnav, .breadcrumb, .breadcrumbs, ol#breadcrumbs, "
    "body > header:not(:only-child, :has(h1)), "
    ".mw-editsection, .mw-jump-link, .mw-indicators, .printfooter, .catlinks, .mw-body :is(.noprint, #toc), "
    ":is(.navbar, .nav, .menu, .sidebar:not(.mw-body *), .footer, [hidden], "
    "[style*='display:none' i], [style*='display: none' i])"
    f"{_OUTSIDE_SECTIONS}:not(:has(> math))"
)
_NAMED_LIKE_FURNITURE = (
    f":is(#header, #footer, #nav, #menu, #sidebar):not(main *, [role=main] *, article *){_OUTSIDE_SECTIONS}"
)
_RUNNING_TEXT = f"{HEADINGS}, p, pre"


def is_manual_or_wiki(tree: Tree) -> bool:
    return tree.select_one(_MANUAL_OR_WIKI) is not None


def marked_part(body: Element) -> Element:
    """What the page declares as its main part, or else the body, less what is marked as furniture."""
    remove_furniture(body, _AROUND_A_TEXT)
    size = cache(lambda: len(one_line(body.text)))
    remove_furniture(body, _NAMED_LIKE_FURNITURE, unless=lambda element: _is_section(element, size()))
    return max(reversed(body.select(_DECLARED)), key=lambda element: len(element.text.split()), default=body)


def _is_section(element: Element, page_size: int) -> bool:
    """An ID may only say what a section is about: one with most of the prose, a heading, or text around."""
    size = len(one_line(element.text))
    linked = sum(len(one_line(link.text)) for link in element.select("a[href]"))
    if linked > size / 2:
        return False
    if size > 0.8 * page_size and element.select_one("p"):
        return True
    if element.select_one(f":is({HEADINGS}) ~ :is(p, dl, table, ul, ol)"):
        return True
    return element.matches(f":is({_RUNNING_TEXT}) ~ :has(~ :is({_RUNNING_TEXT}))")
