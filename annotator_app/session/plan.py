"""Which strategy serves the next sentence: the chosen one, or in a study, each in turn."""

import zlib
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from annotator_app.project.records import Block, Settings
from selection import Strategy


class Turn(NamedTuple):
    strategy: Strategy
    study_block: int | None = None


@dataclass(frozen=True)
class Plan:
    """One strategy, or those of a study.

    Attributes:
        faults: Why strategies that the settings name had to be left out.
    """

    strategies: tuple[Strategy, ...]
    block_size: int = 0
    seed: int = 0
    faults: tuple[str, ...] = ()

    @classmethod
    def of(cls, settings: Settings, *, simulated: bool = False) -> Self:
        """A project may come from a machine with other estimators, and must open all the same."""
        strategies, faults = [], []
        for name in settings.study or [settings.strategy]:
            try:
                strategy = Strategy(name)
                if strategy.needs_simulation and not simulated:
                    raise ValueError("it works only in a simulation")
                strategies.append(strategy)
            except ValueError as error:
                faults.append(f"The order {name} cannot be used: {error}.")
        if not strategies:
            strategies = [Strategy()]
            faults.append(f"Sentences come by {strategies[0].name} instead.")
        design = (settings.study_block, settings.study_seed) if settings.study else (0, 0)
        return cls(tuple(dict.fromkeys(strategies)), *design, tuple(faults))

    @property
    def is_study(self) -> bool:
        return len(self.strategies) > 1

    def next_turn(self, annotator: str, last: Block | None) -> Turn:
        """In a study, given the annotator's latest block. A changed study begins a new one."""
        number = 1
        if last:
            goes_on = self._strategy_of(last.number, annotator).name == last.strategy
            number = last.number + (last.sentences >= self.block_size or not goes_on)
        return Turn(self._strategy_of(number, annotator), number)

    def _strategy_of(self, block: int, annotator: str) -> Strategy:
        """Each round of blocks has every strategy once, in an order of its own."""
        round_, place = divmod(block - 1, len(self.strategies))
        random = np.random.default_rng([self.seed, zlib.crc32(annotator.encode()), round_])
        return self.strategies[int(random.permutation(len(self.strategies))[place])]
