"""The weights of features by tags, and the distribution that they give."""

from typing import Final, NamedTuple

import numpy as np

from tagger._arrays import Floats, Ids, Offsets
from tagger._compiler import step

_FLOOR: Final = np.float32(-32)


class Weights(NamedTuple):
    """Compressed rows: feature f has `values[starts[f]:starts[f + 1]]`, for as many `tags`.

    A frequent feature has a *full* row, with every tag in order, which adds as one vector. Any
    other has weights only for the tags it was seen with, so memory follows the training data
    and not features times tags.
    """

    starts: Offsets
    tags: Ids
    values: Floats


@step
def add_row(weights: Weights, feature: int, scale: np.float32, scores: Floats) -> None:
    # Unsigned indices spare the check for negative ones, which would prevent vectorising.
    start, stop = np.uint64(weights.starts[feature]), np.uint64(weights.starts[feature + 1])
    if stop - start == len(scores):
        for tag in range(len(scores)):
            scores[tag] += scale * weights.values[start + np.uint64(tag)]
    else:
        for at in range(start, stop):
            scores[np.uint64(weights.tags[at])] += scale * weights.values[at]


@step
def _exp(x: np.float32) -> np.float32:
    """e^x for _FLOOR <= x <= 0, as (e^(x/64))^64 by Taylor series: libm's does not vectorise."""
    small = x * np.float32(1 / 64)
    power = np.float32(1)
    for order in (7, 6, 5, 4, 3, 2, 1):
        power = np.float32(1) + power * small * np.float32(1 / order)
    for _ in range(6):
        power *= power
    return power


@step
def softmax(scores: Floats) -> np.float32:
    """Turn scores into probabilities, none of them zero, and return the highest."""
    highest = scores[0]
    for tag in range(len(scores)):
        highest = max(highest, scores[tag])
    total = np.float32(0)
    for tag in range(len(scores)):
        scores[tag] = _exp(max(scores[tag] - highest, _FLOOR))
        total += scores[tag]
    for tag in range(len(scores)):
        scores[tag] /= total
    return np.float32(1) / total
