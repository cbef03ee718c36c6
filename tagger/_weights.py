"""The weights of features by labels."""

import numpy as np

from tagger._arrays import Floats, Weights
from tagger._compiler import kernel, step
from tagger._features import FIRST_DIMENSION
from tagger._lanes import prefetch
from tagger._rows import add_four_rows, add_full_row


@step
def add_sparse(weights: Weights, feature: np.uint32, scores: Floats) -> None:
    # Unsigned indices spare the check for negative ones.
    start, stop = weights.starts[feature], weights.starts[feature + np.uint32(1)]
    for at in range(np.uint64(start), np.uint64(stop)):
        scores[np.uint32(weights.labels[at])] += weights.values[at]


@step
def expect_row(weights: Weights, feature: np.uint32) -> None:
    start, stop = weights.starts[feature], weights.starts[feature + np.uint32(1)]
    prefetch(weights.labels, start)
    prefetch(weights.values, start)
    prefetch(weights.values, (start + stop) // 2)
    prefetch(weights.values, stop - 1)


@step
def add_row(weights: Weights, feature: np.uint32, scores: Floats) -> None:
    start, stop = weights.starts[feature], weights.starts[feature + np.uint32(1)]
    if stop - start == len(scores):
        add_full_row(weights.values, start, scores)
    else:
        add_sparse(weights, feature, scores)


@step
def add_vector(weights: Weights, place: int, vector: Floats, scores: Floats) -> None:
    """Add the rows of a place's real-valued features, each times its value."""
    first = FIRST_DIMENSION[place]
    for n in range(0, FIRST_DIMENSION[place + 1] - first, 4):
        add_four_rows(weights.values, (first + n) * len(scores), vector[n:], scores)


@kernel
def carry_over(old: Weights, new: Weights, width: int) -> None:
    """Copy weights into rows that are laid out afresh, and that may be more."""
    row = np.zeros(width, np.float32)
    for feature in range(len(old.starts) - 1):
        for at in range(old.starts[feature], old.starts[feature + 1]):
            row[old.labels[at]] = old.values[at]
        for at in range(new.starts[feature], new.starts[feature + 1]):
            new.values[at] = row[new.labels[at]]
        for at in range(old.starts[feature], old.starts[feature + 1]):
            row[old.labels[at]] = 0
