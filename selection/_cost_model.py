"""What a sentence costs one annotator, learnt from their own times.

The fit is the posterior mode of

    log seconds = log(α + β·length + γ·corrections) + pace + noise

- It works on log α, log β and log γ, so none goes negative.
- The prior says little of how fast someone is, and more of the ratios between coefficients. So
  while every word is corrected, and β cannot be told from γ, both scale together.
- The pace is an offset for each run of a few sentences, zero for the latest. Its steps have a
  Laplace prior: it holds still through noise and follows a real change, and older sentences go
  on informing the ratios.
- The noise is Student's t, so a sentence with a phone call in it carries next to no weight.
"""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from typing import Final, NamedTuple, TypeVar

import numpy as np

from selection._arrays import Scores

_Count = TypeVar("_Count", float, Scores)

RECENT_TIMINGS: Final = 320
"""Only this many of the latest timings bear on a fit."""
_RUN: Final = 8
_SPEED_SPREAD: Final = 1.5
_RATIO_SPREAD: Final = 0.7
_PACE_STEP: Final = 0.08
_PRIOR_NOISE: Final = 0.35
_PRIOR_NOISE_WEIGHT: Final = 3
DEGREES_OF_FREEDOM: Final = 4
_SHORTEST_SECONDS: Final = 1e-3
_ITERATIONS: Final = 20


@dataclass(frozen=True)
class CostModel:
    """Seconds for a sentence, a word and a correction. The defaults are the 2008 paper's."""

    alpha: float = 12.57
    beta: float = 3.80
    gamma: float = 5.39

    def seconds(self, length: _Count, corrections: _Count) -> _Count:
        return self.alpha + self.beta * length + self.gamma * corrections


class Timing(NamedTuple):
    """One sentence as it was really annotated."""

    length: int
    corrections: int
    seconds: float


class Fit(NamedTuple):
    """The posterior mode, and how it was reached. Rows are timings, the latest first."""

    model: CostModel
    counts: Scores
    """Of sentences, words and corrections."""
    seconds: Scores
    """At the present pace."""
    residuals: Scores
    noise: float
    jacobian: Scores
    precision: Scores
    """The prior's."""


def fit_cost_model(timings: Sequence[Timing]) -> CostModel:
    """The annotator's present cost model, from their timings in order, oldest first."""
    return fit(timings).model if timings else CostModel()


def fit(timings: Sequence[Timing]) -> Fit:
    lengths, corrections, seconds = np.array(timings[-RECENT_TIMINGS:], np.float64)[::-1].T
    counts = np.column_stack([np.ones_like(lengths), lengths, corrections])
    observed = np.log(np.maximum(seconds, _SHORTEST_SECONDS))
    # Step k of the pace applies to every timing from run k back.
    runs = np.arange(len(observed)) // _RUN
    steps_taken = (runs[:, None] > np.arange(runs[-1])).astype(np.float64)

    prior = np.concatenate([np.log(astuple(CostModel())), np.zeros(runs[-1])])
    estimate = prior.copy()
    estimate[:3] += np.median((observed - np.log(counts @ np.exp(prior[:3])))[:_RUN])
    for iteration in range(_ITERATIONS):
        terms = counts * np.exp(estimate[:3])
        expected = terms.sum(axis=1)
        residuals = observed - np.log(expected) - steps_taken @ estimate[3:]
        noise = _noise(residuals)
        # One Gauss-Newton step of iteratively reweighted least squares.
        jacobian = np.hstack([terms / expected[:, None], steps_taken])
        weighted = jacobian.T * student_weights(residuals, noise)
        precision = _prior_precision(estimate[3:], iteration)
        slope = weighted @ residuals - precision @ (estimate - prior)
        estimate += np.clip(np.linalg.solve(weighted @ jacobian + precision, slope), -1, 1)
    model = CostModel(*(np.exp(estimate[:3]) * _mean_over_median(residuals, noise)).tolist())
    paced = np.exp(observed - steps_taken @ estimate[3:])
    return Fit(model, counts, paced, residuals, noise, jacobian, precision)


def _noise(residuals: Scores) -> float:
    """The standard deviation, from the median absolute residual and a little of the prior."""
    seen = 1.4826 * float(np.median(np.abs(residuals)))
    total = _PRIOR_NOISE_WEIGHT * _PRIOR_NOISE**2 + len(residuals) * seen**2
    return float(np.sqrt(total / (_PRIOR_NOISE_WEIGHT + len(residuals))))


def student_weights(residuals: Scores, noise: float) -> Scores:
    return (DEGREES_OF_FREEDOM + 1) / (DEGREES_OF_FREEDOM * noise**2 + residuals**2)


def _prior_precision(steps: Scores, iteration: int) -> Scores:
    # The floor starts high and falls, so that no step is pinned to zero before it can move.
    floor = max(0.5**iteration, 0.005)
    precision = np.diag(np.r_[0, 0, 0, 1 / (_PACE_STEP * np.maximum(np.abs(steps), floor))])
    precision[:3, :3] = np.linalg.inv(_SPEED_SPREAD**2 + _RATIO_SPREAD**2 * np.eye(3))
    return precision


def _mean_over_median(residuals: Scores, noise: float) -> float:
    """A fit to logarithms finds the typical time, but budgets add up the mean (Duan's smearing)."""
    ordinary = residuals[np.abs(residuals) < 3 * noise]
    return float(np.exp(ordinary).mean()) if len(ordinary) else 1.0
