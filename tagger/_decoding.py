"""Beam Viterbi, for the best path through each sentence or for the n best."""

from typing import NamedTuple

import numpy as np

from tagger._arrays import NO_TAG, Floats, Ids
from tagger._compiler import allocating_step, kernel, step
from tagger._features import BOUNDARY, Words
from tagger._lanes import LANES, highest, load
from tagger._scoring import Parameters, Scratch, new_scratch, score_context, score_history


class _Beam(NamedTuple):
    """Paths by (words consumed, rank), best first. A path's state is its last two tags."""

    tag: Ids
    last: Ids
    parent: Ids
    confidence: Floats
    probability: Floats
    prune: np.float32
    per_state: int
    """No more paths than this in a row have one state."""


@allocating_step
def _new_beam(words: Words, width: int, prune: float, per_state: int) -> _Beam:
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
        per_state,
    )
    for rank in range(width):
        beam.tag[0, rank] = beam.last[0, rank] = BOUNDARY
        beam.probability[0, rank] = rank == 0
    return beam


@step
def _has_state(beam: _Beam, row: int, rank: int, last: int, tag: int) -> bool:
    return bool(beam.tag[row, rank] == tag and beam.last[row, rank] == last)


@step
def _offer(
    beam: _Beam, row: int, parent: int, tag: int, confidence: np.float32, probability: np.float32
) -> None:
    """Insert a path. It replaces the worst of its state if that is full, else the worst of all."""
    last = beam.tag[row - 1, parent]
    rank, n_alike = beam.tag.shape[1] - 1, 0
    for rival in range(rank):
        n_alike += _has_state(beam, row, rival, last, tag)
        if beam.probability[row, rival] == 0 or n_alike == beam.per_state:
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
def _branch(
    beam: _Beam, row: int, parent: int, fixed: int, distribution: Floats, top: np.float32
) -> None:
    """Offer each way in which one path can go on."""
    # Relative to the best parent, so that a long sentence does not underflow.
    prior = beam.probability[row - 1, parent] / beam.probability[row - 1, 0]
    if fixed != NO_TAG:
        if prior * distribution[fixed] > _bar(beam, row):
            _offer(beam, row, parent, fixed, distribution[fixed], prior * distribution[fixed])
        return
    bar = max(_bar(beam, row), prior * top * beam.prune)
    for first in range(0, len(distribution), LANES):
        if prior * highest(load(distribution, first)) > bar:  # The padding can be read too.
            for tag in range(first, min(first + LANES, len(distribution))):
                if prior * distribution[tag] > bar:
                    _offer(beam, row, parent, tag, distribution[tag], prior * distribution[tag])
                    bar = max(bar, _bar(beam, row))


@step
def _is_hopeful(beam: _Beam, row: int, parent: int) -> bool:
    return bool(beam.probability[row - 1, parent] / beam.probability[row - 1, 0] > _bar(beam, row))


@step
def _extend(
    model: Parameters, words: Words, fixed: int, row: int, beam: _Beam, scratch: Scratch
) -> None:
    """Fill a row of the beam from the row before it. Each state is scored once."""
    width = beam.tag.shape[1]
    for rank in range(width):
        beam.probability[row, rank] = 0
    for leader in range(width):
        if not _is_hopeful(beam, row, leader):
            break
        second_last, last = beam.last[row - 1, leader], beam.tag[row - 1, leader]
        first = 0
        while not _has_state(beam, row - 1, first, second_last, last):
            first += 1
        if first < leader:
            continue
        top = score_history(model, words, second_last, last, scratch)
        for parent in range(leader, width if beam.per_state > 1 else leader + 1):
            if not _is_hopeful(beam, row, parent):
                break
            if _has_state(beam, row - 1, parent, second_last, last):
                _branch(beam, row, parent, fixed, scratch.distribution[: model.labels.n_tags], top)


@kernel
def beam_viterbi(
    model: Parameters,
    words: Words,
    width: int,
    prune: float,
    fixed: Ids,
    tags: Ids,
    confidence: Floats,
) -> None:
    """Write the k-th best path into `tags[k]` and `confidence[k]`, wherever there is one."""
    beam = _new_beam(words, width, prune, len(tags))
    scratch = new_scratch(model, words)
    for sentence in range(len(words.offsets) - 1):
        start, stop = words.offsets[sentence], words.offsets[sentence + 1]
        for word in range(start, stop):
            score_context(model, words, sentence, word, scratch)
            _extend(model, words, fixed[word], word - start + 1, beam, scratch)
        for k in range(len(tags)):
            if beam.probability[stop - start, k] == 0:
                break
            rank = k
            for row in range(stop - start, 0, -1):
                tags[k, start + row - 1] = beam.tag[row, rank]
                confidence[k, start + row - 1] = beam.confidence[row, rank]
                rank = beam.parent[row, rank]
