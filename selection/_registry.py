"""Estimators by name: the built-in ones, and those that installed packages offer."""

import re
from collections.abc import Iterator, Mapping
from inspect import isabstract
from typing import Final

from selection import _costs, _coverage, _disagreement, _uncertainty
from selection._estimator import Estimator

_NAME: Final = re.compile("[a-z0-9][a-z0-9_-]*")


class Registry(Mapping[str, type[Estimator]]):
    """Entry points are looked for only when all names are listed, or an unknown one is asked for.

    Attributes:
        group: Of the entry points.
    """

    def __init__(self, group: str, built_in: Mapping[str, type[Estimator]]) -> None:
        self.group = group
        self._kinds = dict(built_in)
        self._faults: dict[str, str] | None = None

    def __getitem__(self, name: str) -> type[Estimator]:
        return self._kinds[name] if name in self._kinds else self._all()[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._all())

    def __len__(self) -> int:
        return len(self._all())

    def register(self, name: str, kind: type[Estimator]) -> None:
        """Add an estimator to this process alone, as from a notebook."""
        if not _NAME.fullmatch(name):
            raise ValueError("a name is made of lower-case letters, digits, - and _")
        if name in self._kinds:
            raise ValueError(f"the name {name!r} is taken")
        if not (isinstance(kind, type) and issubclass(kind, Estimator)) or isabstract(kind):
            raise TypeError("an estimator is a subclass of selection.Estimator with a score method")
        kind()  # Its defaults must be valid.
        self._kinds[name] = kind

    def names_of(self, kind: type[Estimator]) -> list[str]:
        """The usual name, and then any others."""
        return [name for name, other in self.items() if other is kind]

    def faults(self) -> Mapping[str, str]:
        """By name, why an installed estimator could not be loaded."""
        self._all()
        return self._faults or {}

    def _all(self) -> Mapping[str, type[Estimator]]:
        if self._faults is None:
            from importlib.metadata import entry_points

            self._faults = {}
            for entry in sorted(entry_points(group=self.group), key=lambda entry: entry.name):
                try:
                    self.register(entry.name, entry.load())
                except Exception as error:  # Another's code must not keep a project from opening.
                    self._faults[entry.name] = f"{type(error).__name__}: {error}"
        return self._kinds


BENEFITS: Final = Registry(
    "roi_annotator.benefits",
    {
        "coverage": _coverage.Coverage,
        "nmlp": _uncertainty.NegativeMaxLogProbability,
        "ate": _uncertainty.ApproximateTokenEntropy,
        "qbue": _uncertainty.ApproximateTokenEntropy,
        "mce": _uncertainty.MonteCarloEntropy,
        "nse": _uncertainty.NBestSequenceEntropy,
        "lc": _uncertainty.LeastConfidence,
        "qbuomm": _uncertainty.LeastConfidence,
        "tve": _disagreement.TokenVoteEntropy,
        "qbce": _disagreement.CommitteeEntropy,
        "qbcomm": _disagreement.CommitteeOneMinusMax,
        "qbckl": _disagreement.CommitteeDivergence,
        "const": _uncertainty.ConstantBenefit,
    },
)
COSTS: Final = Registry(
    "roi_annotator.costs",
    {
        "ehc": _costs.ExpectedHourlyCost,
        "ehc-fixed": _costs.FixedHourlyCost,
        "n": _costs.Length,
        "const": _costs.ConstantCost,
        "true": _costs.TrueCost,
    },
)
