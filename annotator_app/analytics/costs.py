"""One annotator's cost model: how it has moved, and how well it has predicted."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, Self

import numpy as np

from annotator_app.analytics.effort import HOUR
from annotator_app.analytics.estimate import Numbers
from annotator_app.project.log.timing_log import RECENT_TIMINGS, ordinary_timings
from annotator_app.project.log.work_log import LoggedVisit
from annotator_app.project.store import Store
from selection import CostEstimate, Timing, estimate_costs

FEWEST_FOR_R2: Final = 10
_N_POINTS: Final = 20


@dataclass(frozen=True, eq=False)
class Costs:
    """From the visits that the cost model learns from.

    Attributes:
        history: The annotator's hours so far, and the estimate then. The last is today's.
        predicted: Seconds, as logged when each sentence appeared.
        level_spread: The relative standard error of the mean time.
    """

    history: Sequence[tuple[float, CostEstimate]]
    predicted: Numbers
    actual: Numbers
    level_spread: float

    @classmethod
    def of(cls, store: Store, visits: Sequence[LoggedVisit], *, with_history: bool) -> Self | None:
        """Given all of one annotator's visits. None if none of them shows what a sentence costs."""
        ordinary = Counter(ordinary_timings(store, visits[0].annotator, len(visits)))
        timings, predicted, hours, spent = [], [], [], 0.0
        for visit in visits:
            spent += visit.seconds / HOUR
            timing = Timing(visit.length, visit.corrections, visit.seconds)
            if visit.confirms and ordinary[timing]:
                ordinary[timing] -= 1
                timings.append(timing)
                predicted.append(visit.predicted_seconds)
                hours.append(spent)
        if not timings:
            return None
        steps = np.linspace(0, len(timings), (_N_POINTS if with_history else 1) + 1)[1:]
        sizes = np.unique(np.ceil(steps).astype(int)).tolist()
        history = [(hours[n - 1], estimate_costs(timings[:n])) for n in sizes]
        lengths, corrections, actual = np.array(timings, np.float64).T
        fitted = history[-1][1].mean.seconds(lengths, corrections)[-RECENT_TIMINGS:]
        level_spread = np.linalg.norm(actual[-RECENT_TIMINGS:] - fitted) / fitted.sum()
        return cls(history, np.array(predicted), actual, float(level_spread))

    @property
    def today(self) -> CostEstimate:
        return self.history[-1][1]

    @property
    def r_squared(self) -> float | None:
        """Below zero where the mean time, known afterwards, would have predicted better."""
        if len(self.actual) < FEWEST_FOR_R2 or np.ptp(self.actual) == 0:
            return None
        return float(1 - np.mean((self.actual - self.predicted) ** 2) / self.actual.var())
