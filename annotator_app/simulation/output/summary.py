"""An experiment's results, boiled down to a row for each strategy."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Final, Self

import numpy as np

from annotator_app.simulation.design import Design, Pay
from annotator_app.simulation.grid import Results
from annotator_app.simulation.output.measures import (
    Comparison,
    Curve,
    Estimate,
    mean_of,
    saving_hours,
)

BASELINE: Final = "random"


@dataclass(frozen=True)
class Standing:
    """One strategy's. The fields after `auc` need the baseline, and are not given for it."""

    curves: Sequence[Curve]
    accuracy: Estimate
    """At the budget."""
    auc: Estimate
    auc_gain: Estimate | None = None
    saving: Estimate | None = None
    saving_is_ceiling: bool = False
    reductions: Mapping[float, Estimate] = field(default_factory=dict)

    @property
    def peak_accuracy(self) -> float | None:
        return max(self.reductions, key=lambda level: self.reductions[level].value, default=None)

    @property
    def peak(self) -> Estimate | None:
        return None if (level := self.peak_accuracy) is None else self.reductions[level]


@dataclass(frozen=True)
class Summary:
    """`budget` is the cost that every run got to, in hours or in words as `pay` has it."""

    pay: Pay
    budget: float
    saving_hours: Sequence[int]
    standings: Mapping[str, Standing]

    @classmethod
    def of(cls, results: Results, design: Design) -> Self:
        curves = {
            label: [Curve.of(run.curve, design.pay) for run in runs]
            for label, runs in results.items()
        }
        every = [curve for runs in curves.values() for curve in runs]
        budget = float(min(curve.cost[-1] for curve in every))
        if design.pay is Pay.HOUR and all(curve.hours[0] <= design.hours for curve in every):
            budget = min(budget, design.hours)
        random = curves.get(BASELINE)
        standings = {
            label: _standing(runs, None if label == BASELINE else random, budget)
            for label, runs in curves.items()
        }
        return cls(design.pay, budget, saving_hours(random) if random else [], standings)

    def duels(self) -> Iterator[tuple[str, str, Estimate]]:
        """The first strategy's gain in AUC over each of the others, but for the baseline."""
        labels = [label for label in self.standings if label != BASELINE]
        for other in labels[1:]:
            versus = Comparison(self.standings[labels[0]].curves, self.standings[other].curves)
            yield labels[0], other, versus.auc_gain(self.budget)

    @property
    def unit(self) -> str:
        return f"{self.pay}s"


def _standing(curves: Sequence[Curve], random: Sequence[Curve] | None, budget: float) -> Standing:
    accuracy = mean_of([np.interp(budget, curve.cost, curve.accuracy) for curve in curves])
    auc = mean_of([curve.normalised_auc(budget) for curve in curves])
    if random is None:
        return Standing(curves, accuracy, auc)
    versus = Comparison(curves, random)
    gain, saving = versus.auc_gain(budget), versus.saving()
    return Standing(
        curves, accuracy, auc, gain, saving, versus.falls_short, versus.cost_reductions()
    )
