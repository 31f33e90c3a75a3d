"""What is no part of a text, whatever the model would say."""

from collections.abc import Callable

from converter.html.layout import HEADINGS
from converter.html.tree import Element, Text, Tree

_UNREAD = "script, style, svg, template, link, select, textarea"
_FURNITURE = (
    "nav, dialog, [role=navigation], [role=dialog], [role=alertdialog], [role=search], "
    ".ad, .ads, .advert, .advertisement, .adsbygoogle, .ad-banner, .cookie-banner, "
    "[itemscope][style*='display:none'], [itemscope][style*='display: none']"  # a copy for search engines
)
_CONTENT = "html, body, main, [role=main], :has(main, [role=main], article h1)"


def remove_unread(tree: Tree) -> None:
    for formula in tree.select("script[type^='math/tex']"):  # MathJax would show it
        formula.replace_with(Element("code", children=[Text(formula.text)]))
    tree.remove(_UNREAD)
    for fallback in tree.select("noscript:not(:has(*))"):
        if fallback.text.lstrip().startswith("<"):  # a browser that saves a page writes its tags as text
            fallback.extract()
    for player in tree.select("iframe, noframes, noembed"):
        player.clear()  # the parser leaves their content as source text
    for button in tree.select("button"):
        # The title of a section that folds is often a button.
        if not (
            button.closest(HEADINGS) or button.select_one(HEADINGS) or button.text.rstrip().endswith("?")
        ):
            button.extract()


def remove_furniture(
    part: Tree | Element, selector: str = _FURNITURE, unless: Callable[[Element], bool] = lambda _: False
) -> Tree | Element:
    for element in part.select(selector):
        # An unclosed or misnamed element may hold the whole page.
        if not element.matches(_CONTENT) and not unless(element):
            element.extract()
    return part
