"""Which sentences of a large pool to score this time."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Final

import numpy as np

from selection._arrays import Indices
from selection._ranking import Ranking

_KEPT_SHARE: Final = 0.25


def rolling_set(
    sentences: Indices,
    lengths: Indices,
    max_words: int,
    earlier: Sequence[Ranking],
    turn: int,
    seed: int,
) -> Indices:
    """About `max_words` of `sentences`: the best of earlier rankings, and those whose turn it is.

    Each has its turn in every so many, and stays for as long as it is among the best.
    """
    n_words = lengths[sentences].sum()
    if n_words <= max_words:
        return sentences
    n_turns = min(math.ceil(n_words / ((1 - _KEPT_SHARE) * max_words)), len(sentences))
    is_chosen, is_open = np.zeros((2, len(lengths)), np.bool_)
    is_open[sentences] = True
    is_chosen[_shuffled(len(lengths), seed)[turn % n_turns :: n_turns]] = True
    for ranking in earlier:
        best = ranking.sentences[is_open[ranking.sentences]]
        is_chosen[best[np.cumsum(lengths[best]) <= _KEPT_SHARE * max_words / len(earlier)]] = True
    chosen = np.flatnonzero(is_chosen & is_open)
    return chosen if len(chosen) else sentences[:1]


@lru_cache(maxsize=1)
def _shuffled(n: int, seed: int) -> Indices:
    return np.random.default_rng(seed).permutation(n)
