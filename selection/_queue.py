"""The no-wait queue of Haertel et al. (2010): serve from the ranking at hand, however stale."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from selection._arrays import Indices, Mask
from selection._pool import Pool
from selection._ranking import Ranking, roi
from selection._strategies import Strategy, unranked_order


@dataclass(frozen=True)
class Lease:
    """A sentence that is one annotator's until it is finished or released, and why it came."""

    sentence: int
    reason: Literal["ranked", "unranked", "skipped", "duplicate"]
    benefit: float | None = None
    roi: float | None = None


class Queue:
    """Leases each unfinished sentence to one annotator at a time.

    Fresh sentences come first, in ranked order and then in the strategy's own. Then come those
    skipped once, then duplicates of a finished sentence, then those skipped again. What holds a
    sentence back holds its duplicates back too.
    """

    def __init__(self, pool: Pool, strategy: Strategy, seed: int = 0) -> None:
        self._pool, self._seed = pool, seed
        self._finished = np.zeros(len(pool), np.bool_)
        self._leased = np.zeros(len(pool), np.bool_)
        # By first copy: how often it was skipped, and the number of its last skip among all.
        self._skips = np.zeros(len(pool), np.int64)
        self._last_skipped = np.zeros(len(pool), np.int64)
        self._just_skipped: int | None = None
        self.use(strategy)

    def use(self, strategy: Strategy) -> None:
        """Change strategy, and forget the ranking."""
        self._unranked = unranked_order(strategy, self._pool.text.lengths, self._seed)
        self._ranking = Ranking()

    def install(self, ranking: Ranking) -> None:
        self._ranking = ranking

    @property
    def n_finished(self) -> int:
        return int(np.count_nonzero(self._finished))

    def is_finished(self, sentence: int) -> bool:
        return bool(self._finished[sentence])

    def duplicates(self, sentence: int) -> Indices:
        """The other sentences that have the same words."""
        same = self._pool.first_copies == self._pool.first_copies[sentence]
        same[sentence] = False
        return np.flatnonzero(same)

    def lease(self) -> Lease | None:
        """The best free sentence, or None if there is none."""
        free = ~(self._finished | self._leased)
        if not free.any():
            return None
        originals = self._pool.first_copies
        taken = np.zeros_like(free)
        taken[originals[~free]] = True
        fresh = free & ~(taken | (self._skips > 0))[originals]
        lease = self._best(fresh) if fresh.any() else self._least_held_back(free, taken)
        self._leased[lease.sentence] = True
        return lease

    def claim(self, sentence: int) -> None:
        """Lease one particular sentence."""
        self._leased[sentence] = True

    def release(self, sentence: int) -> None:
        self._leased[sentence] = False

    def finish(self, sentence: int) -> None:
        self._finished[sentence] = True
        self._just_skipped = None

    def reopen(self, sentence: int) -> None:
        """Take back `finish`."""
        self._finished[sentence] = False

    def skip(self, sentence: int) -> None:
        """Hold a sentence back until the fresh ones are done."""
        original = self._pool.first_copies[sentence]
        self._skips[original] += 1
        self._last_skipped[original] = self._last_skipped.max() + 1
        self._just_skipped = original

    def unskip(self, sentence: int) -> None:
        """Take back `skip`."""
        original = self._pool.first_copies[sentence]
        self._skips[original] = max(self._skips[original] - 1, 0)

    def _best(self, fresh: Mask) -> Lease:
        ranking = self._ranking
        ranked = fresh[ranking.sentences]
        if not ranked.any():
            return Lease(int(self._unranked[fresh[self._unranked].argmax()]), "unranked")
        at = ranked.argmax()
        benefit, cost = ranking.benefit[at], ranking.cost[at]
        return Lease(
            int(ranking.sentences[at]), "ranked", float(benefit), float(roi(benefit, cost))
        )

    def _least_held_back(self, free: Mask, taken: Mask) -> Lease:
        sentences = np.flatnonzero(free)
        originals = self._pool.first_copies[sentences]
        skips, turn = self._skips[originals], self._last_skipped[originals]
        just_skipped = originals == self._just_skipped
        is_duplicate = taken[originals]
        times_put_off = skips + is_duplicate
        # The last key counts most.
        best = np.lexsort((turn, is_duplicate, times_put_off, just_skipped))[0]
        return Lease(int(sentences[best]), "duplicate" if is_duplicate[best] else "skipped")
