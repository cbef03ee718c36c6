"""The choices that training leaves open."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class TrainingOptions:
    """Training minimises -Σ log p(tag | words, two previous tags) + l2/2 · |weights|².

    Attributes:
        epochs: Passes over the data. By default, more for less data.
        l2: The strength of the penalty on large weights.
        dropout: About the chance that a feature is hidden from one update; a rare one is hidden
            more often. This teaches affixes and neighbours to stand in for a new word.
        seed: Decides the order of examples and the dropout, and so the model.
        calibrate: Whether to scale the weights afterwards, so that the model expects as many
            errors as it makes on held-out sentences.
        margin: Taken from the right tag's score in training, so that it learns to win by that
            much (softmax-margin). Without calibration this leaves a model too sure of itself.
    """

    epochs: int | None = None
    l2: float = 0.0
    dropout: float = 0.2
    seed: int = 0
    calibrate: bool = True
    margin: float = 3.5

    def __post_init__(self) -> None:
        if self.epochs is not None and self.epochs < 1:
            raise ValueError("epochs must be at least 1")
        if self.l2 < 0:
            raise ValueError("l2 must not be negative")
        if not 0 <= self.margin <= 10:
            raise ValueError("margin must be from 0 to 10")
        if not 0 <= self.dropout < 1:
            raise ValueError("dropout must be at least 0 and below 1")
