"""From the blocks that the model finds likely to a text without holes."""

import numpy as np

from converter.html.layout import HEADING_TAGS
from converter.html.main_part.blocks import MOSTLY_LINKS, Box, PageOutline
from converter.html.main_part.features import Features
from converter.html.main_part.spans import (
    Array,
    between,
    blocks_of,
    from_first,
    smallest_holder,
    span_sums,
    within,
)

_LIKELY = 0.5
_NEAR_THE_BEST = 0.6  # enough on a page where no block stands out
_POSSIBLE = 0.3  # enough between two likely blocks
_MAIN_SHARE = 0.9
_FEW_CLASSES = 5
_PARTS_OF_A_TEXT = frozenset(("section", "p", "pre", "blockquote", "ul", "ol", "li", "dl", "dt", "dd"))
_TEXT_TAGS = _PARTS_OF_A_TEXT | {*HEADING_TAGS, "table", "figure", "figcaption"}


def chosen_blocks(outline: PageOutline, page: Features, chance: Array) -> Array:
    box_tags = np.array([box.tag for box in outline.boxes])
    tags = box_tags[page.box]
    is_text = np.isin(tags, HEADING_TAGS) | (page.linked <= MOSTLY_LINKS * page.size)
    keep = chance >= min(_LIKELY, _NEAR_THE_BEST * chance.max())
    main = blocks_of(page.spans, _main_box(outline, page, keep, tags))
    keep |= (between(keep & main) & (chance >= _POSSIBLE)) | (tags == "pre")
    for number in np.flatnonzero(tags == "table"):
        keep[number] |= outline.boxes[page.box[number]].element.select_one("pre") is not None
    keep |= _running_text(outline, page, box_tags, keep, main, is_text)
    keep |= _rest_of_lists(page, box_tags, keep)
    if (keep & is_text).any():
        keep &= from_first(keep & is_text)  # links before the first text are a menu
    return _with_headings(tags, keep, main, chance)


def _running_text(
    outline: PageOutline, page: Features, box_tags: Array, keep: Array, main: Array, is_text: Array
) -> Array:
    """What follows kept text in the main box, with no box of another kind around it."""
    tags = box_tags[page.box]
    is_heading = np.isin(tags, HEADING_TAGS)
    is_unused = span_sums(page.spans, keep) == 0
    is_foreign = _are_foreign(outline, is_unused, is_heading)
    running = main & from_first(keep & main) & ~within(page.spans, is_foreign)
    if "pre" not in tags and not _has_few_classes(outline, main):
        return np.asarray(running & is_text)
    # In a technical or plain text, boxed notes and lists of links are the author's too.
    is_linked = span_sums(page.spans, page.linked) > MOSTLY_LINKS * span_sums(page.spans, page.size)
    is_beside = (is_foreign & is_linked) | (is_unused & np.isin(box_tags, ["aside", "footer", "form"]))
    own = main & from_first(keep) & ~within(page.spans, is_beside)
    return np.asarray(running | (own & between(keep | running | (own & is_heading))))


def _rest_of_lists(page: Features, box_tags: Array, keep: Array) -> Array:
    is_mostly_kept = span_sums(page.spans, keep * page.size) > span_sums(page.spans, page.size) / 2
    in_kept_list = within(page.spans, is_mostly_kept & np.isin(box_tags, ["ul", "ol", "dl"]))
    return np.asarray(in_kept_list & np.isin(box_tags[page.box], ["li", "dt", "dd"]))


def _with_headings(tags: Array, keep: Array, main: Array, chance: Array) -> Array:
    """Adds each heading over kept text, and the page's title, which may stand outside the main box."""
    headings = np.flatnonzero(np.isin(tags, HEADING_TAGS))
    ends = dict.fromkeys(HEADING_TAGS, len(tags))  # where a section of each level would end
    for number in reversed(headings):
        section = slice(number + 1, ends[tags[number]])
        keep[number] |= main[number] and (keep[number + 1 : number + 2].any() or keep[section].any())
        ends.update(dict.fromkeys(HEADING_TAGS[HEADING_TAGS.index(tags[number]) :], number))
    titles = np.flatnonzero(tags[: np.flatnonzero(keep)[-1]] == "h1")
    if len(titles) and not keep[titles].any():
        keep[titles[np.argmax(chance[titles])]] = True
    return keep


def _main_box(outline: PageOutline, page: Features, keep: Array, tags: Array) -> int:
    """The smallest box with nearly all kept text, unless that is only one long section or list."""
    number = smallest_holder(page.spans, keep * page.size, _MAIN_SHARE)
    while number:
        box = outline.boxes[number]
        is_titled = box.tag == "div" and not _classes(box) and tags[box.start] in HEADING_TAGS[1:]
        if not (box.tag in _PARTS_OF_A_TEXT or "sect" in _classes(box) or is_titled):
            break
        number = box.parent
    return number


def _are_foreign(outline: PageOutline, is_unused: Array, is_heading: Array) -> Array:
    """For each box: it has no kept text, and is neither plain text nor a section like its kept siblings."""
    opens_with_heading = is_heading[[box.start for box in outline.boxes]].tolist()
    boxes = list(zip(outline.boxes, is_unused.tolist(), opens_with_heading, strict=True))
    kept_kinds = {_kind(box) for box, unused, _ in boxes if not unused}
    return np.array(
        [
            unused and not _is_plain(box) and not (is_titled and _kind(box) in kept_kinds)
            for box, unused, is_titled in boxes
        ]
    )


def _is_plain(box: Box) -> bool:
    return box.tag in _TEXT_TAGS or (box.tag == "div" and not box.element.attrs)


def _kind(box: Box) -> tuple[int, str, str]:
    return box.parent, box.tag, _classes(box)


def _has_few_classes(outline: PageOutline, main: Array) -> bool:
    start, last = np.flatnonzero(main)[[0, -1]].tolist()
    inside = (box for box in outline.boxes if box.tag in ("div", "section") and start <= box.start <= last)
    return len(set(map(_classes, inside))) < _FEW_CLASSES


def _classes(box: Box) -> str:
    return box.element.attr("class") or ""
