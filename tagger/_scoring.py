"""Kernels that give p(tag | words, the two previous tags)."""

from typing import Final, NamedTuple

import numpy as np

from tagger._arrays import NO_TAG, Floats, Ids, Keys
from tagger._compiler import allocating_step, kernel, step
from tagger._features import (
    N_CONTEXT,
    N_HISTORY,
    N_OWN,
    Words,
    context_keys,
    history_keys,
    tag_before,
)
from tagger._hashing import ABSENT, KeyTable, slot_of
from tagger._weights import Weights, add_row, softmax

_CACHED_SCORES: Final = 500_000


class Parameters(NamedTuple):
    table: KeyTable
    weights: Weights


class Scratch(NamedTuple):
    keys: Keys
    context: Floats
    """The scores from one word's context, which all its histories share."""
    distribution: Floats
    cached_types: Ids
    cached_scores: Floats
    """The scores from a word type's own features, for the last type to fall in each slot."""


@allocating_step
def new_scratch(n_tags: int, n_words: int) -> Scratch:
    n_slots = max(min(_CACHED_SCORES // n_tags, n_words), 1)
    return Scratch(
        np.empty(N_CONTEXT, np.uint64),
        np.empty(n_tags, np.float32),
        np.empty(n_tags, np.float32),
        np.full(n_slots, ABSENT, np.int32),
        np.empty((n_slots, n_tags), np.float32),
    )


@step
def _add_rows(model: Parameters, keys: Keys, scores: Floats) -> None:
    for at in range(len(keys)):
        feature = model.table.numbers[slot_of(model.table, keys[at])]
        if feature != ABSENT:
            add_row(model.weights, feature, np.float32(1), scores)


@step
def _copy(source: Floats, target: Floats) -> None:
    for tag in range(len(source)):
        target[tag] = source[tag]


@step
def score_context(
    model: Parameters, words: Words, sentence: int, word: int, scratch: Scratch
) -> None:
    slot = words.types[word] % len(scratch.cached_types)
    is_cached = scratch.cached_types[slot] == words.types[word]
    context_keys(words, sentence, word, N_OWN if is_cached else 0, scratch.keys)
    own_scores = scratch.cached_scores[slot]
    if not is_cached:
        scratch.cached_types[slot] = words.types[word]
        for tag in range(len(own_scores)):
            own_scores[tag] = 0
        _add_rows(model, scratch.keys[:N_OWN], own_scores)
    _copy(own_scores, scratch.context)
    _add_rows(model, scratch.keys[N_OWN:], scratch.context)


@step
def score_history(
    model: Parameters, words: Words, word: int, second_last: int, last: int, scratch: Scratch
) -> np.float32:
    """Set the distribution to p(tag | words, second_last, last), and return its highest."""
    _copy(scratch.context, scratch.distribution)
    history_keys(words, word, second_last, last, scratch.keys)
    _add_rows(model, scratch.keys[:N_HISTORY], scratch.distribution)
    return softmax(scratch.distribution)


@kernel
def follow_path(
    model: Parameters, words: Words, n_tags: int, path: Ids, asked: Ids, out: Floats
) -> None:
    """Set `out[word, k]` to p(`asked[word, k]` | words, the two previous tags of `path`).

    A word for which NO_TAG is asked is passed over.
    """
    scratch = new_scratch(n_tags, len(words.types))
    for sentence in range(len(words.offsets) - 1):
        start, stop = words.offsets[sentence], words.offsets[sentence + 1]
        for word in range(start, stop):
            if asked[word, 0] == NO_TAG:
                continue
            second_last, last = tag_before(path, start, word, 2), tag_before(path, start, word, 1)
            score_context(model, words, sentence, word, scratch)
            score_history(model, words, word, second_last, last, scratch)
            for k in range(asked.shape[1]):
                out[word, k] = scratch.distribution[asked[word, k]]
