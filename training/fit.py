"""Fitting the model of the main text to labelled blocks."""

from collections import Counter
from dataclasses import dataclass
from zlib import crc32

import lightgbm
import numpy as np
from scipy import optimize, sparse

from converter.html.main_part.features import SLOTS, Features, context_columns, logistic, weighted_columns
from converter.html.main_part.model import Model, tree_chances
from training.pages import words

SEED = 1
TREES, DEPTH = 110, 5
INNER_FOLDS = 4
RUN = 4  # so many words in a row must match the true text
MIN_HOSTS = 4  # a rarer name or word gets no weight
PENALTY = 1.0


@dataclass(frozen=True)
class Example:
    host: str
    features: Features
    labels: np.ndarray
    weights: np.ndarray


def example(host, features, texts, true_text, weight):
    """A block's label is the share of its words that stand in the true text, in the same company."""
    block_words = [words(text) for text in texts]
    found, true = _runs([word for block in block_words for word in block]), Counter(_runs(words(true_text)))
    repeats = Counter(found)
    shares = np.array([min(true[run] / repeats[run], 1) for run in found])
    padded = np.concatenate([np.zeros(RUN - 1), shares, np.zeros(RUN)])
    covered = np.max([padded[shift : shift + len(shares) + RUN] for shift in range(RUN)], axis=0)
    lines = Counter(tuple(words(line)) for line in true_text.splitlines())
    blocks = Counter(map(tuple, block_words))
    labels, start = [], 0
    for block in map(tuple, block_words):
        share = covered[start : start + len(block)].mean() if block else 0
        labels.append(max(share, min(lines[block] / blocks[block], 1)) if block else 0)
        start += len(block)
    # A page counts alike whatever its length, as in the score.
    counts = np.array([len(block) + 2 for block in block_words])
    weights = np.minimum(counts / (true.total() + 100), 0.2)
    return Example(host, features, np.array(labels), weight * weights / max(weights.sum() / 4, 1))


def _runs(sequence):
    return list(zip(*(sequence[shift:] for shift in range(RUN)), strict=False))


def fold_of(host, folds, salt=""):
    return crc32(f"{SEED}{salt}{host}".encode()) // 7 % folds


def fit(examples):
    """Each stage learns from what the one before says of hosts that it has not seen."""
    folds = np.array([fold_of(example.host, INNER_FOLDS, "inner") for example in examples])

    def unseen(train, apply):
        models = [train(np.flatnonzero(folds != fold)) for fold in range(INNER_FOLDS)]
        return [apply(number, models[fold]) for number, fold in enumerate(folds)]

    def trees(numbers):
        return _fit_trees([examples[n] for n in numbers], [columns[n] for n in numbers])

    everything = range(len(examples))
    columns = unseen(
        lambda numbers: _fit_weights([examples[n] for n in numbers]),
        lambda n, weights: weighted_columns(examples[n].features, *weights),
    )
    first = trees(everything)
    context = unseen(
        trees, lambda n, fitted: context_columns(examples[n].features, tree_chances(columns[n], *fitted))
    )
    columns = [np.vstack(pair) for pair in zip(columns, context, strict=True)]
    return Model(*_fit_weights(examples), *map(np.array, zip(first, trees(everything), strict=True)))


def _targets(examples):
    return np.concatenate([e.labels for e in examples]), np.concatenate([e.weights for e in examples])


def _fit_weights(examples):
    """Logistic regression on the names of all boxes around a block, and on its first words."""
    pages = [example.features for example in examples]
    names = sparse.vstack([_matrix(page.names, len(page.spans)) for page in pages], "csr")
    first_words = sparse.vstack([_matrix(page.words, len(page.size)) for page in pages], "csr")
    offsets = np.cumsum([0, *(len(page.size) for page in pages)])
    starts, ends = np.concatenate([page.spans + at for page, at in zip(pages, offsets, strict=False)]).T
    labels, weights = _targets(examples)
    hosts = {}
    for example in examples:
        hosts.setdefault(example.host, set()).update(
            example.features.names[1], example.features.words[1] + SLOTS
        )
    is_common = (
        np.bincount([slot for slots in hosts.values() for slot in slots], minlength=2 * SLOTS) >= MIN_HOSTS
    )

    def loss(values):
        by_box, length = names @ values[:SLOTS], len(labels) + 1
        scores = np.cumsum(np.bincount(starts, by_box, length) - np.bincount(ends, by_box, length))[:-1]
        scores += first_words @ values[SLOTS:]
        errors = weights * (logistic(scores) - labels)
        sums = np.concatenate([[0], np.cumsum(errors)])
        slope = np.concatenate([names.T @ (sums[ends] - sums[starts]), first_words.T @ errors])
        value = weights @ (np.logaddexp(0, scores) - labels * scores) + PENALTY * values @ values / 2
        return value, (slope + PENALTY * values) * is_common

    best = optimize.minimize(loss, np.zeros(2 * SLOTS), jac=True, method="CG", options={"maxiter": 40})
    return best.x.astype(np.float16).reshape(2, SLOTS)


def _matrix(pairs, rows):
    return sparse.csr_matrix((np.ones(len(pairs[0])), pairs), (rows, SLOTS))


def _fit_trees(examples, columns):
    labels, weights = _targets(examples)
    options = {
        "objective": "cross_entropy",
        "boost_from_average": False,
        "learning_rate": 0.08,
        "max_depth": DEPTH,
        "num_leaves": 2**DEPTH,
        "min_sum_hessian_in_leaf": 1.5,
        "lambda_l2": 3,
        "feature_fraction": 0.3,
        "max_bin": 63,
        "seed": SEED,
        "deterministic": True,
        "force_col_wise": True,
        "num_threads": 1,
        "verbose": -1,
    }
    booster = lightgbm.train(options, lightgbm.Dataset(np.hstack(columns).T, labels, weight=weights), TREES)
    tested = np.zeros((TREES, 2 ** (DEPTH + 1)), np.uint8)
    values = np.zeros(tested.shape, np.float32)

    def store(tree, place, node):
        if place >= 2**DEPTH:
            values[tree, place] = node["leaf_value"]
            return
        tested[tree, place], values[tree, place] = node.get("split_feature", 0), node.get("threshold", 0)
        store(tree, 2 * place, node.get("left_child", node))  # an early leaf fills all places below it
        store(tree, 2 * place + 1, node.get("right_child", node))

    for number, tree in enumerate(booster.dump_model()["tree_info"]):
        store(number, 1, tree["tree_structure"])
    return tested, values
