"""The chance that each block is main text. training/main_text.py makes the numbers in model.npz."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from converter.html.main_part.features import Features, context_columns, logistic, weighted_columns
from converter.html.main_part.spans import Array

MODEL_FILE = Path(__file__).with_name("model.npz")
_BLOCKS_AT_ONCE = 200  # so that the arrays stay in the processor's cache


class Model(NamedTuple):
    """Weights, then two rounds of boosted trees; the second sees what the first made of the neighbours.

    The trees are complete and stored level by level, so node n has the children 2n and 2n + 1.
    """

    name_weights: Array
    word_weights: Array
    columns: Array  # by round, tree and node: the feature that the node tests
    values: Array  # likewise: its threshold, or a leaf's score


@cache
def trained_model() -> Model:
    with np.load(MODEL_FILE) as arrays:
        return Model(**arrays)


def chances(page: Features, model: Model) -> Array:
    features = weighted_columns(page, model.name_weights, model.word_weights)
    first = tree_chances(features, model.columns[0], model.values[0])
    features = np.vstack([features, context_columns(page, first)])
    return tree_chances(features, model.columns[1], model.values[1])


def tree_chances(features: Array, columns: Array, values: Array) -> Array:
    """Walks down all trees for many blocks at once."""
    trees, nodes = values.shape
    roots = np.arange(trees)[:, None] * nodes
    left_children = roots + 2 * np.arange(nodes)
    scores = []
    for start in range(0, features.shape[1], _BLOCKS_AT_ONCE):
        part = np.ascontiguousarray(features[:, start : start + _BLOCKS_AT_ONCE])
        blocks = np.arange(part.shape[1])
        rows = columns.astype(np.intp) * len(blocks)
        at = roots + 2 + (part[columns[:, 1]] > values[:, 1:2])  # past the root
        for _ in range(nodes.bit_length() - 3):
            tested = rows.take(at, mode="clip")  # which spares the check of bounds
            tested += blocks
            goes_right = part.take(tested, mode="clip") > values.take(at, mode="clip")
            at = left_children.take(at, mode="clip")
            at += goes_right
        scores.append(values.take(at).sum(axis=0))
    return logistic(np.concatenate(scores))
