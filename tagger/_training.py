"""Training by AdaGrad, with one accumulator for each feature and averaging of late epochs."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tagger._arrays import Floats, Ids, Offsets, checked_tags
from tagger._compiler import kernel, step
from tagger._examples import Examples, extract_examples, zero_weights
from tagger._hashing import ABSENT, mix
from tagger._model import Model
from tagger._text import Text
from tagger._weights import Weights, add_row, softmax

_FULL_ROW_BUDGET: Final = 500_000
"""Weights. More gained no accuracy on development data."""
_LEARNING_RATE: Final = np.float32(0.25)
_DAMPING: Final = 0.03
"""Where accumulators start, so that a new feature's first small gradient is a small step."""
_SETTLED: Final = 0.002
"""An example whose tag is within this of certain is passed over."""


@dataclass(frozen=True, kw_only=True)
class TrainingOptions:
    """Training minimises -Σ log p(tag | words, two previous tags) + l2/2 · |weights|².

    Attributes:
        epochs: Passes over the data. By default, more for less data.
        l2: The strength of the penalty on large weights.
        dropout: The chance that a feature is hidden from one update. This teaches affixes and
            neighbours to stand in for a word that was never seen.
        seed: Decides the order of examples and the dropout, and so the model.
    """

    epochs: int | None = None
    l2: float = 0.0
    dropout: float = 0.2
    seed: int = 0

    def __post_init__(self) -> None:
        if self.epochs is not None and self.epochs < 1:
            raise ValueError("epochs must be at least 1")
        if self.l2 < 0:
            raise ValueError("l2 must not be negative")
        if not 0 <= self.dropout < 1:
            raise ValueError("dropout must be at least 0 and below 1")


def train(
    text: Text,
    tags: ArrayLike,
    n_tags: int,
    options: TrainingOptions | None = None,
    *,
    progress: Callable[[float], None] | None = None,
) -> Model:
    """Train on the words of `text` that have a tag; the others serve as their context.

    Args:
        tags: One for each word, or NO_TAG.
        n_tags: The size of the tagset. A tag that is not yet used gets a low probability.
        progress: Called with the share done after each epoch. It may raise to cancel.
    """
    options = options or TrainingOptions()
    known = checked_tags(tags, text.n_words, n_tags)
    examples, table = extract_examples(text._for_kernels(), known)
    n_examples = len(examples.tags)
    if not n_examples:
        raise ValueError("training needs at least one tagged word")
    weights = zero_weights(examples, n_tags, _FULL_ROW_BUDGET)
    accumulators = np.full(len(examples.counts), _DAMPING, np.float32)
    # Each occurrence of a feature pays its share of the penalty, so an update stays sparse.
    decay = (options.l2 / examples.counts).astype(np.float32)
    epochs = options.epochs or _default_epochs(n_examples)
    average = np.zeros_like(weights.values)
    for epoch, random in enumerate(np.random.default_rng(options.seed).spawn(epochs)):
        salt, order = random.integers(2**63, dtype=np.uint64), _shuffled(random.random(n_examples))
        _run_epoch(
            examples, order, int(n_tags), float(options.dropout), salt, decay, weights, accumulators
        )
        if epoch >= epochs // 2:
            average += weights.values
        if progress:
            progress((epoch + 1) / epochs)
    average /= epochs - epochs // 2
    return Model(table, weights._replace(values=average), n_tags)


def _default_epochs(n_examples: int) -> int:
    return min(max(round(28 - 4 * math.log10(n_examples)), 5), 20)


@kernel
def _shuffled(uniforms: NDArray[np.float64]) -> Offsets:
    """Fisher-Yates from the inside out, so that a further example moves only one of the others.

    Two trainings that differ by a last sentence then differ by its effect, and little by chance.
    """
    order = np.zeros(len(uniforms), np.int64)
    for example in range(len(uniforms)):
        place = min(int(uniforms[example] * (example + 1)), example)
        order[example] = order[place]
        order[place] = example
    return order


@step
def _drop_features(
    examples: Examples, example: int, dropout: float, salt: np.uint64, kept: Ids
) -> int:
    """Put the features that survive dropout into `kept`, and return how many there are."""
    threshold = np.uint64(dropout * 2**32)
    n_kept = 0
    for template in range(len(kept)):
        draw = mix(mix(salt, np.uint64(example)), np.uint64(template)) >> np.uint64(32)
        kept[n_kept] = examples.features[example, template]
        n_kept += (kept[n_kept] != ABSENT) & (draw >= threshold)
    return n_kept


@step
def _descend(
    weights: Weights, feature: int, rate: np.float32, decay: np.float32, gradient: Floats
) -> None:
    start, stop = np.uint64(weights.starts[feature]), np.uint64(weights.starts[feature + 1])
    shrink = max(np.float32(1) - rate * decay, np.float32(0))
    if stop - start == len(gradient):
        for tag in range(len(gradient)):
            at = start + np.uint64(tag)
            weights.values[at] = shrink * weights.values[at] - rate * gradient[tag]
    else:
        for seen in range(start, stop):
            slope = gradient[weights.tags[seen]]
            weights.values[seen] = shrink * weights.values[seen] - rate * slope


@kernel
def _run_epoch(
    examples: Examples,
    order: Offsets,
    n_tags: int,
    dropout: float,
    salt: np.uint64,
    decay: Floats,
    weights: Weights,
    accumulators: Floats,
) -> None:
    kept = np.empty(examples.features.shape[1], np.int32)
    gradient = np.empty(n_tags, np.float32)
    scale = np.float32(1 / (1 - dropout))
    for example in order:
        n_kept = _drop_features(examples, example, dropout, salt, kept)
        for tag in range(n_tags):
            gradient[tag] = 0
        for at in range(n_kept):
            add_row(weights, kept[at], scale, gradient)
        softmax(gradient)
        gradient[examples.tags[example]] -= 1
        if gradient[examples.tags[example]] > -_SETTLED:
            continue
        squared_norm = np.float32(0)
        for tag in range(n_tags):
            squared_norm += gradient[tag] * gradient[tag]
        for at in range(n_kept):
            feature = kept[at]
            accumulators[feature] += squared_norm
            rate = _LEARNING_RATE / np.sqrt(accumulators[feature])
            _descend(weights, feature, rate, decay[feature], gradient)
