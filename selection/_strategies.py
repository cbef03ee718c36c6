"""The ways to order a pool."""

from dataclasses import dataclass
from typing import Final

import numpy as np

from selection._arrays import Indices, Mask
from selection._estimators import BENEFITS, COSTS, Estimator

_DEFAULT: Final = "nmlp/ehc"
_RANDOM: Final = "random"
_CORPUS_ORDER: Final = "corpus-order"
_MODEST_LENGTHS: Final = (5, 15)


@dataclass(frozen=True)
class Strategy:
    """`random`, `corpus-order`, or `BENEFIT/COST` such as `nmlp/ehc`.

    `default` stands for the best that this version knows, and takes that one's name.
    """

    name: str = "default"

    def __post_init__(self) -> None:
        if self.name == "default":
            object.__setattr__(self, "name", _DEFAULT)
        if self.name not in self.names():
            raise ValueError(f"no strategy {self.name!r}: choose from {', '.join(self.names())}")

    @staticmethod
    def names() -> list[str]:
        return [*(f"{b}/{c}" for b in BENEFITS for c in COSTS), _RANDOM, _CORPUS_ORDER]

    @property
    def is_baseline(self) -> bool:
        """Whether the order is settled in advance, with no model."""
        return self.name in (_RANDOM, _CORPUS_ORDER)


def estimators(strategy: Strategy) -> tuple[Estimator, Estimator]:
    benefit, cost = strategy.name.split("/")
    return BENEFITS[benefit], COSTS[cost]


def is_modest(lengths: Indices) -> Mask:
    """Sentences that are no ordeal to tag from scratch, and are more than a heading."""
    shortest, longest = _MODEST_LENGTHS
    return (shortest <= lengths) & (lengths <= longest)


def unranked_order(strategy: Strategy, lengths: Indices, seed: int) -> Indices:
    """The order of sentences that no ranking covers."""
    if strategy.name == _CORPUS_ORDER:
        return np.arange(len(lengths))
    order = np.random.default_rng(seed).permutation(len(lengths))
    if strategy.is_baseline:
        return order
    return order[np.argsort(~is_modest(lengths[order]), kind="stable")]
