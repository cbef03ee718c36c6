"""Kernels that apply a model: beam Viterbi, and distributions along a path."""

from typing import Final, NamedTuple

import numpy as np

from tagger._arrays import NO_TAG, Floats, Ids, Keys
from tagger._compiler import allocating_step, kernel, step
from tagger._features import (
    BOUNDARY,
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


class _Scratch(NamedTuple):
    keys: Keys
    context: Floats
    """The scores from one word's context, which all its histories share."""
    distribution: Floats
    cached_types: Ids
    cached_scores: Floats
    """The scores from a word type's own features, for the last type to fall in each slot."""


class _Beam(NamedTuple):
    """Paths by (words consumed, rank), best first. No two in a row end in the same two tags."""

    tag: Ids
    last: Ids
    parent: Ids
    confidence: Floats
    probability: Floats
    prune: np.float32


@allocating_step
def _new_scratch(n_tags: int, n_words: int) -> _Scratch:
    n_slots = max(min(_CACHED_SCORES // n_tags, n_words), 1)
    return _Scratch(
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
def _score_context(
    model: Parameters, words: Words, sentence: int, word: int, scratch: _Scratch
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
def _score_history(
    model: Parameters, words: Words, word: int, second_last: int, last: int, scratch: _Scratch
) -> np.float32:
    """Set the distribution to p(tag | words, second_last, last), and return its highest."""
    _copy(scratch.context, scratch.distribution)
    history_keys(words, word, second_last, last, scratch.keys)
    _add_rows(model, scratch.keys[:N_HISTORY], scratch.distribution)
    return softmax(scratch.distribution)


@step
def _offer(
    beam: _Beam, row: int, parent: int, tag: int, confidence: np.float32, probability: np.float32
) -> None:
    """Insert a path. It replaces a worse one that ends in the same two tags, else the worst."""
    last = beam.tag[row - 1, parent]
    rank = beam.tag.shape[1] - 1
    for rival in range(rank):
        if beam.probability[row, rival] == 0 or (
            beam.tag[row, rival] == tag and beam.last[row, rival] == last
        ):
            rank = rival
            break
    if probability <= beam.probability[row, rank]:
        return
    while rank > 0 and beam.probability[row, rank - 1] < probability:
        beam.tag[row, rank] = beam.tag[row, rank - 1]
        beam.last[row, rank] = beam.last[row, rank - 1]
        beam.parent[row, rank] = beam.parent[row, rank - 1]
        beam.confidence[row, rank] = beam.confidence[row, rank - 1]
        beam.probability[row, rank] = beam.probability[row, rank - 1]
        rank -= 1
    beam.tag[row, rank] = tag
    beam.last[row, rank] = last
    beam.parent[row, rank] = parent
    beam.confidence[row, rank] = confidence
    beam.probability[row, rank] = probability


@step
def _bar(beam: _Beam, row: int) -> np.float32:
    """The probability that a path must exceed to enter the row."""
    return np.float32(max(beam.probability[row, -1], beam.probability[row, 0] * beam.prune))


@step
def _extend(
    model: Parameters, words: Words, word: int, fixed: int, row: int, beam: _Beam, scratch: _Scratch
) -> None:
    """Fill a row of the beam from the row before it."""
    width = beam.tag.shape[1]
    for rank in range(width):
        beam.probability[row, rank] = 0
    first, stop = (0, len(scratch.context)) if fixed == NO_TAG else (fixed, fixed + 1)
    for parent in range(width):
        # Relative to the best parent, so that a long sentence does not underflow.
        prior = beam.probability[row - 1, parent] / beam.probability[row - 1, 0]
        bar = _bar(beam, row)
        if prior <= bar:
            break
        second_last, last = beam.last[row - 1, parent], beam.tag[row - 1, parent]
        highest = _score_history(model, words, word, second_last, last, scratch)
        if fixed == NO_TAG:
            bar = max(bar, prior * highest * beam.prune)
        for tag in range(first, stop):
            confidence = scratch.distribution[tag]
            if prior * confidence > bar:
                _offer(beam, row, parent, tag, confidence, prior * confidence)
                bar = max(bar, _bar(beam, row))


@kernel
def beam_viterbi(
    model: Parameters,
    words: Words,
    n_tags: int,
    width: int,
    prune: float,
    tags: Ids,
    confidence: Floats,
) -> None:
    """Fill in the `tags` that are NO_TAG, keep the others, and set every `confidence`."""
    longest = 0
    for sentence in range(len(words.offsets) - 1):
        longest = max(longest, words.offsets[sentence + 1] - words.offsets[sentence])
    shape = (longest + 1, width)
    beam = _Beam(
        np.empty(shape, np.int32),
        np.empty(shape, np.int32),
        np.empty(shape, np.int32),
        np.empty(shape, np.float32),
        np.empty(shape, np.float32),
        np.float32(prune),
    )
    for rank in range(width):
        beam.tag[0, rank] = beam.last[0, rank] = BOUNDARY
        beam.probability[0, rank] = rank == 0
    scratch = _new_scratch(n_tags, len(words.types))
    for sentence in range(len(words.offsets) - 1):
        start, stop = words.offsets[sentence], words.offsets[sentence + 1]
        for word in range(start, stop):
            _score_context(model, words, sentence, word, scratch)
            _extend(model, words, word, tags[word], word - start + 1, beam, scratch)
        rank = 0
        for row in range(stop - start, 0, -1):
            tags[start + row - 1] = beam.tag[row, rank]
            confidence[start + row - 1] = beam.confidence[row, rank]
            rank = beam.parent[row, rank]


@kernel
def follow_path(
    model: Parameters, words: Words, n_tags: int, path: Ids, asked: Ids, out: Floats
) -> None:
    """Set `out[word, k]` to p(`asked[word, k]` | words, the two previous tags of `path`).

    A word for which NO_TAG is asked is passed over.
    """
    scratch = _new_scratch(n_tags, len(words.types))
    for sentence in range(len(words.offsets) - 1):
        start, stop = words.offsets[sentence], words.offsets[sentence + 1]
        for word in range(start, stop):
            if asked[word, 0] == NO_TAG:
                continue
            second_last, last = tag_before(path, start, word, 2), tag_before(path, start, word, 1)
            _score_context(model, words, sentence, word, scratch)
            _score_history(model, words, word, second_last, last, scratch)
            for k in range(asked.shape[1]):
                out[word, k] = scratch.distribution[asked[word, k]]
