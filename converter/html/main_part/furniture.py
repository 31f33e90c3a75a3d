"""What is no part of a text, whatever the model would say."""

from converter.html.layout import HEADINGS
from converter.html.tree import Element, Tree

_UNREAD = "script, style, svg, template, link, select, textarea"
_FURNITURE = (
    "nav, dialog, [role=navigation], [role=dialog], [role=alertdialog], [role=search], "
    ".ad, .ads, .advert, .advertisement, .adsbygoogle, .ad-banner, .cookie-banner, "
    "[itemscope][style*='display:none'], [itemscope][style*='display: none']"  # a copy for search engines
)
_CONTENT = "html, body, main, [role=main], :has(main, [role=main], article h1)"


def remove_unread(tree: Tree) -> None:
    tree.remove(_UNREAD)
    for player in tree.select("iframe, noframes, noembed"):
        player.clear()  # the parser leaves their content as source text
    for button in tree.select("button"):
        # The title of a section that folds is often a button.
        if not (
            button.closest(HEADINGS) or button.select_one(HEADINGS) or button.text.rstrip().endswith("?")
        ):
            button.extract()


def remove_furniture(part: Tree | Element, selector: str = _FURNITURE) -> Tree | Element:
    for element in part.select(selector):
        # An unclosed or misnamed element may hold the whole page.
        if not element.matches(_CONTENT):
            element.extract()
    return part
