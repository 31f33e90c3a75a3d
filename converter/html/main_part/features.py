"""What the model knows of each block, as numbers. A change here needs a new training."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from zlib import crc32

import numpy as np

from converter.html.layout import HEADING_TAGS
from converter.html.main_part.blocks import Box, PageOutline
from converter.html.main_part.spans import Array, inherited, span_sums, spans_of

SLOTS = 2**15  # names and words are known to the model only by their hash
_NAME_PART = re.compile(r"[A-Z]?[a-z]{2,}")
_WORD = re.compile(r"[a-zß-\u1fff\u3040-\ud7ff]+|[0-9©|:»›→…@$€£%?]")  # ranges are faster than \w
_SENTENCE_ENDS = tuple('.!?。！？"”)')
_FIRST_CHARACTERS = 80
_LONGEST_NAMES = 200
_LEVELS = 4
_TAG_GROUPS = ("p", "h1", "h2", "h3 h4 h5 h6", "li", "dt dd", "pre", "table", "td th", "blockquote")
_TAG_GROUP = {tag: number for number, tags in enumerate(_TAG_GROUPS) for tag in tags.split()}
_REGION_TAGS = (
    "main",
    "article",
    "aside",
    "footer",
    "header",
    "form",
    "li",
    "blockquote",
    "noscript",
    "section",
)
_TAG_OF_ROLE = {"main": "main", "complementary": "aside", "contentinfo": "footer", "banner": "header"}
_OTHER_REGIONS = (
    "figure, figcaption, [class*=caption]",
    "[hidden], [aria-hidden=true], [style*='display:none'], [style*='display: none']",
    "[itemprop=articleBody], [itemprop=text]",
    "#comments, .comments, .comment, .comment-list, .commentlist",
)


@dataclass(frozen=True)
class Features:
    """Arrays with one entry for each block, unless stated otherwise."""

    size: Array
    linked: Array
    box: Array
    spans: Array  # for each box, its first block and the one after its last
    ancestors: Array  # the nearest boxes that each hold more blocks than the one before
    kind: Array  # blocks of a kind have the same tag and class, and so have their parents
    names: tuple[Array, Array]  # pairs of a box and the slot of one of its names
    words: tuple[Array, Array]  # pairs of a block and the slot of one of its first words
    plain: Array  # the columns that need no weights


def features_of(outline: PageOutline, title: str) -> Features:
    boxes, blocks = outline.boxes, outline.blocks
    size = np.array([len(block.text) for block in blocks], float)
    linked = np.array([block.linked for block in blocks], float)
    box = np.array([block.box for block in blocks])
    spans = spans_of(outline)
    names = [_name_hashes(box.tag, _names(box)) for box in boxes]
    words = [_word_hashes(block.text) for block in blocks]
    kinds: dict[object, int] = {}
    kind = np.array(
        [kinds.setdefault((names[b.box], names[boxes[b.box].parent]), len(kinds)) for b in blocks]
    )
    parents = np.array([box.parent for box in boxes])
    is_wrapped = (spans == spans[parents]).all(axis=1)
    ancestors = _ancestors(spans, parents, is_wrapped, box)
    # However often a wrapper is repeated, it counts once.
    for number in np.flatnonzero(is_wrapped)[:0:-1].tolist():
        if names[number] == names[boxes[number].parent]:
            names[number] = frozenset()
    columns = [
        *_text_columns(outline, title),
        *_region_columns(outline, spans),
        inherited(spans, ~is_wrapped),
        *_size_columns(size, linked, spans, ancestors, kind),
    ]
    plain = np.array(columns, np.float32)
    return Features(size, linked, box, spans, ancestors, kind, _pairs(names), _pairs(words), plain)


def weighted_columns(page: Features, name_weights: Array, word_weights: Array) -> Array:
    """What the names around a block and its first words say of it."""
    by_box = np.bincount(page.names[0], name_weights[page.names[1]], len(page.spans))
    by_names = inherited(page.spans, by_box)
    by_words = np.bincount(page.words[0], word_weights[page.words[1]], len(page.size))
    both = by_names + by_words
    chance = logistic(both)
    columns = [by_names, by_words, both, by_box[page.box], by_names - by_names.max(), both - both.max()]
    columns += [by_names - np.average(by_names, weights=page.size), *_neighbours(by_words, 1)]
    columns += [inherited(page.spans, np.minimum(by_box, 0))]
    return np.vstack([page.plain, np.array(columns, np.float32), context_columns(page, chance)])


def context_columns(page: Features, chance: Array) -> Array:
    """How the blocks around each block fare, given a first estimate for all."""
    mass = chance * page.size
    total = mass.sum() + 1
    held = span_sums(page.spans, mass)
    means = held / span_sums(page.spans, page.size)
    before = np.cumsum(mass) - mass
    columns = [chance, chance / (chance.max() + 1e-6), before / total, (total - before - mass) / total]
    columns += [np.full(len(mass), total), *_neighbours(chance, 1), *_neighbours(chance, 2)]
    columns += [*means[page.ancestors], *(held[page.ancestors] / total)]
    columns += [_window(mass, reach) / _window(page.size, reach) for reach in (3, 10)]
    of_kind = np.bincount(page.kind, mass)
    columns += [(of_kind / np.bincount(page.kind, page.size))[page.kind], of_kind[page.kind] / total]
    # How much of the way down to the densest part of the page a block shares.
    columns += [inherited(page.spans, held > share * total) for share in (0.5, 0.9)]
    columns[-2:] = [column - column.max() for column in columns[-2:]]
    best = np.argmax(held / total * means)
    columns += [inherited(page.spans, np.arange(len(held)) == best)]
    return np.array(columns, np.float32)


def logistic(values: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(values / 2))


def _names(box: Box) -> str:
    element = box.element
    if box.tag == "body":  # its classes describe the page, not a part of it
        return ""
    classes = element.attr("class") or ""
    # The ID of a section or heading repeats its title, which may well be "Menu items".
    is_titled = box.tag in ("section", "dt", *HEADING_TAGS) or "sect" in classes
    return f"{classes} {'' if is_titled else element.attr('id') or ''} {element.attr('itemprop') or ''}"


@lru_cache(4096)
def _name_hashes(tag: str, names: str) -> frozenset[int]:
    parts = map(str.lower, _NAME_PART.findall(names, 0, _LONGEST_NAMES))
    return frozenset(map(crc32, map(str.encode, [f"<{tag}", *parts])))


def _word_hashes(text: str) -> frozenset[int]:
    words = _WORD.findall(text[:_FIRST_CHARACTERS].lower())
    if words:
        words.append(f"^{words[0]}")
    return frozenset(map(crc32, map(str.encode, words)))


def _pairs(hashes: list[frozenset[int]]) -> tuple[Array, Array]:
    owners = np.repeat(np.arange(len(hashes)), list(map(len, hashes)))
    return owners, np.fromiter(chain.from_iterable(hashes), int, len(owners)) % SLOTS


def _ancestors(spans: Array, parents: Array, is_wrapped: Array, own: Array) -> Array:
    larger = parents.tolist()
    for number in np.flatnonzero(is_wrapped).tolist():
        larger[number] = larger[larger[number]]
    step = np.array(larger)
    holds_more = spans[:, 1] - spans[:, 0] > 1
    levels = [np.where(holds_more[own], own, step[own])]
    while len(levels) < _LEVELS:
        levels.append(step[levels[-1]])
    return np.array(levels)


def _text_columns(outline: PageOutline, title: str) -> list[Array]:
    repeats = Counter(block.text for block in outline.blocks)
    seen: set[str] = set()
    rows = []
    for block in outline.blocks:
        text = block.text
        rows.append(
            (
                _TAG_GROUP.get(outline.boxes[block.box].tag, len(_TAG_GROUPS)),
                text.endswith(_SENTENCE_ENDS),
                text.endswith(("...", "…", "…]")),
                (text.count(",") + text.count(". ") + text.count("。")) / len(text),
                text.isupper(),
                repeats[text],
                text in seen,
                len(text) / len(title) if text in title else 0,
            )
        )
        seen.add(text)
    columns = np.array(rows, float).T
    place = np.arange(len(rows))
    is_h1 = columns[0] == _TAG_GROUP["h1"]
    heading = np.argmax(columns[-1] + is_h1)
    return [*columns, *_neighbours(columns[0], 1), place - heading, place / len(rows)]


def _region_columns(outline: PageOutline, spans: Array) -> list[Array]:
    body = outline.boxes[0].element
    numbers = {box.element: number for number, box in enumerate(outline.boxes)}
    regions = {name: body.select(name) for name in (*_REGION_TAGS, *_OTHER_REGIONS)}
    for element in body.select("[role]"):
        if tag := _TAG_OF_ROLE.get(element.attr("role") or ""):
            regions[tag].append(element)
    columns = []
    for elements in regions.values():
        marks = np.zeros(len(spans))
        marks[[numbers[element] for element in elements if element in numbers]] = 1
        columns.append(inherited(spans, marks))
    return [*columns, *(column - column.max() for column in columns[:2])]


def _size_columns(size: Array, linked: Array, spans: Array, ancestors: Array, kind: Array) -> list[Array]:
    sizes, counts = span_sums(spans, size), spans[:, 1] - spans[:, 0]
    links = span_sums(spans, linked) / sizes
    of_kind = np.bincount(kind)
    columns = [size, linked / size, *_neighbours(size, 1), *_neighbours(linked / size, 1)]
    columns += [*links[ancestors], *(sizes / counts)[ancestors], *counts[ancestors[:2]]]
    columns += [of_kind[kind], (np.bincount(kind, size) / of_kind)[kind]]
    return [*columns, (np.bincount(kind, linked) / np.bincount(kind, size))[kind]]


def _neighbours(values: Array, distance: int) -> list[Array]:
    edge = np.full(distance, -1.0)
    padded = np.concatenate([edge, values, edge])
    return [padded[: len(values)], padded[2 * distance :]]


def _window(values: Array, reach: int) -> Array:
    return np.convolve(values, np.ones(2 * reach + 1))[reach:-reach]
