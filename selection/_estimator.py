"""What every estimator of benefit or cost has: a score, parameters, and words about itself."""

from abc import ABC, abstractmethod
from typing import ClassVar, Generic, NamedTuple, Self, TypeVar, overload

from numpy.typing import ArrayLike

from selection._candidates import Candidates

_Number = TypeVar("_Number", int, float)


class Parameter(Generic[_Number]):
    """A number that users can set, declared in an estimator's class. It has the default's type."""

    def __init__(self, default: _Number, title: str, *, minimum: float, maximum: float) -> None:
        self.default: _Number = default
        self.title, self.minimum, self.maximum = title, minimum, maximum

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, estimator: None, owner: type) -> Self: ...

    @overload
    def __get__(self, estimator: "Estimator", owner: type) -> _Number: ...

    def __get__(self, estimator: "Estimator | None", owner: type) -> Self | _Number:
        if estimator is None:
            return self
        return type(self.default)(estimator.values[self._name])

    def _checked(self, value: float) -> _Number:
        kind = type(self.default)
        if not self.minimum <= value <= self.maximum or kind(value) != value:
            number = "whole number" if kind is int else "number"
            raise ValueError(
                f"{self._name} must be a {number} from {self.minimum:g} to {self.maximum:g}"
            )
        return kind(value)


class Effort(NamedTuple):
    """The work of an estimator, beyond the one training and one decoding that all share."""

    trainings: float = 0
    decodings: float = 0


class Estimator(ABC):
    """Gives each candidate a benefit, or a cost. It keeps no state, and runs on a worker thread.

    Attributes:
        title: A few words, for a menu.
        explanation: A plain line on what it measures.
        findings: What the literature says of how well it does.
        values: Of its parameters, by name.
    """

    title: ClassVar[str] = ""
    explanation: ClassVar[str] = ""
    findings: ClassVar[str] = ""

    def __init__(self, **values: float) -> None:
        parameters = self.parameters()
        if unknown := sorted(values.keys() - parameters.keys()):
            choices = f"choose from {', '.join(parameters)}" if parameters else "it has none"
            raise ValueError(f"no parameter {unknown[0]!r}: {choices}")
        self.values: dict[str, float] = {
            name: parameter._checked(values.get(name, parameter.default))
            for name, parameter in parameters.items()
        }

    @classmethod
    def parameters(cls) -> dict[str, Parameter[int] | Parameter[float]]:
        members = {name: value for c in reversed(cls.__mro__) for name, value in vars(c).items()}
        return {name: value for name, value in members.items() if isinstance(value, Parameter)}

    @property
    def effort(self) -> Effort:
        """A simulation delays each ranking by this."""
        return Effort()

    @abstractmethod
    def score(self, candidates: Candidates) -> ArrayLike:
        """A finite number for each sentence of `candidates.text`. A cost is above zero."""
