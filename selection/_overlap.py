"""Benefits that shrink as other sentences are taken, because they teach the same things."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Final

import numpy as np

from selection._arrays import Indices, Mask, Scores

_SHORTLIST: Final = 400
_SHORTLIST_FOR_EACH_TAKEN: Final = 3


@dataclass(frozen=True, eq=False)
class Overlap:
    """Each sentence's benefit, divided among the topics that it teaches.

    Attributes:
        worth: A compressed sparse matrix of sentences by topics.
        left: For each topic, the share of its worth that is left once a sentence has taught it.
    """

    worth: Any
    left: Scores
    rows: Indices
    """The row of `worth` for each sentence."""
    n_eligible: int
    """Only so many sentences from the first may be moved ahead."""

    @property
    def benefit(self) -> Scores:
        return np.asarray(self.worth @ np.ones(len(self.left)))[self.rows]

    def greedy(self, cost: Scores, fresh: Mask, taken: Mask) -> Iterator[tuple[int, float]]:
        """Fresh sentences by falling ROI, each with its benefit given all taken or yielded before.

        Sentences are in the order of their undiminished ROI, and only a shortlist is looked at.
        """
        bought = self.worth[self.rows[taken]].indices
        remaining = np.ones(len(self.left))
        np.multiply.at(remaining, bought, self.left[bought])
        size = _SHORTLIST + _SHORTLIST_FOR_EACH_TAKEN * np.count_nonzero(taken)
        places = np.flatnonzero(fresh[: self.n_eligible])[:size]
        shortlist, is_gone = self.worth[self.rows[places]], np.zeros(len(places), np.bool_)
        for _ in places:
            benefit = shortlist @ remaining
            best = int(np.where(is_gone, -np.inf, benefit / cost[places]).argmax())
            yield int(places[best]), float(benefit[best])
            topics = shortlist.indices[shortlist.indptr[best] : shortlist.indptr[best + 1]]
            remaining[topics] *= self.left[topics]
            is_gone[best] = True
