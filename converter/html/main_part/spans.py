"""Sums and ranges over a page's blocks. A box's span is its first block and the one after its last."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from converter.html.main_part.blocks import PageOutline

Array = NDArray[Any]


def spans_of(outline: PageOutline) -> Array:
    return np.array([[box.start for box in outline.boxes], [box.end for box in outline.boxes]]).T


def span_sums(spans: Array, values: Array) -> Array:
    """For each box, the sum over its blocks."""
    sums = np.concatenate([[0], np.cumsum(values)])
    return np.asarray(sums[spans[:, 1]] - sums[spans[:, 0]])


def inherited(spans: Array, values: Array) -> Array:
    """For each block, the sum over the boxes that hold it."""
    length = spans[0, 1] + 1
    starting, ending = np.bincount(spans[:, 0], values, length), np.bincount(spans[:, 1], values, length)
    return np.cumsum(starting - ending)[:-1]


def within(spans: Array, marked_boxes: Array) -> Array:
    """The blocks that any of these boxes holds."""
    return np.asarray(inherited(spans, marked_boxes) > 0)


def smallest_holder(spans: Array, amounts: Array, share: float) -> int:
    """The number of the smallest box that holds this share, above a half, of the blocks' amounts."""
    return int(np.flatnonzero(span_sums(spans, amounts) >= share * amounts.sum())[-1])


def blocks_of(spans: Array, box: int) -> Array:
    return within(spans, np.arange(len(spans)) == box)


def from_first(marked: Array) -> Array:
    return np.asarray(np.cumsum(marked) > 0)


def between(marked: Array) -> Array:
    """From the first marked block to the last."""
    return np.asarray(from_first(marked) & from_first(marked[::-1])[::-1])
