"""Sentences in order of return on investment."""

from dataclasses import dataclass, field, replace

import numpy as np

from selection._arrays import Indices, Mask, Scores
from selection._overlap import Overlap


@dataclass(frozen=True, eq=False)
class Ranking:
    """Some of the pool's sentences, best first, with the benefit and cost of each.

    Where sentences teach the same things, as by `coverage`, each benefit is that of its sentence
    alone. A `Queue` lowers it for those that are taken first.

    Attributes:
        seconds: What the learnt cost model expects, whichever cost they were ranked by.
    """

    sentences: Indices = field(default_factory=lambda: np.empty(0, np.int64))
    benefit: Scores = field(default_factory=lambda: np.empty(0))
    cost: Scores = field(default_factory=lambda: np.empty(0))
    seconds: Scores | None = None


class _OverlappingRanking(Ranking):
    """The overlap is no field, so that a ranking which is made from this one goes without."""

    __slots__ = ("overlap",)
    overlap: Overlap


def overlap_of(ranking: Ranking) -> Overlap | None:
    return getattr(ranking, "overlap", None)


def roi(benefit: Scores | float, cost: Scores) -> Scores:
    """The papers' (benefit - cost) / cost, plus one, which changes no order."""
    return benefit / cost


def rank(unsorted: Ranking, deferred: Mask, lots: Scores, overlap: Overlap | None) -> Ranking:
    """By falling ROI, but with the `deferred` after all others. The lower lot wins a tie."""
    order = np.lexsort((lots, -roi(unsorted.benefit, unsorted.cost), deferred))
    columns = {name: column[order] for name, column in vars(unsorted).items()}
    if overlap is None:
        return Ranking(**columns)
    ranking = _OverlappingRanking(**columns)
    ranking.overlap = replace(overlap, rows=order, n_eligible=int((~deferred).sum()))
    return ranking
