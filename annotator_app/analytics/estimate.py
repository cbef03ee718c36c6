"""A figure with its 95% interval."""

from typing import Final, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]

Z: Final = 1.96


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @classmethod
    def of_logarithm(cls, value: float, spread: float) -> Self:
        """Given the standard deviation of its logarithm."""
        factor = float(np.exp(Z * spread))
        return cls(float(value), float(value / factor), float(value * factor))

    def times(self, factor: float) -> "Estimate":
        return Estimate(*(float(factor * number) for number in self))

    def complement(self) -> "Estimate":
        """Accuracy, from a rate of errors."""
        return Estimate(*(max(1 - rate, 0.0) for rate in (self.value, self.high, self.low)))


def ratio_of_sums(above: Numbers, below: Numbers) -> tuple[float, float]:
    """And its standard error. Each entry is a sentence's, since its words do not err apart."""
    ratio, n = above.sum() / below.sum(), len(above)
    scatter = ((above - ratio * below) ** 2).sum() * n / max(n - 1, 1)
    return float(ratio), float(np.sqrt(scatter) / below.sum())
