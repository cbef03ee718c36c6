"""Sentences in order of return on investment."""

from dataclasses import dataclass, field

import numpy as np

from selection._arrays import Indices, Mask, Scores


@dataclass(frozen=True, eq=False)
class Ranking:
    """Some of the pool's sentences, best first, with the benefit and cost of each."""

    sentences: Indices = field(default_factory=lambda: np.empty(0, np.int64))
    benefit: Scores = field(default_factory=lambda: np.empty(0))
    cost: Scores = field(default_factory=lambda: np.empty(0))


def roi(benefit: Scores, cost: Scores) -> Scores:
    """The papers' (benefit - cost) / cost, plus one, which changes no order."""
    return benefit / cost


def rank(sentences: Indices, benefit: Scores, cost: Scores, deferred: Mask) -> Ranking:
    """By falling ROI, but with the `deferred` after all others."""
    order = np.lexsort((-roi(benefit, cost), deferred))
    return Ranking(sentences[order], benefit[order], cost[order])
