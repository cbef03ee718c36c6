"""AdaGrad, with one accumulator for each feature, dropout, and averaging of late epochs."""

from collections.abc import Callable
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tagger._arrays import Floats, Ids, Offsets, Weights
from tagger._compiler import kernel, step
from tagger._examples import Examples
from tagger._features import FIRST_DIMENSION, N_PLACES, N_REAL_VALUED, REACH, Words
from tagger._hashing import ABSENT, mix
from tagger._labels import Labels, share_with_parts, to_probabilities
from tagger._lanes import LANES, each, load, prefetch, total
from tagger._options import TrainingOptions
from tagger._rows import add_full_row, copy_row, move_row
from tagger._weights import add_sparse, add_vector, carry_over, expect_row

_RATE: Final = 0.32
_OWN_VECTOR_RATE: Final = 10.0
_NEIGHBOUR_VECTOR_RATE: Final = 2.5
_DAMPING: Final = 0.01
_VECTOR_DAMPING: Final = 10.0
"""A step is a rate / √(a damping + the sum of squared gradients so far)."""
_TAG_SHARE: Final = 0.5
_PART_SHARE: Final = 0.6
"""Of the gradient, where tags have parts."""
_REVISITED: Final = 0.1
_REVISITED_FOR_DOUBT: Final = 9
"""An example's chance of being in an epoch is _REVISITED, plus this times the doubt about it."""
SETTLED: Final = 0.002
"""An example whose tag is within this of certain teaches nothing."""

# The columns of a feature's state, which lie side by side to be fetched as one.
_ACCUMULATOR: Final = 0
_HIDING: Final = 1
"""The chance of being hidden from an update."""
_DECAY: Final = 2
"""Each occurrence of a feature pays its share of the penalty, so an update stays sparse."""
_PACE: Final = 3


class Learner(NamedTuple):
    """All that descent reads and changes."""

    examples: Examples
    vectors: Floats
    head_starts: Weights
    labels: Labels
    weights: Weights
    states: Floats
    doubts: Floats
    """How wrong the model has lately been about each example."""
    margin: np.float32


def new_learner(
    examples: Examples,
    words: Words,
    labels: Labels,
    options: TrainingOptions,
    paces: Floats,
    columns: Ids,
) -> Learner:
    """`paces` are by template, and `columns` are as for `Examples.zero_weights`."""
    counts = examples.counts.astype(np.float32)
    states = np.zeros((len(counts), 4), np.float32)

    def as_data_grow(at_first: float, at_last: float) -> float:
        return float(np.interp(np.log10(len(examples.tags)), (3, 4.8), (at_first, at_last)))

    # The rarer a feature, the likelier that a new word lacks it, so the more often it is hidden.
    hiding = options.dropout * (as_data_grow(0.25, 0.5) + as_data_grow(3, 1.6) / np.sqrt(counts))
    states[:, _PACE] = _RATE * paces[examples.templates]
    states[:, _ACCUMULATOR] = _DAMPING
    # Vectors are the best guide at first, and a blunt one once most words have been seen.
    hiding[:N_REAL_VALUED] = options.dropout * as_data_grow(0.7, 2.4)
    states[:N_REAL_VALUED, _PACE] = _NEIGHBOUR_VECTOR_RATE * as_data_grow(1, 0.5)
    states[FIRST_DIMENSION[REACH], _PACE] = _OWN_VECTOR_RATE * as_data_grow(1, 0.5)
    states[:N_REAL_VALUED, _ACCUMULATOR] = _VECTOR_DAMPING
    states[:, _HIDING] = np.minimum(hiding, max(options.dropout, 0.9))
    states[:, _DECAY] = options.l2 / counts
    doubts = np.ones(len(examples.tags), np.float32)
    weights, margin = examples.zero_weights(columns, len(labels.blank)), np.float32(options.margin)
    return Learner(
        examples, words.vectors, words.head_starts, labels, weights, states, doubts, margin
    )


def resume(learner: Learner, earlier: Learner) -> None:
    """Take over from a learner whose examples are the first of this one's."""
    carry_over(earlier.weights, learner.weights, len(learner.labels.blank))
    learner.states[: len(earlier.states), _ACCUMULATOR] = earlier.states[:, _ACCUMULATOR]
    learner.doubts[: len(earlier.doubts)] = earlier.doubts


def descend(
    learner: Learner,
    lessons: Offsets,
    epochs: int,
    seed: int,
    progress: Callable[[float], None],
    run_epoch: Callable[[Learner, Offsets, np.uint64, float], None],
) -> None:
    """Learn from the examples that `lessons` lists. Those well learnt are mostly passed over."""
    values = learner.weights.values
    average = np.zeros_like(values)
    for epoch, random in enumerate(np.random.default_rng(seed).spawn(epochs)):
        salt, draws = random.integers(2**63, dtype=np.uint64), random.random((len(lessons), 2))
        is_due = draws[:, 1] < _REVISITED + _REVISITED_FOR_DOUBT * learner.doubts[lessons]
        order = _shuffled(draws[:, 0].copy())
        run_epoch(learner, lessons[order[is_due[order]]], salt, 0.5 if epoch else 0.0)
        if epoch >= epochs // 2:
            average += values
        progress((epoch + 1) / epochs)
    np.divide(average, epochs - epochs // 2, out=values)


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


class Shown(NamedTuple):
    """The features of one example that survive dropout."""

    full: Ids
    sparse: Ids
    window: Ids
    n_places: int
    """All, or none if the vectors and the dictionary are hidden."""


@kernel
def run_epoch(learner: Learner, order: Offsets, salt: np.uint64, memory: float) -> None:
    lists = np.empty((2, learner.examples.features.shape[1]), np.int32)
    _learn_each(learner, order, salt, memory, lists, np.empty_like(learner.labels.blank))


@step
def _learn_each(
    learner: Learner, order: Offsets, salt: np.uint64, memory: float, lists: Ids, scores: Floats
) -> None:
    examples = learner.examples
    for turn in range(len(order)):
        example, shown = order[turn], show(learner, order, turn, salt, lists)
        _predict(learner, shown, examples.tags[example], scores)
        scores[examples.tags[example]] -= 1
        doubt = -scores[examples.tags[example]]
        learner.doubts[example] = memory * learner.doubts[example] + doubt
        if doubt >= SETTLED:
            update(learner, shown, scores)


@step
def show(learner: Learner, order: Offsets, turn: int, salt: np.uint64, lists: Ids) -> Shown:
    """The example whose turn it is. `lists` has two rows, with room for each template.

    Only a step may call it: a kernel would release the arrays that it returns.
    """
    examples, example, last = learner.examples, order[turn], len(order) - 1
    _expect(learner, order[min(turn + 1, last)], order[min(turn + 2, last)])
    key = mix(salt, np.uint64(example))
    n_full, n_sparse = _drop_features(learner, examples.features[example], key, lists)
    n_places = N_PLACES * (_uniform(key, lists.shape[1]) >= learner.states[0, _HIDING])
    return Shown(lists[0, :n_full], lists[1, :n_sparse], examples.windows[example], n_places)


@step
def _expect(learner: Learner, next_example: int, one_after: int) -> None:
    examples = learner.examples
    for template in range(0, examples.features.shape[1] + 15, 16):
        prefetch(examples.features[one_after], template)
    prefetch(examples.windows[one_after], 0)
    prefetch(examples.tags, one_after)
    prefetch(learner.doubts, one_after)
    for template in range(examples.features.shape[1]):
        feature = np.uint32(max(examples.features[next_example, template], 0))
        prefetch(learner.states[feature], 0)
        prefetch(learner.weights.starts, feature)
    for place in range(REACH - 1, REACH + 2):
        prefetch(learner.vectors[examples.windows[next_example, place]], 0)
        prefetch(learner.vectors[examples.windows[next_example, place]], 2 * LANES)


@step
def _uniform(key: np.uint64, n: int) -> np.float32:
    return np.float32(np.int32(mix(key, np.uint64(n)) >> np.uint64(40))) * np.float32(2**-24)


@step
def _drop_features(learner: Learner, features: Ids, key: np.uint64, lists: Ids) -> tuple[int, int]:
    """List the survivors with full rows, and those with sparse ones, without a branch."""
    starts, n_full, n_sparse = learner.weights.starts, 0, 0
    for template in range(len(features)):
        feature = np.uint32(max(features[template], 0))
        expect_row(learner.weights, feature)
        survives = _uniform(key, template) >= learner.states[feature, _HIDING]
        is_shown = survives & (features[template] != ABSENT)
        is_full = starts[feature + np.uint32(1)] - starts[feature] == len(learner.labels.blank)
        lists[0, n_full] = lists[1, n_sparse] = feature
        n_full += is_shown & is_full
        n_sparse += is_shown & ~is_full
    return n_full, n_sparse


@step
def _predict(learner: Learner, shown: Shown, tag: int, scores: Floats) -> None:
    weights = learner.weights
    copy_row(learner.labels.blank, scores)
    scores[tag] -= learner.margin
    for place in range(shown.n_places):
        add_vector(weights, place, learner.vectors[shown.window[place]], scores)
    if shown.n_places:
        add_sparse(learner.head_starts, np.uint32(shown.window[REACH]), scores)
    for n in range(len(shown.full)):
        add_full_row(weights.values, weights.starts[np.uint32(shown.full[n])], scores)
    for n in range(len(shown.sparse)):
        add_sparse(weights, np.uint32(shown.sparse[n]), scores)
    to_probabilities(learner.labels, np.float32(1), scores)


@step
def update(learner: Learner, shown: Shown, slopes: Floats) -> None:
    weights, squares = learner.weights, each(0)
    for at in range(0, learner.labels.tag_width, LANES):
        squares = squares + load(slopes, at) * load(slopes, at)
    squared_norm = total(squares)
    if len(learner.labels.members):
        share_with_parts(learner.labels, _TAG_SHARE, _PART_SHARE, slopes)
    for place in range(shown.n_places):
        first, stop = FIRST_DIMENSION[place], FIRST_DIMENSION[place + 1]
        if first < stop:  # A vector's dimensions share the state of the first.
            rate, kept = _step(learner, first, squared_norm)
            for n in range(stop - first):
                value = learner.vectors[np.uint32(shown.window[place]), n]
                move_row(weights.values, (first + n) * len(slopes), rate * value, kept, slopes)
    for n in range(len(shown.full)):
        feature = np.uint32(shown.full[n])
        rate, kept = _step(learner, feature, squared_norm)
        move_row(weights.values, weights.starts[feature], rate, kept, slopes)
    for n in range(len(shown.sparse)):
        feature = np.uint32(shown.sparse[n])
        rate, kept = _step(learner, feature, squared_norm)
        start, stop = weights.starts[feature], weights.starts[feature + np.uint32(1)]
        for entry in range(np.uint64(start), np.uint64(stop)):
            slope = slopes[np.uint32(weights.labels[entry])]
            weights.values[entry] = kept * weights.values[entry] - rate * slope


@step
def _step(
    learner: Learner, feature: int | np.uint32, squared_norm: np.float32
) -> tuple[np.float32, np.float32]:
    """The size of a feature's step, and what the penalty leaves of its weights."""
    state = learner.states[feature]
    state[_ACCUMULATOR] += squared_norm
    size = state[_PACE] / np.sqrt(state[_ACCUMULATOR])
    return size, max(np.float32(1) - size * state[_DECAY], np.float32(0))
