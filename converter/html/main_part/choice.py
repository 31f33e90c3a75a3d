"""Which part of a page is its main text."""

from itertools import accumulate

import numpy as np

from converter.html.layout import HEADING_TAGS
from converter.html.main_part.blocks import PageOutline, outline_of
from converter.html.main_part.features import features_of
from converter.html.main_part.holes import chosen_blocks
from converter.html.main_part.marked import is_manual_or_wiki, marked_part
from converter.html.main_part.model import Model, chances, trained_model
from converter.html.main_part.spans import (
    Array,
    between,
    blocks_of,
    from_first,
    smallest_holder,
    span_sums,
    spans_of,
    within,
)
from converter.html.tree import Element, Tree
from converter.model.text import one_line

_SHORT_PAGE = 600  # characters: too few for statistics
_FEW_LINKS = 100  # characters in the menus of a page that is all text
_FEW_CLASSES = 8  # of its <div> elements
_UNLIKELY = 0.25


def main_part(tree: Tree, body: Element, model: Model | None = None) -> Element | None:
    """Takes all else out of the tree. None if the page has no main text."""
    is_manual = is_manual_or_wiki(tree)
    if is_manual or is_short(body) or _is_bare(outline := outline_of(body)):
        return _whole_text(body, is_manual)
    page = features_of(outline, title_of(tree))
    chance = chances(page, model or trained_model())
    if chance.max() < _UNLIKELY:  # in doubt, lose nothing
        return _whole_text(body, is_manual)
    _cut(outline, chosen_blocks(outline, page, chance))
    return body


def is_short(body: Element) -> bool:
    return all(length <= _SHORT_PAGE for length in accumulate(map(len, body.stripped_strings)))


def title_of(tree: Tree) -> str:
    title = tree.select_one("title")
    return one_line(title.text) if title else ""


def _is_bare(outline: PageOutline) -> bool:
    """A page with hardly a menu or a class, as editors and word processors write it."""
    menus = sum(block.linked for block in outline.blocks if block.is_link)
    classes = {box.element.attr("class") for box in outline.boxes if box.tag == "div"}
    return menus < _FEW_LINKS and len(classes) < _FEW_CLASSES


def _whole_text(body: Element, is_manual: bool) -> Element | None:
    """All but what is marked as furniture, and the menus before and after the text."""
    part = marked_part(body)
    for fallback in part.select("noscript"):
        if len(one_line(fallback.text)) < _SHORT_PAGE:  # a longer one holds the page
            fallback.extract()
    if is_manual:
        return part
    outline = outline_of(part)
    box_tags = np.array([box.tag for box in outline.boxes])
    tags = box_tags[[block.box for block in outline.blocks]]
    is_text = np.array([not block.is_link for block in outline.blocks], bool)
    is_text |= np.isin(tags, ["pre", *HEADING_TAGS])
    if not is_text.any():
        return part if outline.blocks and len(part.select("a[href]")) < 2 else None
    spans = spans_of(outline)
    inside = blocks_of(spans, smallest_holder(spans, is_text, 1)) & from_first(is_text)
    in_menu_cell = within(spans, (box_tags == "td") & (span_sums(spans, is_text) == 0))
    _cut(outline, inside & ~in_menu_cell & (between(is_text) | (tags != "div")))
    return part


def _cut(outline: PageOutline, keep: Array) -> None:
    """A picture or rule goes with the text around it."""
    counts = np.concatenate([[0], np.cumsum(keep)]).tolist()
    is_kept = [counts[box.end] > counts[box.start] for box in outline.boxes]
    for box, kept in zip(outline.boxes, is_kept, strict=True):
        if not kept and is_kept[box.parent]:
            box.element.replace_with(Element("p"))  # which still parts the text on either side
    for block, kept in zip(outline.blocks, keep.tolist(), strict=True):
        if not kept and is_kept[block.box]:
            for node in block.nodes:
                node.extract()
    for box in outline.wordless:
        parent = outline.boxes[box.parent]
        beside = keep[max(box.start - 1, parent.start) : min(box.start + 1, parent.end)]
        if not (beside.all() if box.parent == 0 else beside.any()):
            box.element.extract()
