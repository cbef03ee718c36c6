"""Making each layer as sure of itself as it deserves.

A beam overrates what is in it, and most of all for a new form, whose right lemma may be no
candidate. So the odds of error are scaled, by a factor for each layer and each grade of how
familiar a form is. Cross-validation finds the factors at which expected errors equal real ones.
"""

from collections.abc import Sequence
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagger._arrays import Floats, Ids

_GRADES: Final = (1, 3)
"""The fewest earlier uses of a form in each grade but the first."""
N_GRADES: Final = len(_GRADES) + 1
_LEAST_DOUBT: Final = 0.06
"""About a new form. It falls with each use."""
_PRIOR_ERRORS: Final = 8
"""A factor of one counts as so many errors' worth of evidence."""
_TRIED: Final = np.geomspace(1 / 16, 64, 81, dtype=np.float32)


class Trial(NamedTuple):
    """By layer and held-out word."""

    shares: Floats
    uses: Ids
    is_scored: NDArray[np.bool_]
    is_wrong: NDArray[np.bool_]


def calibrated(shares: Floats, uses: Ids, factors: Floats) -> Floats:
    """The chance that each value is right, from its share of the beam. All are by layer."""
    factor = np.take_along_axis(factors, np.digitize(uses, _GRADES), axis=1)
    return _scaled(_unscaled(shares, uses), factor)


def factors_from(trials: Sequence[Trial], n_layers: int) -> Floats:
    factors = np.ones((n_layers, N_GRADES), np.float32)
    if not trials:
        return factors
    shares, uses, is_scored, is_wrong = map(np.hstack, zip(*trials, strict=True))
    chances, grades = _unscaled(shares, uses), np.digitize(uses, _GRADES)
    for layer, grade in np.ndindex(factors.shape):
        words = is_scored[layer] & (grades[layer] == grade) & (shares[layer] > 0)
        expected = (1 - _scaled(chances[layer, words], _TRIED[:, None])).sum(axis=1)
        errors = np.count_nonzero(is_wrong[layer, words])
        excess = expected - errors + _PRIOR_ERRORS * np.log(_TRIED)
        factors[layer, grade] = np.interp(0, excess, _TRIED)
    return factors


def _unscaled(shares: Floats, uses: Ids) -> Floats:
    return (shares * (1 - _LEAST_DOUBT / (1 + uses))).astype(np.float32)


def _scaled(chances: Floats, factors: Floats) -> Floats:
    return np.divide(chances, chances + (1 - chances) * factors, dtype=np.float32)
