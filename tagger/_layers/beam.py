"""The likeliest analyses of each word."""

from typing import NamedTuple

import numpy as np

from tagger._arrays import NO_TAG, Floats, Ids
from tagger._compiler import step
from tagger._hashing import mix


class Beam(NamedTuple):
    """By word and rank, best first. A chance of zero ends a word's analyses."""

    analyses: Ids
    """A value for each layer, or NO_TAG while that layer is still to come."""
    chances: Floats
    prune: np.float32
    """An analysis is dropped once it is less than this times as probable as the best."""


def new_beam(n_words: int, width: int, n_layers: int, prune: float) -> Beam:
    chances = np.zeros((n_words, width), np.float32)
    chances[:, 0] = 1
    return Beam(np.full((n_words, width, n_layers), NO_TAG, np.int32), chances, np.float32(prune))


@step
def take_parents(beam: Beam, word: int, analyses: Ids, chances: Floats) -> int:
    """Move a word's analyses out, so that their extensions can be offered. Returns how many."""
    n = 0
    while n < len(chances) and beam.chances[word, n] > 0:
        chances[n], beam.chances[word, n] = beam.chances[word, n], 0
        for layer in range(analyses.shape[1]):
            analyses[n, layer] = beam.analyses[word, n, layer]
        n += 1
    return n


@step
def bar(beam: Beam, word: int) -> np.float32:
    """The chance that an analysis must exceed to enter."""
    return np.float32(max(beam.chances[word, -1], beam.chances[word, 0] * beam.prune))


@step
def offer(
    beam: Beam, word: int, parent: Ids, layer: int, value: int, chance: float | np.float32
) -> None:
    """Insert the analysis that is `parent` with a value in one more layer."""
    if chance <= bar(beam, word):
        return
    analyses, chances, rank = beam.analyses[word], beam.chances[word], beam.chances.shape[1] - 1
    while rank > 0 and chances[rank - 1] == 0:
        rank -= 1
    while rank > 0 and chances[rank - 1] < chance:
        chances[rank] = chances[rank - 1]
        for n in range(len(parent)):
            analyses[rank, n] = analyses[rank - 1, n]
        rank -= 1
    for n in range(len(parent)):
        analyses[rank, n] = parent[n]
    analyses[rank, layer], chances[rank] = value, chance


@step
def given_key(analysis: Ids, layers: Ids) -> np.uint64:
    """Of an analysis's values in some layers."""
    key = np.uint64(1)
    for n in range(len(layers)):
        key = mix(key, np.uint64(np.int64(analysis[layers[n]])))
    return key


@step
def softmax(scores: Floats, sharpness: float | np.float32) -> None:
    top, total = scores[0], np.float32(0)
    for n in range(len(scores)):
        top = max(top, scores[n])
    for n in range(len(scores)):
        below = np.float32(sharpness) * (scores[n] - top)
        scores[n] = np.exp(below) if below > -12 else np.float32(6e-6)
        total += scores[n]
    for n in range(len(scores)):
        scores[n] /= total


def shares_of(beam: Beam, tags: Ids) -> Floats:
    """By layer and word, the share of the beam that has the tag. It is 0 for NO_TAG."""
    has_it = (beam.analyses == tags.T[:, None]) & (beam.analyses != NO_TAG)
    sums = np.einsum("wr,wrl->lw", beam.chances, has_it.astype(np.float32))
    return np.asarray(np.minimum(sums / beam.chances.sum(axis=1), 1), np.float32)


def narrowed(beam: Beam, width: int, prune: float) -> Beam:
    chances = beam.chances[:, :width]
    kept = chances * (chances >= prune * chances[:, :1])
    return Beam(beam.analyses[:, :width], kept, np.float32(prune))
