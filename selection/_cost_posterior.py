"""How sure a cost model is.

The cost model's fit assumes that noise grows in proportion to a sentence's cost. Where it does not,
as in the 2015 paper's times, that fit is biased. So there is a second, to the mean time, which
assumes nothing of the noise but lets outliers count. An interval holds those of both.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final

import numpy as np

from selection._arrays import Scores
from selection._cost_model import (
    DEGREES_OF_FREEDOM,
    CostModel,
    Fit,
    Timing,
    fit,
    log_prior,
    student_weights,
)

_NORMAL_975: Final = 1.96
_ITERATIONS: Final = 12


@dataclass(frozen=True)
class CostEstimate:
    """An annotator's cost model, with its uncertainty.

    Attributes:
        model: That of `fit_cost_model`.
        low, high: The ends of a 95% interval for each coefficient.
        mean: The fit to the mean time, outliers and all, which is the one to budget with.
    """

    model: CostModel
    low: CostModel
    high: CostModel
    mean: CostModel


def estimate_costs(timings: Sequence[Timing]) -> CostEstimate:
    """From an annotator's timings, oldest first. There must be at least one."""
    if not timings:
        raise ValueError("an estimate of costs needs at least one timing")
    robust = fit(timings)
    mean, spread_of_mean = _fit_to_mean(robust)
    centres = np.array([np.log(robust.coefficients), mean])
    margins = _NORMAL_975 * np.array([_laplace_spread(robust), spread_of_mean])
    logarithms = (centres - margins).min(axis=0), (centres + margins).max(axis=0), mean
    return CostEstimate(*map(robust.model_of, (robust.coefficients, *np.exp(logarithms))))


def _laplace_spread(robust: Fit) -> Scores:
    """Of each logarithm, from the curvature at the mode and Huber's variance of an M-estimate."""
    residuals, jacobian = robust.residuals, robust.jacobian
    weights = student_weights(residuals, robust.noise)
    slopes = weights * (1 - 2 * weights * residuals**2 / (DEGREES_OF_FREEDOM + 1))
    variance = max(np.mean((weights * residuals) ** 2) / np.mean(slopes) ** 2, robust.noise**2)
    return _spread(jacobian.T @ jacobian / variance + robust.precision)[: len(robust.coefficients)]


def _fit_to_mean(robust: Fit) -> tuple[Scores, Scores]:
    """The logarithms and their spread, by quasi-likelihood with variance in step with the mean."""
    n = len(robust.coefficients)
    prior, precision = log_prior(n), robust.precision[:n, :n]
    estimate = np.log(robust.coefficients)
    for _ in range(_ITERATIONS):
        terms = robust.counts * np.exp(estimate)
        expected = terms.sum(axis=1)
        residuals = robust.seconds - expected
        # Three coefficients fit a few timings exactly, so the robust fit's noise is the least.
        dispersion = max(np.mean(residuals**2 / expected), robust.noise**2 * expected.mean())
        weighted = terms.T / (dispersion * expected)
        curvature = weighted @ terms + precision
        slope = weighted @ residuals - precision @ (estimate - prior)
        estimate += np.clip(np.linalg.solve(curvature, slope), -1, 1)
    return estimate, _spread(curvature)


def _spread(curvature: Scores) -> Scores:
    return np.asarray(np.sqrt(np.diag(np.linalg.inv(curvature))), np.float64)
